"""Files on a case, and the audit of looking."""

import shutil
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from audit import reads
from audit.models import Event
from complaints.models import Attachment
from tests.complaints.support import call, post, step
from tests.config.support import nothing_written

TIMELINE = "/api/v1/complaints/C1/timeline/"
SCRIPT = b"<svg xmlns='http://www.w3.org/2000/svg'><script>alert(1)</script></svg>"


def upload(name="a.txt", content=SCRIPT, kind="text/html"):
    return SimpleUploadedFile(name, content, kind)


def addresses():
    attachment = Attachment.objects.latest("pk")
    return [attachment.get_absolute_url(), f"/api/v1/attachments/{attachment.pk}/"]


def looks():
    reads.collect()
    verbs = ["complaint.viewed", "complaint.listed", "complaint.downloaded"]
    events = Event.objects.filter(verb__in=verbs).order_by("pk")
    return [(e.actor, e.verb.partition(".")[2], e.subject, e.detail.values) for e in events]


def test_the_size_limit_is_stated_and_kept(case, olive, settings):
    assert "up to 25.0\xa0MB" in olive.get(case.get_absolute_url()).text
    settings.MAX_ATTACHMENT_SIZE, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1024, 2048
    with nothing_written():
        page = step(olive, case, "note", text="Keep me", file=upload(content=b"x" * 1025))
        assert ("limit of 1.0 KB" in page.text, page.values["text"]) == (True, "Keep me")
        assert list(post(olive, TIMELINE, {"file": upload(content=b"x" * 1025)}).json()) == ["file"]
        for address in [TIMELINE, page.address]:
            assert post(olive, address, {"file": upload(content=b"x" * 4096)}).status_code == 413
        assert step(olive, case, "note", file=upload(content=b"")).has_errors
    assert post(olive, TIMELINE, {"file": upload(content=b"x" * 1024)}).json()["attachment"]["size"]


def test_a_file_of_any_name_or_kind_comes_back_only_as_bytes_to_save(case, olive, settings):
    names = ["a.html", "a.svg", "../../b.txt", "<img src=x>.pdf", "Ψ ж;'%.doc", "x" * 300 + ".txt"]
    for name in names:
        page = step(olive, case, "note", file=upload(name))
        assert not page.has_errors
        assert "<img src=x" not in page.response.text
        assert Path(Attachment.objects.latest("pk").file.path).parent.parent == settings.MEDIA_ROOT
        for response in map(olive.get, addresses()):
            assert response.getvalue() == SCRIPT
            assert response["Content-Type"] == "application/octet-stream"
            assert response["Content-Disposition"].startswith("attachment;")
            assert response["X-Content-Type-Options"] == "nosniff"
            assert "sandbox" in response["Content-Security-Policy"]
    assert Attachment.objects.count() == len(names)


@pytest.mark.parametrize(("role", "status"), [("officer", 404), ("administrator", 403)])
def test_a_file_is_only_for_those_who_may_see_its_case(case, sue, member, client, role, status):
    step(sue, case, "reply", sender="other", received=case.received, file=upload())
    call(sue, case, restricted=True)
    other = member(role, "other")
    assert [other.get(address).status_code for address in addresses()] == [status] * 2
    assert [client.get(address).status_code for address in addresses()] == [302, 401]
    assert not [look for look in looks() if look[0] != "sue"]


def test_each_way_of_looking_is_audited(case, olive):
    post(olive, TIMELINE, {"file": upload()})
    viewed, listed = ("viewed", "C1", {}), ("listed", "", {"cases": ["C1"]})
    ways = {
        **dict.fromkeys([case.get_absolute_url(), f"{case.get_absolute_url()}edit/"], viewed),
        **dict.fromkeys(["/api/v1/complaints/C1/", TIMELINE], viewed),
        **dict.fromkeys(["/search/?search=rude", "/api/v1/search/?search=c1"], listed),
        "/api/v1/complaints/": listed,
        **dict.fromkeys(addresses(), ("downloaded", "C1", {"file": "a.txt"})),
    }
    for address in ways:
        olive.get(address).getvalue()
    assert "Rude." in step(olive, case, "edit", seen='{"summary": ""}').text
    assert looks() == [("olive", *look) for look in [*ways.values(), viewed]]


def test_a_look_that_is_collected_twice_is_one_event(case, olive, settings, tmp_path):
    olive.get(case.get_absolute_url()), olive.get(case.get_absolute_url())
    shutil.copytree(settings.HOME.reads, tmp_path / "before the crash")
    assert len(looks()) == 2
    shutil.copytree(tmp_path / "before the crash", settings.HOME.reads, dirs_exist_ok=True)
    assert (len(looks()), list(settings.HOME.reads.iterdir())) == (2, [])

"""Size, privacy, clean-up, and a worker that is late or dies."""

import os
import stat
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.test.client import FakePayload
from django.utils import timezone
from rest_framework.test import APIClient

from accounts.models import User
from correspondence.models import Notice
from exchange import tasks
from exchange.models import Import, Upload
from exchange.reading import MAX_BYTES
from exchange.uploads import services
from tests.config.support import text_of
from tests.uploads.support import (
    HEADER,
    address,
    answer,
    confirm,
    current,
    files_on_disk,
    register,
    send_file,
    step,
    upload,
)

GOOD = [HEADER, "D1,doctor"]
MIXED = [f"{HEADER},name", "D1,doctor,Zebedee", "D2,,Quill"]


class Unread(FakePayload):
    def read(self, *size):
        raise AssertionError("The body was read.")


def announce(client, path, size):
    """Says that a body of this size follows."""
    sent = {"CONTENT_LENGTH": str(size), "wsgi.input": Unread()}
    client.handler.enforce_csrf_checks = True
    client.cookies["csrftoken"] = "a" * 32
    return client.generic("POST", path, "-", "multipart/form-data; boundary=b", **sent)


def test_a_large_body_is_turned_away_unread_unless_its_sender_may_import(ada, script, pages, api):
    page, route, large = "/imports/new/", "/api/v1/imports/", 100 * 2**20
    officer = pages("officer")
    answers = [
        (Client(), page, 302),
        (APIClient(), route, 401),
        (officer, page, 413),
        (officer, route, 413),
        (api("officer"), route, 403),
        (ada, "/drafts/import/", 413),
        (script, "/api/v1/imports/mappings/", 413),
    ]
    assert [announce(*each[:2], large).status_code for each in answers] == [a[2] for a in answers]
    for client, path in [(ada, page), (script, route)]:
        refusal = announce(client, path, MAX_BYTES + 2**21)
        assert refusal.status_code == 413
        assert "over the limit of 500" in refusal.text


@pytest.mark.slow
def test_an_import_may_be_larger_than_an_attachment(ada, script, settings):
    settings.MAX_ATTACHMENT_SIZE, settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000, 1_000
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 1_000  # so that it arrives as a temporary file
    lines = [HEADER, *(f"D{n},doctor" for n in range(300))]
    assert "Load 300 rows" in text_of(upload(ada, lines))
    assert send_file(script, lines).json()["new"] == 300
    modes = {stat.S_IMODE(each.file.stat().st_mode) for each in Upload.objects.all()}
    assert modes == {0o600}


def test_another_administrator_sees_nothing_of_a_file(ada, script, pages):
    other = pages("administrator")

    def seen_by_others(page):
        paths = [address(page), f"{address(page)}answers/", f"{address(page)}refused.csv"]
        seen = [other.get(path, follow=True) for path in paths]
        assert seen[-1].status_code == 404
        return "".join(each.text for each in [*seen, script.get(f"/api/v1{address(page)}")])

    page = upload(ada, [f"{HEADER},name,sex", "D1,doctor,Quill,", "D2,doctor,,Quill"])
    assert "Quill" not in seen_by_others(page)
    page = answer(ada, page)
    assert "Quill" not in seen_by_others(page)
    loaded = confirm(ada, page, skip_invalid="on")
    assert "Quill" in page.text
    assert "Quill" in loaded.text
    assert "Quill" not in seen_by_others(loaded)


def test_refused_rows_are_never_served_as_a_page_and_each_download_is_audited(ada, pages):
    page = upload(ada, MIXED, name="register.html")
    response = ada.get(f"{address(page)}refused.csv")
    assert b"Quill" in response.getvalue()
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert ada.get(f"{address(page)}refused.html").status_code == 404
    assert "ada File exported" in text_of(pages("auditor").get("/audit/"))


def test_a_load_leaves_only_the_refused_rows_until_they_are_deleted(ada):
    page = confirm(ada, upload(ada, MIXED), skip_invalid="on")
    assert files_on_disk() == ["refused.csv", "refused.xlsx"]
    ada.post(f"{address(page)}discard/")
    assert (files_on_disk(), Upload.objects.count()) == ([], 0)
    assert (Import.objects.get().state, register()) == ("loaded", {"D1": "doctor"})


@pytest.mark.slow
def test_refused_rows_go_when_the_command_undoes_their_import(script, forewarn):
    job = send_file(script, MIXED, confirm=True, skip_invalid=True).json()
    assert forewarn("undo", job["id"]).ok
    tasks.sweep()
    assert (files_on_disk(), Upload.objects.count()) == ([], 0)


def test_a_discarded_file_is_gone_and_cannot_be_loaded(ada):
    page = upload(ada, MIXED)
    assert "has been deleted" in text_of(ada.post(f"{address(page)}discard/", follow=True))
    assert "cannot be done now" in text_of(confirm(ada, page, skip_invalid="on"))
    assert (files_on_disk(), Upload.objects.count(), register()) == ([], 0, {})


def test_a_week_later_nothing_personal_is_left(script, settings):
    send_file(script, GOOD), send_file(script, MIXED, confirm=True, skip_invalid=True)
    for name in ["left-by-a-crash", "just-arriving"]:
        (folder := settings.HOME.path / "uploads" / name).mkdir()
        (folder / name).touch()
    os.utime(folder.with_name("left-by-a-crash"), (0, 0))
    (half_sent := settings.HOME.scratch / "half-sent.upload").touch()
    os.utime(half_sent, (0, 0))
    tasks.sweep()
    assert not half_sent.exists()
    assert files_on_disk() == ["file", "just-arriving", "refused.csv", "refused.xlsx"]
    with time_machine.travel(timezone.now() + timedelta(days=7, minutes=1)):
        tasks.sweep()
    assert (files_on_disk(), Upload.objects.count()) == ([], 0)
    assert [job.state for job in Import.objects.order_by("pk")] == ["discarded", "loaded"]


@pytest.mark.slow
def test_one_person_cannot_fill_the_disk(script, monkeypatch):
    monkeypatch.setattr(services, "MOST_WAITING", 1)
    send_file(script, GOOD)
    assert send_file(script, MIXED).status_code == 409
    assert files_on_disk() == ["file"]


def test_a_request_only_starts_the_work_and_a_sweep_finds_a_lost_message(ada, idle_worker):
    upload(ada, GOOD)
    page = upload(ada, GOOD)
    assert "Waiting for a worker: 0% done" in text_of(page)
    assert "cannot be done now" in text_of(ada.post(f"{address(page)}discard/", follow=True))
    idle_worker()
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        tasks.sweep()
    assert ada.get(address(page), headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Load 1 row" in text_of(ada.get(address(page)))
    assert "is checked, and nothing is loaded yet" in Notice.objects.get().text


def test_someone_who_has_lost_the_right_loads_nothing(script, idle_worker):
    send_file(script, GOOD, confirm=True)
    User.objects.update(is_active=False)
    idle_worker(), tasks.sweep()
    job = Import.objects.get()
    assert (job.state, job.problem, register()) == ("failed", "Your role may not import files.", {})


@pytest.mark.slow
def test_a_file_that_a_restore_left_out_is_asked_for_again(script):
    job = send_file(script, GOOD).json()
    Upload.objects.get().file.unlink()
    assert "Upload it again" in step(script, job, "confirm").json()["problem"]
    assert send_file(script, GOOD, confirm=True).json()["state"] == "loaded"


@pytest.mark.parametrize(("deaths", "state"), [(2, "loaded"), (3, "failed")])
@pytest.mark.slow
def test_a_load_whose_worker_dies_is_taken_up_again_but_not_for_ever(
    script, idle_worker, monkeypatch, deaths, state
):
    def die(*args, **kwargs):
        raise SystemExit

    job = send_file(script, GOOD, confirm=True).json()
    with monkeypatch.context() as patch:
        patch.setattr("exchange.services.audit.record", die)  # after the rows are written
        for _ in range(deaths):
            with pytest.raises(SystemExit):
                tasks.work_on_import(job["id"])
    assert register() == {}
    tasks.work_on_import(job["id"])
    assert (current(script, job)["state"], len(register())) == (state, state == "loaded")
    assert state in Notice.objects.get().text

import pytest

from audit.models import Event
from practitioners.models import DeclaredConflict
from tests.config.support import nothing_written, results, send, text_of
from tests.helpers import complaint, practitioner

WHY = {"reason": "My neighbour."}


@pytest.fixture
def doctor(agency):
    return practitioner(registration_number="D/1", name="Ann Lee")


def declare(client, number="D/1"):
    return send(client, "POST", "conflicts/", {"registration_number": number} | WHY)


def test_a_conflict_takes_access_away_until_another_supervisor_lifts_it(pages, doctor):
    mine, other, officer = pages("supervisor"), pages("supervisor"), pages("officer")
    page, case = doctor.get_absolute_url(), complaint(doctor).get_absolute_url()
    assert "You have declared no conflicts" in text_of(mine.get("/conflicts/"))
    assert [mine.post(f"{page}conflict/", WHY).url for _ in "12"] == ["/conflicts/"] * 2
    lift = f"/conflicts/{DeclaredConflict.objects.get().pk}/lift/"
    hidden = [page, case, f"{page}edit/", f"{page}merge/", lift]
    assert {mine.get(address).status_code for address in hidden} == {404}
    assert "Nobody matches" in text_of(mine.get("/practitioners/?search=ann+lea"))
    listed = text_of(mine.get("/conflicts/"))
    assert ("Ann Lee D/1" in listed, "neighbour" in listed) == (True, False)
    assert ["neighbour" in text_of(each.get(page)) for each in (other, officer)] == [True, False]

    with nothing_written():
        assert [each.post(lift, WHY).status_code for each in (mine, officer)] == [404, 403]
        assert "Nothing was saved" in text_of(other.post(lift, {"reason": ""}))
    assert other.post(lift, {"reason": "Moved away."}).url == page
    assert mine.get(page).status_code == 200
    events = Event.objects.filter(verb__startswith="conflict.", subject="D/1").order_by("id")
    assert [each.detail.values["reason"] for each in events] == ["My neighbour.", "Moved away."]


def test_the_api_shows_a_reason_to_other_supervisors_alone(api, doctor, django_assert_num_queries):
    mine, other, also_in_conflict = (api("supervisor") for _ in "123")
    made = declare(mine).json()
    assert (made["name"], made["reason"], results(mine, "conflicts/")) == ("Ann Lee", None, [made])
    assert declare(mine).status_code == 400
    assert results(api("officer"), "conflicts/") == []
    declare(also_in_conflict)
    assert len(results(also_in_conflict, "conflicts/")) == 1
    with django_assert_num_queries(4):
        seen = results(other, "conflicts/", registration_number="D/1")
    assert [row["reason"] for row in seen] == [WHY["reason"]] * 2
    answers = [
        send(client, "POST", f"conflicts/{made['id']}/lift/", WHY).status_code
        for client in (mine, also_in_conflict, other, other)
    ]
    assert answers == [400, 404, 204, 404]


@pytest.mark.parametrize("number", ["D/1", "D/2"])
def test_neither_a_merge_nor_its_undoing_escapes_a_conflict(api, doctor, number):
    practitioner(registration_number="D/2")
    before, during, supervisor = api("officer"), api("officer"), api("supervisor")
    undo = {"duplicate": "D/2"} | WHY
    declare(before, number)
    assert send(before, "POST", "merges/", undo | {"kept": "D/1"}).status_code == 400
    assert send(supervisor, "POST", "merges/", undo | {"kept": "D/1"}).status_code == 201
    declare(during, number)
    for client in (before, during):
        assert results(client, "practitioners/") == results(client, "merges/") == []
        assert send(client, "POST", "merges/undo/", undo).status_code == 400
    send(supervisor, "POST", "merges/undo/", undo)
    assert [len(results(client, "practitioners/")) for client in (before, during)] == [1, 0]

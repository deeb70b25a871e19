"""Claiming, the five decisions, going from flag to flag, and accepting in bulk."""

import io
import zipfile

import pytest

from interventions import tasks
from interventions.models import Decision, Flag
from tests.config.support import results, text_of
from tests.helpers import complaint, days_ago, practitioner
from tests.interventions.support import Course, decide, flagged, ok, refusal, told
from tests.scoring.support import change_part, flags, on


def claim(client, doctor, **body):
    return client.post(f"/api/v1/flags/{flags(doctor)[0]['id']}/claim/", body)


def waiting(client):
    return [flag["subject"] for flag in results(client, "flags/", show="waiting")]


def test_a_claim_keeps_a_colleague_from_deciding_until_they_take_it_over(supervisor, second):
    doctor, _ = flagged()
    assert ok(claim(supervisor, doctor))["claimed_by"] == "sam"
    assert "sam has claimed" in refusal(decide(second, doctor))
    assert "sam has claimed" in refusal(claim(second, doctor))
    ok(claim(second, doctor, take_over=True))
    assert results(supervisor, "notices/")[0]["text"] == "A flag of yours was taken over."
    assert ok(decide(second, doctor))["claimed_by"] is None


@pytest.mark.parametrize(
    ("outcome", "values", "field"),
    [
        ("raised", {}, "tier"),
        ("raised", {"tier": "review"}, "tier"),
        ("raised", {"tier": "follow_up"}, "tier"),
        ("lowered", {"tier": "cme"}, "tier"),
        ("dismissed", {"tier": "letter"}, "tier"),
        ("deferred", {}, "until"),
        ("deferred", {"until": "2020-01-01"}, "until"),
        ("deferred", {"until": "2999-01-01"}, "until"),
        ("accepted", {"until": "2999-01-01"}, "until"),
        ("accepted", {"reason": " "}, "reason"),
    ],
)
def test_a_decision_that_makes_no_sense_names_its_fault(supervisor, outcome, values, field):
    answer = decide(supervisor, flagged()[0], outcome, **values)
    assert (answer.status_code, list(answer.json())) == (400, [field])


def test_a_deferred_flag_stays_open_and_comes_back_on_its_day_or_with_news(supervisor, forewarn):
    doctor, _ = flagged()
    assert ok(decide(supervisor, doctor, "deferred", until=str(days_ago(-9))))["status"] == "open"
    assert waiting(supervisor) == []
    with on(days_ago(-9)):
        assert waiting(supervisor) == [doctor.registration_number]
    told(doctor)
    assert waiting(supervisor) == [doctor.registration_number]
    made = ok(decide(supervisor, doctor, "lowered", tier="letter"))["decisions"]
    assert [(d["queue"], d["score"], d["tier"]) for d in made] == [
        ("letter", 4, ""),
        ("cme", 7, "letter"),
    ]
    assert forewarn("verify").ok


def test_the_page_says_that_the_score_changed_and_keeps_the_reason(pages):
    browser, (doctor, _) = pages("supervisor"), flagged()
    flag = Flag.objects.get()
    told(doctor)
    seen = {"revision": flag.revision, "outcome": "raised:cme", "reason": "My careful words."}
    text = text_of(browser.post(flag.get_absolute_url(), seen))
    assert "PRONE version 1 now gives 7 (CME)" in text
    assert "My careful words." in text
    assert not Decision.objects.exists()


def test_deciding_leads_to_the_next_flag_that_no_colleague_has(pages, second):
    browser, doctors = pages("supervisor"), [flagged()[0] for _ in range(4)]
    ok(claim(second, doctors[2]))
    first, here, _, last = Flag.objects.order_by("id")
    for flag, following in [(here, last), (last, first), (first, None)]:
        body = {"revision": flag.revision, "outcome": "dismissed", "reason": "Minor."}
        answer = browser.post(f"{flag.get_absolute_url()}?backlog=false", body)
        there = following.get_absolute_url() if following else "/queues/letter/"
        assert answer.url == f"{there}?backlog=false"


def accept_all(client, seen=None, **options):
    seen = seen or results(client, "flags/", status="open")
    chosen = [{"id": flag["id"], "revision": flag["revision"]} for flag in seen]
    batch = ok(client.post("/api/v1/batches/", {"flags": chosen, "reason": "Policy.", **options}))
    return f"/api/v1/batches/{batch['id']}/"


def test_bulk_acceptance_leaves_whatever_needs_a_closer_look(supervisor, second, mailbox):
    emailed, posted = flagged(email="doctor@example.org")[0], flagged()[0]
    untold, moved, claimed = practitioner(address="Here"), flagged()[0], flagged()[0]
    complaint(untold)
    held, case = flagged()
    change_part(case, held, excluded="duplicate")
    referred = practitioner(specialty="plastic_surgery")
    [told(referred) for _ in range(3)]
    told(unaddressed := practitioner())
    seen = results(supervisor, "flags/")
    told(moved), claim(second, claimed)

    batch = ok(supervisor.get(accept_all(supervisor, seen, approve=True, by_email=True)))
    assert [batch[name] for name in ["size", "done", "accepted", "approved"]] == [8, 8, 4, 2]
    problems = {each["flag"]: each["problem"] for each in batch["problems"]}
    for doctor, why in [
        (untold, "not been told"),
        (unaddressed, "no address"),
        (moved, "has changed"),
        (claimed, "kim has claimed"),
        (held, "No complaint counts"),
        (referred, "Only letter and CME"),
    ]:
        assert why in problems[flags(doctor)[0]["id"]]
    assert flags(referred)[0]["decisions"] == []
    states = {each["subject"]: each["state"] for each in results(supervisor, "interventions/")}
    assert [states[each.registration_number] for each in [emailed, posted, untold]] == [
        "completed",
        "sending",
        "drafting",
    ]
    assert len(mailbox.messages) == 1


def test_a_batch_survives_a_lost_message_a_second_click_and_a_second_run(supervisor, monkeypatch):
    flagged(), flagged()
    with monkeypatch.context() as patch:
        patch.setattr(tasks.run_batch, "apply_async", lambda *args, **kwargs: None)
        url = accept_all(supervisor, approve=True)
        assert accept_all(supervisor, approve=True) == url
    assert ok(supervisor.get(url))["done"] == 0
    tasks.sweep()
    tasks.run_batch(ok(supervisor.get(url))["id"])
    assert (ok(supervisor.get(url))["approved"], Decision.objects.count()) == (2, 2)
    assert len(results(supervisor, "notices/")) == 1


def test_only_the_letters_that_were_downloaded_are_recorded_as_posted(supervisor, second):
    (good, _), (held, case) = flagged(), flagged()
    url, today = accept_all(supervisor, approve=True), {"on": str(days_ago(0))}
    assert second.get(url).status_code == 404
    assert ok(supervisor.post(f"{url}posted/", today)) == {"posted": 0, "left": 2}
    change_part(case, held, excluded="vexatious")
    assert len(zipfile.ZipFile(io.BytesIO(supervisor.get(f"{url}letters/").content)).filelist) == 1
    assert ok(supervisor.post(f"{url}posted/", today)) == {"posted": 1, "left": 1}
    (done,) = results(supervisor, "interventions/", list="ended")
    assert Course(supervisor, done["id"]).read()["subject"] == good.registration_number


def test_typed_text_stays_text_in_lists_messages_and_timelines(supervisor, client):
    mark = "<img src=x>{{ 7 }}"
    flagged(name=mark), flagged(name=mark)
    client.force_login(supervisor.user)
    flag = Flag.objects.earliest("pk")
    choice = {"revision": flag.revision, "outcome": "accepted", "reason": mark}
    shown = [client.post(flag.get_absolute_url(), choice, follow=True)]
    started = flag.decisions.get().interventions.get().get_absolute_url()
    lists = ["/practitioners/", "/complaints/all/", "/queues/letter/accept/", "/interventions/"]
    shown += map(client.get, [*lists, started, f"{started}letter/"])
    for page in shown:
        assert ("&lt;img src=x&gt;{{ 7 }}" in page.text, "<img src=x" in page.text) == (True, False)

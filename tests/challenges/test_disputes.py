from audit.models import Event, Verb
from core.paging import PAGE_SIZE
from core.permissions import OPERATOR
from correspondence.models import Notice
from interventions.challenges.disputes import UNSEEN
from interventions.models import Correction, Dispute
from practitioners.services import declare_conflict, merge
from tests.challenges import course
from tests.challenges.support import DISPUTES, dispute, queries, restrict, told
from tests.helpers import days_ago, practitioner


def answer(client, pk, **values):
    return client.post(f"{DISPUTES}{pk}/answer/", {"upheld": False, "answer": "It is."} | values)


def test_a_dispute_is_recorded_once_and_answered_once(doctor, pages):
    officer, first, second = pages("officer"), pages("supervisor"), pages("supervisor")
    typed = {"received": days_ago(1), "text": "C1 is <b>not</b>\r\nabout me."}
    for _ in range(2):
        page = officer.post(f"/practitioners/{doctor.pk}/dispute/", typed, follow=True)
    assert "&lt;b&gt;not" in page.text
    address = Dispute.objects.holding(doctor).get().get_absolute_url()

    assert first.post(address, {"upheld": "no", "answer": "The records agree."}).status_code == 302
    late = second.post(address, {"upheld": "yes", "answer": "I think otherwise."}).text
    for phrase in [f"already been answered, by {first.user}", "records agree", "think otherwise"]:
        assert phrase in late
    assert (Dispute.objects.get().upheld, Dispute.objects.holding(doctor).count()) == (False, 0)
    assert Event.objects.filter(verb__startswith="dispute").count() == 2
    assert "has been answered" in Notice.objects.get(user=officer.user).text


def test_bad_input_is_refused_with_its_cause_and_kept(doctor, pages, api):
    script, browser = api("supervisor"), pages("supervisor")
    for values in [{"text": " "}, {"received": days_ago(-2)}, {"practitioner": "X"}, {"upheld": 1}]:
        refused = dispute(script, **values)
        assert (refused.status_code, list(refused.data)) == (400, list(values))
    typed = {"received": days_ago(-2), "text": "A long letter."}
    assert "A long letter." in browser.post(f"/practitioners/{doctor.pk}/dispute/", typed).text
    pk = dispute(script).data["id"]
    for values in [{"answer": " "}, {"upheld": None}]:
        assert list(answer(script, pk, **values).data) == list(values)
    assert "My reasons." in browser.post(f"/disputes/{pk}/", {"answer": "My reasons."}).text
    assert [answer(script, pk).status_code for _ in range(2)] == [200, 409]


def test_upholding_lists_each_of_the_persons_interventions_for_review(doctor, api):
    supervisor, duplicate = api("supervisor"), practitioner(registration_number="D2")
    started = []
    for number, record in enumerate([duplicate, doctor, doctor, practitioner()]):
        told(record, reference=f"C{number}")
        started.append(course.decide(supervisor.user, record, "cme" if number == 2 else "letter"))
    course.end(started[0], result="sent")
    course.end(started[1], "cancelled")
    merge(actor=OPERATOR, duplicate_id=duplicate.pk, kept_id=doctor.pk, reason="One person.")
    before = Correction.objects.count()

    answer(supervisor, dispute(supervisor).data["id"])
    assert Correction.objects.count() == before
    recorded = dispute(supervisor, "D2").data
    assert recorded["practitioner"] == "D2"
    answer(supervisor, recorded["id"], upheld=True)
    upheld = Correction.objects.filter(what="A dispute was upheld.").order_by("pk")
    assert [each.intervention for each in upheld] == [started[0], started[2]]
    assert Event.objects.filter(verb=Verb.CORRECTION_FOUND).count() == 2


def test_only_those_who_may_see_the_whole_score_hear_of_a_dispute(doctor, api, pages):
    named, unnamed, friend, officer = *(api("supervisor") for _ in range(3)), pages("officer")
    declare_conflict(actor=friend.user, practitioner_id=doctor.pk, reason="A cousin.")
    restrict(told(doctor, reference="C1"), named.user)
    typed = {"received": days_ago(1), "text": "Wrong."}
    recorded = officer.post(f"/practitioners/{doctor.pk}/dispute/", typed)
    assert recorded.url == doctor.get_absolute_url()
    pk = Dispute.objects.get().pk
    notices = Notice.objects.filter(url=f"/disputes/{pk}/").values_list("user", "text")
    assert list(notices) == [(named.user.pk, "A dispute needs an answer.")]
    for outsider in [unnamed, friend]:
        assert outsider.get(DISPUTES).data["results"] == []
        assert answer(outsider, pk).status_code == 404
    assert dispute(friend).status_code == 400
    assert answer(named, pk).status_code == 200
    assert not Notice.objects.filter(user=officer.user).exists()


def test_a_merge_brings_the_kept_records_secrets_with_it(doctor, api):
    officer, kept = api("officer"), practitioner()
    dispute(officer)
    restrict(told(kept, reference="C1"))
    assert len(officer.get(f"{DISPUTES}?practitioner=D1").data["results"]) == 1
    merge(actor=OPERATOR, duplicate_id=doctor.pk, kept_id=kept.pk, reason="One person.")
    assert officer.get(DISPUTES).data["results"] == []


def test_a_dispute_that_no_supervisor_may_see_is_not_left_in_silence(doctor, api):
    supervisors = [api("supervisor"), api("supervisor")]
    for number, each in enumerate(supervisors):
        restrict(told(doctor, reference=f"C{number}"), each.user)
    dispute(supervisors[0])
    alerted = Notice.objects.filter(text=UNSEEN).values_list("user", flat=True)
    assert sorted(alerted) == [each.user.pk for each in supervisors]


def test_the_list_puts_the_unanswered_first_across_pages(doctor, api, pages):
    script, browser = api("supervisor"), pages("auditor")
    ids = [dispute(script, text="First.").data["id"]]
    cost = queries(browser, "/disputes/"), queries(script, DISPUTES)
    ids += [dispute(script, text=f"Point {n}.").data["id"] for n in range(PAGE_SIZE + 1)]
    for pk in ids[:3]:
        answer(script, pk)
    first = browser.get("/disputes/").context["page"]
    second = browser.get("/disputes/", {"cursor": first.next_cursor}).context["page"]
    assert [row.pk for row in first.rows + second.rows] == ids[3:] + ids[2::-1]
    assert (queries(browser, "/disputes/"), queries(script, DISPUTES)) == cost
    assert [row["id"] for row in script.get(f"{DISPUTES}?answered=true").data["results"]] == ids[
        2::-1
    ]

from django.template import Context, Template

from complaints.letters import services as letters
from interventions.models.flags import WITHHELD
from tests.challenges import course
from tests.challenges.support import exclude, issue, queries, restrict, told
from tests.helpers import complaint


def traced(client, reference):
    return client.get("/api/v1/traces/", {"complaint": reference}).data["results"]


def kinds(client, reference):
    return [each["kind"] for each in traced(client, reference)]


def test_all_that_used_a_complaint_is_listed_and_nothing_else(doctor, api, pages):
    script, browser = api("supervisor"), pages("supervisor")
    first = told(doctor, reference="C1", days=90, concerns=[])
    letters.issue_letter(actor=script.user, offer=letters.offer_for(first, "acknowledgement", None))
    intervention = course.decide(script.user, doctor)
    course.letter(intervention, script.user, sent=True)
    issue(script)
    told(doctor, reference="C2")
    course.letter(course.decide(script.user, doctor), script.user, sent=False)
    course.correct(intervention, "C1 was re-dated.")

    assert kinds(script, "C2") == ["intervention", "flag", "decision", "missive"]
    found = traced(script, "C1")
    assert [(each["kind"], each["live"], bool(each["sent_on"])) for each in found] == [
        ("flag", False, False),
        ("letter", True, False),
        ("decision", False, False),
        ("intervention", True, False),
        ("missive", False, True),
        ("statement", False, False),
        ("flag", False, False),
        ("decision", False, False),
        ("missive", True, False),
    ]
    assert "C1 was re-dated." in found[3]["corrections"]
    case = first.get_absolute_url()
    assert "C1 was re-dated." in browser.get(f"{case}trace/").text
    for address in [case, f"{case}respondents/{first.respondents.get().pk}/exclude/"]:
        page = browser.get(address).text
        assert "All 9" in page
        assert "Letter about complaints" in page


def test_a_flag_that_dropped_the_complaint_is_still_listed(doctor, api):
    supervisor, first = api("supervisor"), told(doctor, reference="C1")
    told(doctor, reference="C2")
    exclude(first, doctor)
    course.decide(supervisor.user, doctor, "cme")
    assert [(e["kind"], e["rests_now"]) for e in traced(supervisor, "C1")] == [("flag", False)]


def test_what_also_rests_on_a_hidden_case_is_left_out(doctor, api):
    mine, theirs, officer = api("supervisor"), api("supervisor"), api("officer")
    told(doctor, reference="C1")
    own, secret = told(doctor, reference="OWN"), told(doctor, reference="SECRET")
    intervention = course.decide(theirs.user, doctor, "cme")
    course.letter(intervention, theirs.user, sent=False)
    course.correct(intervention, "SECRET was re-dated.")
    issue(theirs)
    restrict(own, mine.user)
    restrict(secret, theirs.user)

    assert traced(officer, "C1") == []
    assert officer.get("/api/v1/traces/?complaint=SECRET").status_code == 404
    assert kinds(mine, "C1") == ["flag", "decision", "intervention"]
    assert traced(mine, "C1")[-1]["corrections"] == [WITHHELD]


def test_the_panel_costs_one_query_when_nothing_rests_on_a_case(user, django_assert_num_queries):
    context = Context({"user": user("officer"), "complaint": complaint(None)})
    with django_assert_num_queries(1):
        assert Template("{% load challenges %}{% trace complaint %}").render(context).strip() == ""


def test_a_longer_trace_costs_no_more_queries(doctor, api):
    script, costs = api("supervisor"), []
    for number, tier in enumerate(["letter", "cme", "referral"]):
        told(doctor, reference=f"C{number}")
        course.letter(course.decide(script.user, doctor, tier), script.user, sent=True)
        issue(script)
        costs.append(queries(script, "/api/v1/traces/?complaint=C0"))
    assert costs[0] == costs[-1]

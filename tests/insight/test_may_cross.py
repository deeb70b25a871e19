"""The list of those whose score reaches a tier only at its high end."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from interventions.insight.peers import FEWEST_PEERS
from operations.verification import verify
from practitioners.services import declare_conflict
from scoring import census
from scoring.models import Crossing
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import activate_cutoffs, change, key, listed, merge, on


def subjects(client, **filters):
    return [row["subject"] for row in client.get("/api/v1/may-cross/", filters).json()["results"]]


def unsettled_gp(**case):
    """2 to 4 on PRONE."""
    complaint(doctor := practitioner(sex=""), **case)
    return doctor


def unsettled_stay(**values):
    """9 to 31 on PCA."""
    return episode(leucocytes_discharge=8, **values)


def test_each_is_listed_with_what_would_settle_it_until_it_is_settled(api, pages):
    script, doctor, other = api("officer"), unsettled_gp(), practitioner(sex="other")
    complaint(other, practitioner())
    complaint(other, received=days_ago(800))
    assert subjects(script) == [key(other), key(doctor)]
    assert subjects(script, lacks="input") == subjects(script, may_reach="letter") == [key(doctor)]
    assert subjects(script, lacks="figure") == subjects(script, may_reach="cme") == [key(other)]
    (row,) = listed("may-cross", lacks="input")
    assert (row["score"], row["score_max"], row["tier"], row["may_reach"]) == (2, 4, "", "letter")
    assert row["unsettled_by"] == [{"lack": "input", "fact": "sex", "text": "Sex: not recorded"}]
    page = pages("officer").get("/queues/may-cross/").text
    assert f"/practitioners/{doctor.pk}/edit/" in page
    assert "no exact points are published for “Other”" in page

    change(doctor, sex="female")
    merge(other, practitioner())
    assert subjects(script) == []


def test_a_card_in_shadow_lists_nobody(api):
    complaint(doctor := practitioner())
    scores = listed(f"practitioners/{key(doctor)}/scores")
    assert [score["may_reach"] for score in scores] == ["", "review"]
    assert subjects(api("officer")) == []


def test_nobody_is_listed_whose_receipt_is_withheld(api):
    script, secret, cousin = api("officer"), unsettled_gp(restricted=True), unsettled_gp()
    declare_conflict(actor=script.user, practitioner_id=cousin.pk, reason="A cousin.")
    assert subjects(script) == []
    assert subjects(api("auditor")) == [key(cousin), key(secret)]


def test_coordinators_see_only_stays_that_could_still_be_followed_up(api, pages):
    script, left = (
        api("coordinator"),
        unsettled_stay(admitted=days_ago(40), discharged=days_ago(30)),
    )
    still_in = unsettled_stay(discharged=None, destination="")
    unsettled_stay(admitted=days_ago(40), discharged=days_ago(31))
    episode(patient_id=unsettled_stay().patient_id, destination="death")
    unsettled_gp()
    assert subjects(script) == subjects(script, lacks="figure") == [key(still_in), key(left)]
    assert "Fill in the stay" in pages("coordinator").get("/queues/may-cross/").text
    with on(days_ago(-1)):
        assert subjects(script) == [key(still_in)]
    activate_cutoffs()
    assert (subjects(script, lacks="figure"), len(subjects(script, lacks="input"))) == ([], 2)


def test_a_filter_that_is_not_offered_is_refused_by_name(api, pages):
    answer = api("coordinator").get("/api/v1/may-cross/?kind=practitioner")
    assert (answer.status_code, list(answer.json())) == (400, ["kind"])
    assert "not understood" in pages("officer").get("/queues/may-cross/?lacks=luck").text


def test_the_list_pages_by_key_and_no_query_count_grows(pages):
    browser, first = pages("officer"), unsettled_gp(received=days_ago(5))
    addresses = ["/queues/may-cross/", f"/practitioners/{first.pk}/past-score/?day={days_ago(0)}"]
    addresses.append(first.get_absolute_url())
    for _ in range(FEWEST_PEERS):
        practitioner()

    def queries():
        census.take()
        with CaptureQueriesContext(connection) as made:
            assert {browser.get(address).status_code for address in addresses} == {200}
        return len(made)

    few = queries()
    complaint(*(more := [practitioner(sex="") for _ in range(26)]))
    assert queries() == few
    assert [row["subject"] for row in listed("may-cross")] == [*map(key, [first, *more])][::-1]


@pytest.mark.parametrize("fault", ["missing", "edited", "repeated"])
def test_verify_names_a_wrong_entry_and_rescore_repairs_it(agency, forewarn, fault):
    doctor, stay = unsettled_gp(), unsettled_stay()
    assert forewarn("verify").ok
    if fault == "missing":
        Crossing.objects.all().delete()
    elif fault == "edited":
        Crossing.objects.update(lacks_input=False, lacks_figure=False)
    else:
        Crossing.objects.bulk_create(
            Crossing(**row | {"id": None}) for row in Crossing.objects.values()
        )
    problems = verify().problems
    assert problems == [
        f"The “may cross” entry of {subject} does not follow from the records."
        for subject in [f"practitioner {key(doctor)}", f"episode {key(stay)}"]
    ]
    assert forewarn("rescore").ok
    assert (verify().problems, Crossing.objects.count()) == ([], 2)

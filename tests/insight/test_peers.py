"""Standing among peers, from the census."""

import pytest

from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from practitioners.services import declare_conflict
from scoring import census, tasks
from scoring.models import Census
from tests.helpers import complaint, days_ago, practitioner
from tests.insight.test_panels import explained
from tests.scoring.support import change, merge, on


@pytest.fixture
def gps(agency):
    """Ten. The first has three complaints, two of them recent, and the second an old one."""
    gps = [practitioner() for _ in range(10)]
    complaint(gps[0], gps[1], received=days_ago(1000))
    complaint(gps[0], received=days_ago(20))
    complaint(gps[0], received=days_ago(10))
    return gps


def standing(client, subject):
    peers = explained(client, subject)["peers"]
    return peers["size"], tuple(peers["recent"].values()), tuple(peers["ever"].values())


def test_peers_are_the_registered_unmerged_people_of_one_specialty(gps, api, pages):
    script, psychiatrist = api("officer"), practitioner(specialty="psychiatry")
    complaint(psychiatrist, practitioner(registered_to=days_ago(1)))
    merge(practitioner(), gps[5])
    assert explained(script, gps[0])["peers"] is None
    tasks.sweep()
    assert standing(script, gps[0]) == (10, (2, 90.0, 0.2), (3, 90.0, 0.4))
    assert standing(script, gps[1]) == (10, (0, 0.0, 0.2), (1, 80.0, 0.4))
    browser = pages("officer")
    assert "More than 90% of 10 peers" in browser.get(gps[0].get_absolute_url()).text
    assert "too few peers" in browser.get(psychiatrist.get_absolute_url()).text

    complaint(gps[2])
    assert standing(script, gps[2]) == (10, (1, 80.0, 0.2), (1, 70.0, 0.4))


def test_a_hidden_case_moves_no_figure_even_if_it_was_hidden_after_the_census(gps, api):
    script, auditor = api("officer"), api("auditor")
    census.take()
    before = standing(script, gps[1])
    complaint(gps[2], restricted=True)
    complaint(gps[3], gps[4])
    later = complaint(gps[0])
    census.take()
    change_complaint(actor=OPERATOR, complaint_id=later.pk, restricted=True)
    declare_conflict(actor=script.user, practitioner_id=gps[3].pk, reason="A cousin.")
    assert standing(script, gps[1]) == before
    assert standing(auditor, gps[1]) == (10, (0, 0.0, 0.6), (1, 50.0, 0.8))
    assert explained(script, gps[0])["peers"] is None


def test_the_census_is_taken_daily_and_after_an_import(agency, forewarn, tmp_path):
    def taken():
        before = Census.objects.order_by("pk").last()
        tasks.sweep()
        return Census.objects.order_by("pk").last() != before

    assert (taken(), taken()) == (True, False)
    (file := tmp_path / "register.csv").write_text("registration_number,profession\nD1,dentist\n")
    assert forewarn("ingest", "practitioners", file).ok
    assert (taken(), taken()) == (True, False)
    with on(days_ago(-1)):
        assert (taken(), taken()) == (True, False)
    assert Census.objects.count() == census.KEPT


def test_someone_who_joined_the_group_after_the_census_is_compared_with_all_of_it(gps, api):
    script, mover = api("officer"), practitioner(specialty="psychiatry")
    census.take()
    change(mover, specialty=gps[0].specialty)
    for newcomer in [practitioner(), mover]:
        complaint(newcomer)
        assert standing(script, newcomer) == (10, (1, 90.0, 0.2), (1, 80.0, 0.4))

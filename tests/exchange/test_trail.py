"""What an import leaves in the audit trail about the values that it overwrote."""

import json

import pytest

from audit.models import BulkRow
from exchange.models import Import
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import key, listed

CASES = "reference,registration_number,received"


def details(verb):
    return {event["subject"]: event["detail"] for event in listed("audit", verb=verb)}


def source(kind):
    return {"file": f"{kind}.csv", "import": Import.objects.get(kind=kind).pk}


def test_each_changed_record_has_its_values_before_and_after(ingest):
    doctor, stay = practitioner(), episode()
    rows = [f"{key(doctor)},doctor,female", "N1,midwife,"]
    assert ingest("practitioners", "registration_number,profession,sex", *rows).ok
    row = f"{key(stay)},{stay.patient_id},{stay.admitted},"
    assert ingest("episodes", "episode_id,patient_id,admitted,age", row).ok
    assert details("practitioner.changed") == {
        key(doctor): {**source("practitioners"), "sex": {"from": "male", "to": "female"}}
    }
    assert details("episode.changed")[key(stay)]["age"] == {"from": 50, "to": None}


def test_a_complaint_has_one_event_for_its_own_and_its_practitioners_changes(ingest):
    doctor, added = practitioner(), practitioner()
    complaint(doctor, reference="C1")
    rows = [f"C1,{key(each)},2020-01-01,honesty" for each in (doctor, added)]
    assert ingest("complaints", f"{CASES},issues", *rows, "C2,,2020-01-01,").ok
    assert details("complaint.changed") == {
        "C1": {
            **source("complaints"),
            "received": {"from": str(days_ago(0)), "to": "2020-01-01"},
            f"practitioner {key(doctor)}": {"issues": {"from": "treatment", "to": "honesty"}},
            f"practitioner {key(added)}": "added",
        }
    }


@pytest.fixture
def overwritten(ingest):
    """101 complaints, of which a file has changed the date, and excluded and restricted each."""
    assert ingest("complaints", CASES, *(f"C{n},,2020-01-01" for n in range(101))).ok
    rows = (f"C{n},,2020-02-02,duplicate,yes" for n in range(101))
    assert ingest("complaints", f"{CASES},excluded,restricted", *rows).ok


def test_many_changes_are_one_event_that_keeps_them_all(forewarn, overwritten, exported):
    assert [(s, d["rows"]) for s, d in details("complaint.changed").items()] == [("", 101)]
    kept = dict(exported("audit-rows", "subject", "detail"))
    assert json.loads(kept["C100"]) == {"received": {"from": "2020-01-01", "to": "2020-02-02"}}
    assert forewarn("verify").ok
    BulkRow.objects.filter(subject="C7").delete()
    assert "rows kept with audit event" in forewarn("verify").err


def test_exclusions_and_restrictions_have_an_event_each_however_many(overwritten):
    excluded, restricted = details("complaint.excluded"), details("complaint.access")
    assert (len(excluded), len(restricted)) == (101, 101)
    assert excluded["C0"]["excluded"] == {"from": "", "to": "duplicate"}
    assert restricted["C0"]["restricted"] == {"from": False, "to": True}

"""What exports hold, and that those of records ingest again unchanged."""

import json

import pytest

from audit.models import Event
from tests.helpers import EXAMPLES, complaint, episode, practitioner, then_undone
from tests.scoring.support import key, listed

COLUMNS = {
    "practitioners": "registration_number name profession specialty sex birth_date location"
    " training registered_from registered_to clinical_hours email address",
    "complaints": "reference registration_number received issues excluded outcome notified closed"
    " summary restricted",
    "episodes": "episode_id patient_id age sex ward admitted discharged admission_type destination"
    " diagnoses admission_drugs creatinine_admission creatinine_discharge creatinine_unit"
    " leucocytes_admission leucocytes_discharge imaging_cost laboratory_cost nursing_hours pccl"
    " judged_complex",
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_an_export_of_records_has_the_columns_of_their_file(forewarn, kind):
    assert forewarn("export", kind).out == ",".join(COLUMNS[kind].split()) + "\n"


def test_exports_ingest_again_unchanged_and_rebuild_an_empty_agency(forewarn, ingest):
    with then_undone():
        for kind in COLUMNS:
            assert forewarn("ingest", kind, EXAMPLES / f"{kind}.csv").ok
        files = {kind: forewarn("export", kind).out for kind in COLUMNS}
        for kind, text in files.items():
            assert ingest(kind, text).out.startswith("0 new, 0 changed")

    for kind, text in files.items():
        assert ingest(kind, text).out.endswith(" 0 changed, 0 unchanged, 0 refused.\n")
    assert {kind: forewarn("export", kind).out for kind in COLUMNS} == files


def test_the_flags_export_has_each_flag_with_its_status(api, exported):
    doctor, stay = practitioner(), episode()
    complaint(doctor)
    (flag,) = listed("flags", subject=key(stay))
    decision = {"revision": flag["revision"], "outcome": "accepted", "reason": "Call her."}
    api("coordinator").post(f"/api/v1/flags/{flag['id']}/decisions/", decision, format="json")
    assert exported("flags", "subject", "card", "tier", "status") == [
        (key(stay), "pca", "follow_up", "accepted"),
        (key(doctor), "prone", "letter", "open"),
    ]


def test_the_audit_export_has_every_event_in_order_with_its_detail(exported):
    doctor = practitioner(name="Ada Li")
    rows = exported("audit", "position", "actor", "verb", "subject", "detail")
    assert [int(row[0]) for row in rows] == list(range(1, Event.objects.count() + 1))
    assert rows[-2][1:4] == ("(operator)", "practitioner.added", key(doctor))
    assert json.loads(rows[-2][4])["name"] == "Ada Li"


def test_scores_prints_a_row_for_each_subject_to_whom_the_card_applies(forewarn):
    complaint(
        practitioner(registration_number="007", specialty=""), practitioner(profession="dentist")
    )
    practitioner()
    assert forewarn("scores", "prone").out == (
        "subject,card,version,score,score_max,tier\n007,prone,1,2,8,\n"
    )


@pytest.mark.parametrize("arguments", [["prune"], ["prone", "--as-of", "2021-02-29"]])
def test_scores_names_a_bad_argument_and_prints_nothing(forewarn, arguments):
    ran = forewarn("scores", *arguments)
    assert (ran.ok, ran.out) == (False, "")
    assert arguments[-1] in ran.err

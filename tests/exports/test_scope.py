"""Who may export what. `complaints/test_hidden.py` also compares every export with and without
a hidden case."""

from exchange.exports import EXPORTS
from interventions.challenges.disputes import record_dispute
from interventions.models import Flag
from interventions.services.decisions import decide_flag
from practitioners.services import declare_conflict
from tests.exports.support import buttons, downloaded
from tests.helpers import complaint, days_ago, episode, practitioner

OF_PRACTITIONERS = [
    k for k in EXPORTS if not k.startswith(("audit", "episodes", "ward", "imports"))
]


def holding(client, text):
    """The exports that have this text, the same in both types of file."""
    as_csv, as_xlsx = (
        {k for k in OF_PRACTITIONERS if text in str(downloaded(client, f"/exports/{k}.{suffix}"))}
        for suffix in ["csv", "xlsx"]
    )
    assert as_csv == as_xlsx
    return as_csv


def acted_on(doctor, supervisor):
    flag = Flag.objects.get(practitioner=doctor)
    why = {"revision": flag.revision, "outcome": "accepted", "reason": "Seen."}
    decide_flag(actor=supervisor, flag_id=flag.pk, **why)
    record_dispute(actor=supervisor, practitioner_id=doctor.pk, received=days_ago(0), text="No.")


def test_a_restricted_case_and_the_scores_that_it_feeds_are_for_its_staff(pages):
    named, other = pages("supervisor"), pages("supervisor")
    doctor = practitioner(registration_number="HUSH1")
    unsure = practitioner(registration_number="HUSH2", sex="")
    complaint(doctor, unsure, reference="SECRET", restricted=True, named_staff=[named.user])
    acted_on(doctor, named.user)
    assert holding(named, "HUSH") == set(OF_PRACTITIONERS) - {"conflicts"}
    assert holding(other, "HUSH") == {"practitioners"}
    assert holding(other, "SECRET") == set()


def test_someone_in_conflict_exports_only_their_own_declaration(pages):
    friend, other = pages("supervisor"), pages("supervisor")
    doctor = practitioner(registration_number="HUSH1")
    unsure = practitioner(registration_number="HUSH2", sex="")
    complaint(doctor, unsure)
    acted_on(doctor, other.user)
    for each in [doctor, unsure]:
        declare_conflict(actor=friend.user, practitioner_id=each.pk, reason="A friend.")
    assert holding(other, "HUSH") == set(OF_PRACTITIONERS)
    assert holding(friend, "HUSH") == {"conflicts"}


def test_what_a_flag_withholds_on_the_page_it_withholds_in_a_file(pages):
    first, second, doctor = pages("supervisor"), pages("supervisor"), practitioner()
    for each in [first, second]:
        complaint(doctor, restricted=True, named_staff=[each.user])
    Flag.objects.update(held_because="SECRET was excluded.")
    (whole,) = downloaded(pages("auditor"), "/exports/flags.csv")
    assert "SECRET" in whole["held_because"]
    assert downloaded(first, "/exports/flags.csv") == [
        whole | {"held_because": "The reason is not shown to you.", "rests_on": ""}
    ]


def test_no_list_names_a_complainant_or_patient_and_only_full_records_have_narratives(pages):
    people = {"complainant_name": "Quill", "complainant_email": "Quill@example.org"}
    complaint(practitioner(), confidential=True, patient_name="Quill", summary="Rude.", **people)
    supervisor = pages("supervisor")
    assert holding(supervisor, "Quill") == set()
    assert holding(supervisor, "Rude") == {"complaints"}


def test_a_coordinators_right_to_export_does_not_reach_what_they_see_as_an_officer(pages):
    complaint(practitioner()), complaint(practitioner(sex="")), episode()
    both = pages("officer", "coordinator")
    for address in ["practitioners.csv", "cases.csv", "flags.csv", "may-cross.csv"]:
        assert both.get(f"/exports/{address}").status_code == 403, address
    for address in ["/practitioners/", "/complaints/all/", "/queues/letter/", "/queues/may-cross/"]:
        assert buttons(both, address) == [], address
    assert len(downloaded(both, buttons(both, "/queues/follow_up/")[0])) == 1

"""Which flags and scores a hidden case or a conflict keeps from a person."""

import pytest

from complaints.services.records import lodge_complaint
from core.permissions import OPERATOR
from interventions.models import Flag
from interventions.services.decisions import decide_flag
from practitioners.models import DeclaredConflict
from scoring.selectors import score_sheet
from tests.helpers import complaint, days_ago, practitioner
from tests.scoring.support import change_part, merge


def seen(actor):
    return [flag.practitioner for flag in Flag.objects.visible_to(actor)]


def shown(actor, doctor):
    sheet = score_sheet(actor, doctor)
    return {"receipt": bool(sheet.scores[0].receipt), "history": bool(sheet.history)}


def test_a_restricted_case_that_never_counted_hides_nothing(user):
    officer, doctor = user("officer"), practitioner()
    complaint(doctor)
    part = {"practitioner": doctor, "excluded": "vexatious", "reason": "Known."}
    lodge_complaint(actor=OPERATOR, received=days_ago(0), restricted=True, respondents=[part])
    complaint(doctor)
    assert (seen(officer), shown(officer, doctor)) == ([doctor], {"receipt": True, "history": True})


def test_one_that_counted_hides_the_history_and_its_own_flag_but_no_later_flag(user):
    officer, doctor = user("officer"), practitioner()
    complaint(doctor)
    change_part(complaint(doctor, restricted=True), doctor, excluded="vexatious")
    assert (seen(officer), shown(officer, doctor)) == ([], {"receipt": True, "history": False})

    flag = Flag.objects.get()
    decision = {"revision": flag.revision, "outcome": "dismissed", "reason": "Vexatious."}
    decide_flag(actor=user("supervisor"), flag_id=flag.pk, **decision)
    complaint(doctor)
    assert [flag.status for flag in Flag.objects.visible_to(officer)] == ["open"]


def test_a_restricted_case_hides_the_flag_before_its_rescore(user, request):
    officer, doctor = user("officer"), practitioner()
    complaint(doctor)
    request.getfixturevalue("no_worker")
    complaint(doctor, restricted=True)
    assert seen(officer) == []


def test_a_duplicates_restricted_case_stays_hidden_through_a_merge_and_its_undoing(user):
    officer, duplicate, kept = user("officer"), practitioner(), practitioner()
    complaint(duplicate, restricted=True), complaint(kept)
    merge(duplicate, kept)
    assert (seen(officer), shown(officer, kept)) == ([], {"receipt": False, "history": False})
    merge(duplicate, None)
    assert (seen(officer), shown(officer, kept)) == ([], {"receipt": True, "history": False})


@pytest.mark.parametrize("declared_with", [0, 1])
def test_a_conflict_hides_the_flags_of_both_records_even_from_named_staff(user, declared_with):
    supervisor, records = user("supervisor", "auditor"), [practitioner(), practitioner()]
    for record in records:
        complaint(record, restricted=True, named_staff=[supervisor])
    merge(*records)
    assert len(seen(supervisor)) == 2
    DeclaredConflict.objects.create(
        user=supervisor, practitioner=records[declared_with], reason="A friend."
    )
    assert seen(supervisor) == []

"""A duplicate's complaints count for the record that was kept, and it has no score itself."""

import pytest

from scoring import subjects, tasks
from scoring.models import Pending
from tests.helpers import complaint, practitioner
from tests.scoring.support import change_part, flags, fresh, key, merge, stored

pytestmark = pytest.mark.usefixtures("agency")


def prone(doctor):
    score = stored(doctor).get("prone")
    return score and (score["score"], score["cause"])


def test_a_merge_moves_the_complaints_and_holds_the_flag_until_it_is_undone(forewarn):
    duplicate, kept = practitioner(), practitioner()
    complaint(duplicate), complaint(kept)
    merge(duplicate, kept)
    assert (prone(kept), stored(duplicate)) == ((7, "merge"), {})
    assert list(fresh(forewarn, "prone-hp")) == [key(kept)]
    assert "merged into another" in flags(duplicate, status="open")[0]["held_because"]
    assert forewarn("verify").ok

    merge(duplicate, None)
    assert [prone(each) for each in (duplicate, kept)] == [(4, "merge_undone")] * 2
    assert flags(duplicate)[0]["held_because"] == ""
    assert "merge undone" in flags(kept)[0]["held_because"]
    assert forewarn("verify").ok


def test_a_flag_that_was_already_held_says_that_its_record_was_merged():
    duplicate = practitioner()
    change_part(complaint(duplicate), duplicate, excluded="duplicate")
    merge(duplicate, practitioner())
    assert "merged" in flags(duplicate)[0]["held_because"]


@pytest.mark.parametrize(("issue", "primary"), [("honesty", "honesty"), ("unknown", "procedures")])
def test_a_complaint_that_names_both_counts_once_with_the_issues_of_both(issue, primary):
    duplicate, kept, single = (practitioner(profession="pharmacist") for _ in range(3))
    change_part(complaint(duplicate, kept, issues=["procedures"]), kept, issues=[issue])
    complaint(single, issues=[primary, issue, "procedures"])
    merge(duplicate, kept)
    for card in ["prone-pharm", "prone-hp"]:
        assert stored(kept)[card]["receipt"] == stored(single)[card]["receipt"]


def test_a_change_to_the_duplicates_complaint_rescores_the_kept_record(request):
    duplicate, kept = practitioner(), practitioner()
    case = complaint(duplicate)
    merge(duplicate, kept)
    change_part(case, duplicate, excluded="vexatious")
    assert prone(kept) is None

    request.getfixturevalue("no_worker")
    change_part(case, duplicate, excluded="")
    assert stored(kept)["prone-hp"]["pending"]
    # As if the change had been saved while the merge was not yet committed.
    Pending.objects.update(subject_ids=[duplicate.pk])
    tasks.rescore(Pending.objects.first().pk)
    assert prone(kept) == (4, "complaint_changed")


@pytest.mark.parametrize("few", [0, 1_000])
def test_only_the_merges_asked_for_are_found(monkeypatch, few):
    monkeypatch.setattr(subjects, "FEW", few)
    kept, first, second = (practitioner() for _ in range(3))
    merge(first, kept), merge(second, kept)
    assert subjects.merges([first.pk]) == {first.pk: kept.pk}
    assert subjects.merges([kept.pk]) == {first.pk: kept.pk, second.pk: kept.pk}

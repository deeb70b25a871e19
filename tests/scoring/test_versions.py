"""Activating a new version of a card, and the documents that are refused."""

import json

import pytest
from pydantic import ValidationError

from core.errors import Refused
from core.permissions import OPERATOR
from scoring import cards, tasks
from scoring.engine.checks import problems
from scoring.models import Points
from scoring.selectors import score_sheet
from tests.helpers import complaint, episode, practitioner
from tests.scoring.support import (
    CUTOFFS,
    activate,
    activate_cutoffs,
    document,
    flags,
    listed,
    on,
    result,
    stored,
)

pytestmark = pytest.mark.usefixtures("agency")


def prone_with_a_three_year_horizon():
    return json.loads(json.dumps(document("prone")).replace('"complaints"', '"complaints_3y"'))


def test_cut_offs_close_everyones_ranges_and_only_strictly_above_scores(forewarn):
    at = episode(leucocytes_discharge=8, **CUTOFFS)
    above = episode(leucocytes_discharge=8, **{name: n + 0.01 for name, n in CUTOFFS.items()})
    before = list(Points.objects.order_by("pk").values())

    activate_cutoffs()

    assert (stored(at)["pca"]["version"], *result(stored(at)["pca"])) == (2, 9, 9, "")
    assert result(stored(above)["pca"]) == (31, 31, "follow_up")
    assert [(flag["subject"], flag["version"]) for flag in listed("flags")] == [
        (above.episode_id, 2)
    ]
    assert list(Points.objects.order_by("pk").values())[: len(before)] == before
    assert forewarn("verify").ok


def test_a_count_horizon_drops_old_complaints_now_and_as_time_passes(forewarn):
    with on("2025-01-01"):
        doctor = practitioner()
        for received in ["2020-01-01", "2022-06-01", "2024-12-01"]:
            complaint(doctor, received=received)
        activate(prone_with_a_three_year_horizon())
        assert result(stored(doctor)["prone"]) == (5, 5, "cme")
    with on("2025-06-01"):
        tasks.sweep()
        assert result(stored(doctor)["prone"]) == (4, 4, "letter")
        assert forewarn("verify").ok

    history = [change.scores[0] for change in score_sheet(OPERATOR, doctor).history[:3]]
    assert [(s.version.number, s.points.score) for s in history] == [(2, 4), (2, 5), (1, 6)]


def test_a_score_moved_by_a_new_version_gives_that_as_its_date_and_cause():
    with on("2025-01-01"):
        stay = episode(**CUTOFFS)
    with on("2025-02-01"):
        activate_cutoffs()
        score = stored(stay)["pca"]
    assert (score["version"], score["since"], score["cause"]) == (2, "2025-02-01", "version")


def test_the_history_has_the_score_by_each_version_that_was_in_force():
    stay = episode(**CUTOFFS)
    activate_cutoffs()
    history = [change.scores[0] for change in score_sheet(OPERATOR, stay).history]
    assert [(s.version.number, s.points.score_max) for s in history] == [(2, 25), (1, 47)]


def test_a_score_stays_on_show_while_a_new_versions_rescore_is_on_its_way(request):
    stay = episode()
    request.getfixturevalue("no_worker")
    activate_cutoffs()
    assert {card: score["pending"] for card, score in stored(stay).items()} == {
        "pca": True,
        "charlson": True,
    }


def test_a_higher_threshold_holds_the_flags_that_it_no_longer_supports():
    doctor = practitioner()
    complaint(doctor)
    activate(document("prone") | {"thresholds": [{"tier": "letter", "at_least": 5}]})
    (flag,) = flags(doctor, status="open")
    assert (flag["tier"], flag["version"]) == ("letter", 2)
    assert "version" in flag["held_because"]


@pytest.mark.parametrize("slug", cards.SLUGS)
def test_the_published_cards_pass_the_checks(slug):
    assert problems(cards.published(slug)) == []


SEX, NUMBER = "factors/2/levels/0", "factors/0/levels/1/when/complaints"


def edited(slug, path, value):
    card = part = document(slug)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
    for step in steps:
        part = part[step]
    part[last] = value
    return card


@pytest.mark.parametrize(
    ("slug", "path", "value", "named"),
    [
        ("prone", f"{SEX}/when", {"star_sign": ["leo"]}, "Sex, level 1: star_sign"),
        ("prone", f"{SEX}/when", {"diagnoses": {"includes": ["I50"]}}, "Sex, level 1: diagnoses"),
        ("prone", f"{SEX}/when/sex", ["woman"], "Sex, level 1: woman"),
        ("prone", f"{SEX}/when/sex", {"below": 3}, "Sex, level 1: .*sex"),
        ("prone", f"{SEX}/when/sex", ["female", "male"], "Sex: levels overlap at sex male"),
        ("prone", f"{SEX}/points", [2, 0], "Sex: the bounds of “Female”"),
        ("prone", f"{NUMBER}/below", 4, "Complaint number: levels overlap at complaints 3"),
        ("prone", f"{NUMBER}/below", 2, "Complaint number: no level covers complaints 2"),
        ("prone", "applies_when/profession", ["wizard"], "applies_when: wizard"),
        ("prone", "thresholds/0/tier", "follow_up", "Thresholds: follow_up"),
        ("prone", "thresholds/1/at_least", 3, "Thresholds: cme must start above letter"),
        ("prone", "thresholds/2/at_least", 22, "Thresholds: no score reaches 22"),
        ("prone", "risk_bands/0/scores", [0, 4], "(?i)risk"),
        ("pca", "factors/5/levels/0/when/diagnoses/includes", ["E46-E40"], "Malnutrition, level 1"),
        ("pca", "cutoffs", {"imaging_costs": 500}, "imaging_costs"),
        ("pca", "slug", "prone", "(?i)prone"),
    ],
)
def test_a_faulty_card_is_refused_with_the_place_named(slug, path, value, named):
    with pytest.raises(Refused, match=named):
        activate(edited(slug, path, value))
    assert {card["version"] for card in listed("scorecards")} == {1}


@pytest.mark.parametrize(
    ("path", "value"),
    [(f"{SEX}/points", 1.5), (f"{SEX}/provenance", "guessed"), (f"{SEX}/formula", "1 + 1")],
)
def test_a_misshapen_card_is_refused_with_the_place_named(path, value):
    with pytest.raises(ValidationError, match=path.replace("/", r"\.")):
        activate(edited("prone", path, value))

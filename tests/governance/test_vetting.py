"""What any document must satisfy, and which of its claims are believed."""

import json
import random

import pytest

from core.errors import Refused
from governance.documents import read_card
from governance.vetting import attributed
from scoring import cards
from scoring.engine.checks import problems
from scoring.engine.receipt import receipt
from scoring.engine.timeline import Shape
from tests.scoring.support import document
from tests.scoring.test_versions import edited

MALE = "factors/2/levels/1"
REVIEW = {"tier": "review", "at_least": 30, "professions": ["doctor"]}


def test_changed_points_lose_the_papers_figures_until_they_are_restored():
    paper = cards.published("prone")
    card = attributed(read_card(edited("prone", f"{MALE}/points", 1)))
    assert (card.factors[2].levels[1].provenance, card.origin) == ("local", "adapted")
    assert (card.risk_bands, card.thresholds[0].sensitivity) == ((), None)
    assert attributed(card.but(factors=paper.factors)) == paper


def test_a_moved_threshold_and_a_typed_band_are_not_the_papers():
    moved = attributed(read_card(edited("prone", "thresholds/0/at_least", 4)))
    assert [each.sensitivity for each in moved.thresholds] == [None, 69, 13]
    moved = attributed(read_card(edited("prone-hp", "thresholds/0/at_least", 31)))
    assert "doctor" not in moved.predictive_values
    typed = attributed(read_card(edited("prone", "risk_bands/0/percent", 14)))
    assert [band.local for band in typed.risk_bands[:2]] == [True, False]


@pytest.mark.parametrize(
    ("slug", "path", "value", "named"),
    [
        ("prone", "slug", "new", "slug: “new”"),
        ("prone", "slug", "a/b", "slug: use"),
        ("prone", "factors/2/name", "specialty", "two factors"),
        ("prone", f"{MALE}/points", -1, "Sex: the points of “Male”"),
        ("prone", f"{MALE}/label", "x" * 101, "Sex, the label of level 2"),
        ("prone", "leads", ["dentist"], "leads: the card does not apply to dentist"),
        ("prone-hp", "thresholds", [REVIEW | {"at_least": 72}], "reaches 72 for doctor"),
        ("prone-hp", "thresholds", [REVIEW, {"tier": "cme", "at_least": 9}], "review for doctor"),
    ],
)
def test_a_senseless_card_is_refused_with_the_place_named(slug, path, value, named):
    assert named in problems(read_card(edited(slug, path, value)))[0]


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("{", "Line 1, column 2"),
        ("[" * 99_999, "nested"),
        (" " * 500_001, "larger"),
        (b"\xff", "UTF-8"),
        (edited("prone", f"{MALE}/points", "two"), "Sex, level 2, points"),
    ],
    ids=range(5),
)
def test_an_unreadable_document_is_refused(source, named):
    with pytest.raises(Refused, match=named):
        read_card(source)


def test_a_byte_order_mark_is_passed_over():
    assert read_card(json.dumps(document("pca")).encode("utf-8-sig")) == cards.published("pca")


def test_whatever_passes_the_checks_scores_any_facts():
    chance, passed = random.Random(5), 0
    for _ in range(150):
        changed = document(chance.choice(cards.SLUGS))
        changed["thresholds"], changed["factors"] = [], chance.sample(changed["factors"], 3)
        levels = [level for factor in changed["factors"] for level in factor["levels"]]
        chance.choice(levels)["points"] = [chance.randint(-1, 5), chance.randint(3, 9)]
        if chance.random() < 0.5:
            chance.choice(levels)["when"] = chance.choice(levels)["when"]
        else:
            changed["applies_when"] = chance.choice(levels)["when"]
        if problems(card := read_card(changed)):
            continue
        passed += 1
        for _ in range(4):
            facts = {name: _any(chance, card.timeline.FACTS[name]) for name in sorted(card.facts)}
            found = receipt(card, facts)
            assert found is None or 0 <= found.score <= found.score_max <= card.maximum
    assert 40 < passed < 150


def _any(chance, fact):
    if chance.random() < 0.3:
        return None
    if fact.shape is Shape.NUMBER:
        return chance.choice([0, 1, 2.5, 60, 1e6])
    value = chance.choice(list(fact.choices or ["I50", "E43", "L01"]))
    return [value] if fact.shape is Shape.CODES else value


def level(points=1, **when):
    return {"label": "A level", "points": points, "provenance": "local", "when": when}


def own(*levels, subject="practitioner", **scope):
    texts = dict.fromkeys(["slug", "name", "summary", "citation"], "own")
    factors = [{"name": "Own", "levels": levels}]
    return texts | {"subject": subject, "applies_when": scope, "factors": factors}


ANYONE = level(age={"at_least": 0})
HEART = {"diagnoses": {"includes": ["I50"]}}
OLD, OLDER = {"age": {"at_least": 60}}, {"age": {"at_least": 80}}


@pytest.mark.parametrize(
    ("card", "named"),
    [
        # Each of these would give a blank the points of the one level, as if it were known.
        (own(level(sex=["male"]), sex=["male"]), "no level covers sex female"),
        (own(level(**OLD), **OLD), "no level covers age 0"),
        # A nurse has no specialty and a first complaint no gap, so these would score them.
        (own(ANYONE, specialty=["psychiatry"]), "only a doctor has a specialty"),
        (own(ANYONE, gap_months={"below": 6}), "a gap needs two complaints"),
        (own(ANYONE, registered=["no"]), "cannot test registered"),
        (own(ANYONE, profession=["doctor"] * 18), "doctor is given twice"),
        (own(level(**HEART, **OLD), level(**HEART, **OLDER), subject="episode"), "overlap"),
        (own(level(**OLD), level(**HEART, **OLD), subject="episode"), "overlap"),
    ],
)
def test_a_card_that_would_not_score_as_it_reads_is_refused(card, named):
    assert named in "".join(problems(read_card(card)))


@pytest.mark.parametrize(
    "card",
    [
        own(level(complaints={"at_least": 2}), complaints={"at_least": 2}, gap_months={"below": 6}),
        own(level(profession=["doctor"]), profession=["doctor"], specialty=["psychiatry"]),
        own(level(**HEART, **OLDER), level(**HEART, **OLD), level(**HEART), subject="episode"),
    ],
)
def test_its_sound_neighbour_is_accepted(card):
    assert problems(read_card(card)) == []


def factors(count, levels):
    return {"factors": [{"name": f"F{n}", "levels": levels} for n in range(count)]}


def windows(*years):
    return {f"complaints_{n}y": {"at_least": 0} for n in years}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        (factors(41, [ANYONE]), "41 factors"),
        (factors(1, [ANYONE] * 61), "F0: 61 levels"),
        (factors(7, [ANYONE] * 43), "301 levels in all"),
        (factors(1, [level(**windows(1, 2, 3, 4))]), "F0, level 1: 4 facts"),
        (factors(1, [level(**windows(n)) for n in range(1, 6)]), "F0: 5 facts"),
        ({"applies_when": windows(1, 2, 3, 4, 5)}, "applies_when: 5 facts"),
        (factors(21, [level(diagnoses={"includes": ["C00-C99"]})]), "2,100 codes"),
        (factors(1, [level(1001, **OLD)]), "from 0 to 1,000"),
        ({"thresholds": [REVIEW] * 81}, "81 thresholds"),
        ({"risk_bands": [{"scores": [0, 1], "percent": 1}] * 41}, "41 bands"),
        ({"notes": ["A note."] * 21}, "21 notes"),
        ({"summary": "x" * 100_000}, "bytes, and the limit is 100,000"),
        (
            factors(1, [level(**{n: {"below": e}}) for n in windows(1, 3, 4, 5) for e in range(9)]),
            "6,561 cases apart",
        ),
    ],
)
def test_a_card_past_a_stated_size_is_refused(changes, named):
    assert named in problems(read_card(own(ANYONE) | changes))[0]


def test_whole_points_may_be_written_with_a_decimal_point():
    assert read_card(edited("prone", f"{MALE}/points", 2.0)) == cards.published("prone")
    with pytest.raises(Refused, match="Sex, level 2, points"):
        read_card(edited("prone", f"{MALE}/points", 2.5))


@pytest.mark.parametrize(
    ("source", "named"),
    [
        (edited("prone", f"{MALE}/points", float("nan")), "NaN is not a number"),
        ('{\n  // Ours\n  "slug": "own"}', "Line 2, column 3: JSON has no comments"),
        ("# Ours\n{}", "Line 1, column 1: JSON has no comments"),
    ],
    ids=range(3),
)
def test_what_json_lacks_is_named(source, named):
    with pytest.raises(Refused, match=named):
        read_card(source)


def test_the_papers_risks_come_with_all_its_bands_and_its_population():
    paper = cards.published("prone")
    assert attributed(paper.but(risk_bands=paper.risk_bands[1:], population=None)) == paper


def test_a_card_with_another_outcome_is_not_the_papers():
    card = attributed(cards.published("prone").but(outcome="were struck off"))
    assert (card.origin, card.risk_bands) == ("adapted", ())

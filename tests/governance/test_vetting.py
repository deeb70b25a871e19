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

from copy import deepcopy

import pytest

from governance.difference import difference
from scoring import cards
from scoring.engine.card import Card
from tests.governance.steps import without_sex
from tests.scoring.support import document
from tests.scoring.test_versions import edited


def said(slug, changed):
    return [each.text for each in difference(cards.published(slug), Card.model_validate(changed))]


def test_a_dropped_factor_is_said_with_its_effect_on_the_scale():
    assert said("prone", without_sex()) == [
        "Sex is dropped. It gave up to 2 points.",
        "The highest score goes from 21 to 19.",
    ]


@pytest.mark.parametrize(
    ("slug", "path", "value", "text"),
    [
        ("prone", "factors/2/levels/0/points", 1, "Sex: “Female” goes from 0 to 1 point."),
        ("prone", "factors/2/levels/0/label", "Woman", "Sex: “Female” is renamed “Woman”."),
        ("prone", "thresholds/0/at_least", 4, "Letter starts at 4, in place of 3."),
        (
            "prone-hp",
            "thresholds/0/professions",
            ["doctor"],
            "Review (Dentist) is removed. It started at 30.",
        ),
        ("prone", "risk_bands", [], "The risk bands are no longer shown."),
        ("pca", "cutoffs", {"imaging_cost": 1500}, "The cut-off for imaging cost is set to 1,500."),
        ("prone-hp", "leads", ["pharmacist"], "It claims the lead for: Pharmacist."),
        (
            "pca",
            "factors/0/levels/1/when/age/below",
            65,
            "Age: “60 to 69” now covers “Age: 60 to under 65”, in place of “Age: 60 to under 70”.",
        ),
    ],
)
def test_each_kind_of_change_is_said_in_words(slug, path, value, text):
    assert said(slug, edited(slug, path, value))[0] == text


def numbers_in(node, path=()):
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from numbers_in(child, (*path, key))
    elif not isinstance(node, str | bool):
        yield path


@pytest.mark.parametrize("slug", ["prone", "pca"])
def test_no_changed_number_goes_unsaid(slug):
    original = document(slug)
    assert said(slug, original) == []
    for *steps, last in numbers_in(original):
        changed = part = deepcopy(original)
        for step in steps:
            part = part[step]
        part[last] += 1
        assert said(slug, changed) not in ([], ["The same rules are set out in another way."])

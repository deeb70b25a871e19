"""Which missing inputs are asked for."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interventions.wards.decisive import decisive_inputs, unset_cutoffs
from scoring.engine.card import Card
from scoring.engine.receipt import receipt
from tests.episodes.support import pca
from tests.scoring.support import document

pytestmark = pytest.mark.django_db

CUTOFFS = {"imaging_cost": 500, "laboratory_cost": 400, "nursing_hours": 30}
# For each input, a value in each of the paper's levels. The first gives the fewest points.
LEVELS = {
    "age": [{"age": age} for age in [85, 75, 65, 40]],
    "admission_type": [{"admission_type": kind} for kind in ["urgent", "elective"]],
    "diagnoses": [
        {"diagnoses": [code], "diagnosis_count": count}
        for code, count in product(["I50", "E43"], [1, 8, 15])
    ],
    "admission_drugs": [{"admission_drugs": d} for d in [[], ["N02"], ["L04"], ["L04", "N02"]]],
    **{name: [{name: 1}, {name: 900}] for name in CUTOFFS},
    **{
        name: [{name: 15}, {name: 150}]
        for name in map("_".join, product(["creatinine", "leucocytes"], ["admission", "discharge"]))
    },
}


def facts(*levels):
    return {"admitted": "yes"} | {name: value for each in levels for name, value in each.items()}


def asked(card, *missing, **known):
    values = facts(*(LEVELS[name][0] for name in LEVELS if name not in missing), known)
    return [(each.field, each.alone) for each in decisive_inputs(card, values)]


def test_what_is_too_small_to_matter_is_not_asked_for():
    # 9 for age: 16 more crosses, and 3 more neither crosses nor is needed.
    found = asked(pca(), "admission_type", "leucocytes_discharge", age=40)
    assert found == [("leucocytes_discharge", True)]


def test_values_that_cross_only_together_are_asked_for_with_the_larger_first():
    found = asked(pca(), "admission_drugs", "leucocytes_discharge")
    assert found == [("leucocytes_discharge", False), ("admission_drugs", False)]


def test_a_cost_is_asked_for_only_once_its_cutoff_is_set():
    known = {"age": 70, "leucocytes_discharge": 22}
    assert asked(pca(), "imaging_cost", **known) == []
    assert asked(pca(cutoffs=CUTOFFS), "imaging_cost", **known) == [("imaging_cost", True)]
    assert (len(unset_cutoffs(pca())), unset_cutoffs(pca(cutoffs=CUTOFFS))) == (3, [])


@settings(max_examples=40)
@given(
    st.fixed_dictionaries({name: st.sampled_from(each) for name, each in LEVELS.items()}),
    st.lists(st.sampled_from(list(LEVELS)), min_size=1, max_size=3, unique=True),
    st.integers(10, 50),
)
def test_an_input_is_asked_for_exactly_when_the_tier_can_turn_on_it(stay, missing, threshold):
    card = pca(cutoffs=CUTOFFS, thresholds=[{"tier": "follow_up", "at_least": threshold}])
    known = facts(*(level for name, level in stay.items() if name not in missing))

    def turns_on(name):
        return any(
            len({receipt(card, facts(known, *rest, level)).tier for level in LEVELS[name]}) > 1
            for rest in product(*(LEVELS[other] for other in missing if other != name))
        )

    found = decisive_inputs(card, known)
    assert {each.field for each in found} == set(filter(turns_on, missing))
    for each in found:
        tiers = {receipt(card, known | level).tier for level in LEVELS[each.field]}
        assert each.alone == ("follow_up" in tiers)


def test_a_finely_graded_card_is_not_tried_in_every_combination():
    def graded(name):
        levels = [
            {"label": str(n), "points": n, "provenance": "local", "when": {name: span}}
            for n in range(12)
            for span in [{"at_least": n or None, "below": n + 1 if n < 11 else None}]
        ]
        return {"name": name, "levels": levels}

    names = [name for name in LEVELS if name.startswith(("creat", "leuco")) or name in CUTOFFS]
    edited = document("pca") | {"factors": [graded(name) for name in [*names, "diagnosis_count"]]}
    found = decisive_inputs(Card.model_validate(edited), {"admitted": "yes", "age": 18})
    assert {each.field: each.adds_up_to for each in found} == dict.fromkeys(
        [*names, "diagnoses"], 11
    )

import math

import numpy as np
import pytest

from core.errors import Refused
from scoring.cards import published
from scoring.engine.checks import problems
from scoring.engine.receipt import receipt
from studies.cohorts.cohort import Scope
from studies.cohorts.splitting import whole
from studies.design import design
from studies.recipes.common import cutoff_flagging, drafted
from studies.recipes.factors import ladder
from studies.stats.cox import fit_cox
from studies.stats.errors import Separation
from studies.stats.spells import Spells
from tests.studies.support import BY_SEX, DECADE, factor, own_card, person, poisson, register

PLACE = factor("location", {"major_city": 0, "regional": 0, "remote": 0})
TRAINING = factor("training", {"domestic": 0, "international": 0})
WOMEN, MEN = poisson(300, 0.1), poisson(300, 0.1 * math.e, sex="male")


def designed(people, *factors):
    cohort = whole(register(people), Scope.of(own_card(*factors)), DECADE)
    return design(factors, cohort)


def fitted(found, scale=3):
    rows = found.cohort
    spells = Spells(rows.subject, rows.start, rows.stop, rows.event)
    return found.pointed(fit_cox(spells, rows.pattern_of, found.dummies).coefficients, scale)


def points(factors):
    return {level.label: level.points for each in factors for level in each.levels}


def test_a_level_that_training_lacks_is_a_range_and_still_scores():
    found = designed(WOMEN + MEN, BY_SEX)
    card = drafted(own_card(), fitted(found), found.cohort)
    others = whole(register(poisson(5, 0.1, sex="other")), Scope.of(card), DECADE)

    assert points(card.factors) == {"female": 0, "male": 3, "other": (0, 3)}
    assert not found.by_row(others).any()
    assert not others.scores(card).any()


def test_a_few_people_at_a_level_cannot_be_told_from_nobody():
    nobody = designed(WOMEN + MEN, BY_SEX)
    few = designed(WOMEN + MEN + poisson(3, 0.3, sex="other") + poisson(2, 0.3, sex=""), BY_SEX)

    assert (few.names, few.notes) == (nobody.names, nobody.notes)
    assert few.notes == ("Sex: too few people to measure are at “other”.",)
    assert fitted(few) == fitted(nobody)


def test_blanks_are_a_level_of_their_own_in_the_fit_and_on_the_card():
    found = designed(WOMEN + MEN + poisson(200, 0.1 * math.e**2, sex=""), BY_SEX)
    card = drafted(own_card(), fitted(found), found.cohort)

    assert points(card.factors)["Not recorded"] == 6
    scored = [receipt(card, {"sex": sex}) for sex in ("female", "male", None)]
    assert [(each.score, each.score_max) for each in scored] == [(0, 0), (3, 3), (6, 6)]


def test_only_a_doctor_has_a_blank_specialty():
    card = published("prone-hp")
    [profession] = [each for each in card.factors if each.name == "Profession"]
    nurses = poisson(300, 0.1, profession="midwife", specialty="")
    people = nurses + MEN + poisson(200, 0.1 * math.e**2, specialty="")

    found = design([profession], whole(register(people), Scope.of(card), DECADE))

    given = points(factors := fitted(found))
    assert (given["Midwife"], given["Specialty not recorded"]) == (0, 6)
    assert not problems(card.but(factors=factors, thresholds=[]))


def test_a_level_with_no_events_is_named_and_joins_the_lowest():
    people = WOMEN + poisson(300, 0.3, location="regional") + poisson(60, 0, location="remote")

    found = designed(people, PLACE)

    assert "Location: “remote” has no events" in found.notes[0]
    assert points(fitted(found, scale=1)) == {"major_city": 0, "regional": 1, "remote": 0}


def test_a_factor_that_separates_is_refused_by_name():
    with pytest.raises(Refused, match=r"Sex: “male” has no events.*separates"):
        designed(WOMEN + poisson(100, 0, sex="male"), BY_SEX)


def test_a_level_with_far_fewer_events_than_chance_gives_keeps_its_own_effect():
    men = poisson(100, 0, sex="male") + [person("2020-03-03", sex="male")] * 3

    given = points(fitted(designed(WOMEN + men, BY_SEX), scale=1))

    assert (given["female"], given["male"]) == (round(math.log(0.1 / (3 / 1030))), 0)


def test_a_level_that_only_follows_the_date_is_named_and_left_out_of_a_cox_fit():
    years = ladder("Years", "years_registered", [20], [0, 1])  # all registered on one day
    found = designed(WOMEN + MEN, BY_SEX, years)
    rows = found.cohort
    spells = Spells(rows.subject, rows.start, rows.stop, rows.event)

    kept, fit = found.fitted(lambda each: fit_cox(spells, rows.pattern_of, each.dummies))

    assert (kept.names, fit.coefficients.round().tolist()) == (["Sex: male"], [1])
    assert "“Years: 20 or more” is collinear with the date" in kept.notes[-1]


def test_collinear_factors_are_named_and_counted_once():
    abroad = [each | {"training": "international"} for each in MEN]

    found = designed(WOMEN + abroad, BY_SEX, TRAINING)

    assert "“Training: international” is collinear with “Sex: male”" in found.notes[-1]
    assert [each.name for each in fitted(found)] == ["Sex"]


def test_a_thin_count_takes_its_neighbours_points():
    count = published("prone-pharm").factors[3]
    found = designed(poisson(400, 0.06), count)

    given = points(found.pointed(np.arange(1.0, len(found.terms) + 1), 1))

    assert list(given.values()) == [0, 1, 2, 2, 2, 2]


def test_failures_and_absurd_effects_name_the_level():
    found = designed(WOMEN + MEN, BY_SEX)

    with pytest.raises(Refused, match="Sex: male has no finite"), found.explained():
        raise Separation(0)
    for coefficient in (19.0, math.nan):
        with pytest.raises(Refused, match="Sex: male is too large"):
            found.pointed([coefficient], 3)


def test_too_few_events_are_refused():
    with pytest.raises(Refused, match=r"too few events.*at least 50"):
        designed(poisson(30, 0.1), BY_SEX)


def test_a_tiny_effect_does_not_make_a_card_of_thousands():
    found = designed(WOMEN + MEN + poisson(100, 0.1, location="remote"), BY_SEX, PLACE)

    assert found.smallest_as_one([1.0, 0.25]) == 4
    assert (
        max(
            level.high
            for f in found.pointed([1, 1e-4], found.smallest_as_one([1, 1e-4]))
            for level in f.levels
        )
        == 100
    )


def test_a_new_card_keeps_the_size_of_each_tier_and_has_local_risks():
    template = own_card(thresholds=[{"tier": "letter", "at_least": 2}])
    found = designed(WOMEN + MEN, BY_SEX)

    card = drafted(template, fitted(found, scale=10), found.cohort)

    [threshold], (low, high) = card.thresholds, card.risk_bands
    assert threshold.at_least == card.maximum >= 9
    assert low.local
    assert low.interval[0] < 100 * (1 - math.exp(-0.2)) < low.interval[1]
    assert high.interval[0] < 100 * (1 - math.exp(-0.2 * math.e)) < high.interval[1]


def test_a_cutoff_never_flags_everyone():
    scores = np.repeat([0, 4, 9], [70, 20, 10])

    assert [cutoff_flagging(scores, share) for share in (1, 0.3, 0.12, 0)] == [4, 4, 9, 9]

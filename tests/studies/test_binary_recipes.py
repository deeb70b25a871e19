"""PRONE's, PCA's and the fair derivation, on records whose truth is known."""

import json
import math
from datetime import date, timedelta
from itertools import pairwise

import numpy as np
import pytest

from core.errors import Refused
from core.progress import unwatched
from governance.vetting import attributed
from practitioners.vocabulary import PROFESSIONS
from scoring import cards
from scoring.engine.card import Kind
from scoring.engine.checks import problems
from scoring.engine.leading import leading_card
from studies.findings import Findings
from studies.plan import Plan
from studies.recipes import fair, pca, prone
from studies.stats import newton
from tests.helpers import REFERENCE_DATA, needs_reference_data
from tests.studies.binary_records import (
    FIRST,
    LAST,
    doctor,
    histories,
    register,
    register_of,
    stays,
)

LEADERS = {p: cards.published(leading_card(Kind.PRACTITIONER, p, [])) for p in PROFESSIONS}
TEST_FROM = date(2019, 1, 1)
GAP = "Gap between the latest two complaints"
SPECIALTY = {"anaesthesia": 0, "general_practice": 0.5, "psychiatry": 0.7, "plastic_surgery": 1.4}
PRONE_TRUTH = {
    ("Complaint number", "2nd"): 0.4,
    ("Complaint number", "3rd"): 0.8,
    ("Complaint number", "4th"): 1.2,
    (GAP, "Under 6 months"): 0.6,
    (GAP, "6 months to under 1 year"): 0.2,
    ("Sex", "Male"): 0.4,
    ("Specialty", "General practice"): 0.5,
    ("Specialty", "Psychiatry"): 0.7,
    ("Specialty", "Plastic surgery"): 1.4,
}
PCA_TRUTH = {
    ("Age", "Under 60"): 0.9,
    ("Admission", "Elective"): 0.7,
    ("Nursing hours", "Above the 75th percentile"): 1.2,
    ("Malnutrition", "Diagnosed"): 0.8,
    ("Heart failure", "Diagnosed"): 1.0,
    ("Nervous system drug", "Taken at admission"): 0.7,
}


def like_prone(now):
    gap = 99 if now["gap"] is None else now["gap"]
    history = 0.4 * min(now["count"] - 1, 3) + (0.6 if gap < 6 else 0.2 if gap < 12 else 0)
    return -1.7 + history + 0.4 * (now["sex"] == "male") + SPECIALTY.get(now["specialty"], 0)


def unlike_prone(now):
    newcomer = now["registered"] and now["day"].year - now["registered"] < 13
    history = 0.3 * min(now["count"], 4)
    return -1.8 + history + 1.2 * bool(newcomer) + (now["specialty"] == "anaesthesia")


def complexity(each):
    has = [
        each["age"] < 60,
        each["admission_type"] == "elective",
        each["nursing_hours"] > 0.75,
        "E43" in each["diagnoses"],
        "I50" in each["diagnoses"],
        "N" in each["admission_drugs"],
    ]
    return -2.1 + np.dot(has, list(PCA_TRUTH.values()))


def noise(_):
    return -0.7


def run(recipe, records, leading="prone", **options):
    plan = records.settle(Plan(bootstraps=100, **options))
    more = {"leaders": LEADERS} if recipe is fair else {}
    found = recipe.derive(
        records, plan, cards.published("pca" if recipe is pca else leading), unwatched, **more
    )
    assert Findings.model_validate_json(found.model_dump_json()).results == found.results
    assert found.card is None or (attributed(found.card), problems(found.card)) == (found.card, [])
    return found


def fitted(found):
    return {(each["factor"], each["level"]): each for each in found.results["coefficients"]}


def covered(found, truth):
    ends = [(fitted(found)[key]["interval"], value) for key, value in truth.items()]
    return [low < value < high for (low, high), value in ends]


def points(found, factor):
    (own,) = (each for each in found.card.factors if each.name == factor)
    return {level.label: level.points for level in own.levels}


def table(found, title):
    (own,) = (each for each in found.tables if each.title.startswith(title))
    return {row[0]: row[1:] for row in own.rows}


def said(found):
    return " ".join([*found.left_out, *(text for each in found.sections for text in each.text)])


def with_a_few(rng, share=0.02, **traits):
    return doctor(rng) | (traits if rng.random() < share else {})


def assert_is_fair(found):
    assert not found.card.facts & {"sex", "age", "training"}
    assert len(found.card.factors) <= 8
    assert len(found.results["factors"]) <= 8
    for factor in found.card.factors:
        own = [level.points for level in factor.levels]
        assert 0 <= min(own) <= max(own) <= 15
        if factor.name.startswith("Complaints"):
            assert all(fewer < more for fewer, more in pairwise(own))


class TestProne:
    @pytest.fixture(scope="class")
    @staticmethod
    def found():
        return run(prone, register(like_prone, 3000))

    def test_it_recovers_the_coefficients(self, found):
        assert sum(covered(found, PRONE_TRUTH)) >= len(PRONE_TRUTH) - 1

    def test_points_are_the_coefficients_times_the_papers_scale(self, found):
        plastic = fitted(found)["Specialty", "Plastic surgery"]["coefficient"]
        assert points(found, "Specialty")["Plastic surgery"] == round(3.7 * plastic)
        assert points(found, GAP)["First complaint"] == points(found, GAP)["1 year or more"] == 0

    def test_each_model_has_its_own_predictors(self, found):
        ratios = table(found, "Odds ratios for another")
        filled = {
            level: [cell is not None for cell in ratios[level]]
            for level in ["Complaint number: 2nd", "Sex: Male", "Primary issue: Clinical care"]
        }
        assert list(filled.values()) == [[1, 1, 1], [1, 1, 0], [1, 0, 0]]
        assert table(found, "Tests between")["Model 2 against Model 3"][1] == "under 0.001"
        assert table(found, "Odds ratios after a clinical")["Sex: Male"] != ratios["Sex: Male"]

    def test_a_specialty_that_training_lacks_is_a_range(self, found):
        assert points(found, "Specialty")["Dermatology"][0] == 0
        assert any("“Dermatology”" in each for each in found.left_out)

    def test_a_level_with_no_events_is_named_and_gets_ordinary_points(self):
        records = register(
            lambda now: -30 if now["specialty"] == "radiology" else like_prone(now),
            person=lambda rng: with_a_few(rng, specialty="radiology"),
        )
        found = run(prone, records)
        assert "Specialty: “Radiology” has no events" in said(found)
        assert points(found, "Specialty")["Radiology"] == 0
        assert found.card.maximum < 25

    def test_separation_is_refused_by_name(self):
        records = register(lambda now: 0 if now["sex"] == "male" else -30, 600)
        with pytest.raises(Refused, match="Sex: “Female” has no events"):
            run(prone, records)

    @pytest.mark.slow
    def test_collinear_factors_are_named(self):
        def segregated(rng):
            own = doctor(rng)
            return own | {"sex": "male" if own["specialty"] == "psychiatry" else "female"}

        found = run(prone, register(like_prone, 800, person=segregated))
        assert "“Specialty: Psychiatry” is collinear with “Sex: Male”" in said(found)

    def test_no_convergence_is_refused_by_name(self, monkeypatch):
        monkeypatch.setattr(newton, "MOST_STEPS", 1)
        with pytest.raises(Refused, match=r"did not converge: the estimate for \w.+: \w"):
            run(prone, register(like_prone, 600))

    @pytest.mark.slow
    def test_too_few_clinical_complaints_lose_only_that_check(self):
        people = histories(like_prone, 600, seed=0)
        found = run(prone, register_of((p, [(d, "honesty") for d, _ in c]) for p, c in people))
        assert "clinical complaints alone was left out. There are too few" in said(found)
        assert found.card


class TestPca:
    @pytest.fixture(scope="class")
    @staticmethod
    def found():
        def recorded(each, rng):
            blanks = [name for name in ["age", "diagnoses"] if rng.random() < 0.05]
            twin = {"laboratory_cost": each["nursing_hours"] + rng.normal(0, 0.06) + 1}
            return each | twin | dict.fromkeys(blanks)

        return run(pca, stays(complexity, 1800, recorded=recorded))

    def test_it_recovers_the_coefficients_despite_blanks(self, found):
        assert sum(covered(found, PCA_TRUTH)) >= len(PCA_TRUTH) - 1

    def test_it_screens_and_selects(self, found):
        dropped = found.results["dropped"]
        assert dropped["Leucocytes of 20 G/L or more"].startswith("Missing in over 25%")
        assert dropped["Laboratory cost"].startswith("Correlated with Nursing hours")
        assert sum(why.startswith("Dropped in selection") for why in dropped.values()) >= 3
        assert table(found, "Candidates")["Nursing hours"][1:] == ("Kept", 100)

    def test_the_card_holds_its_cut_offs_and_flags_about_three_in_ten(self, found):
        assert found.card.cutoffs["nursing_hours"] == pytest.approx(0.75, abs=0.04)
        assert table(found, "Flagging about")["The new card, training"][1] == pytest.approx(
            30, abs=6
        )

    def test_it_is_set_beside_others_and_tested_over_time(self, found):
        assert {*found.results["comparators"]} == {"Charlson", "PCCL", "PCA, with no cut-offs"}
        assert (
            found.results["leading"]["gain"]
            < found.results["comparators"]["PCA, with no cut-offs"]["gain"]
        )
        assert "PCCL, test" in table(found, "Flagging about")
        assert "c on the later stays was 0." in said(found)
        assert found.results["corrected_c"] < float(table(found, "The model's perf")["c"][0])

    @pytest.mark.slow
    def test_it_works_with_no_pccl_and_says_what_a_card_cannot_score(self):
        records = stays(
            lambda each: complexity(each) - 1.5 * ("R55" in each["diagnoses"]) + 0.5,
            700,
            recorded=lambda each, rng: each | {"pccl": None},
        )
        found = run(pca, records, test_from=date(2023, 10, 1))
        assert "Too few stays have a PCCL" in said(found)
        assert "Syncope stayed in the model, but has no points" in said(found)

    def test_a_code_that_gives_the_judgement_away_is_refused_by_name(self):
        records = stays(lambda each: 30 if "I50" in each["diagnoses"] else -1.5, 600)
        with pytest.raises(Refused, match="Heart failure: “Diagnosed” has only events"):
            run(pca, records)


class TestFair:
    @pytest.fixture(scope="class")
    @staticmethod
    def records():
        return register(unlike_prone, 2000)

    @pytest.fixture(scope="class")
    @staticmethod
    def found(records):
        return run(fair, records)

    def test_it_beats_a_card_that_does_not_suit_the_agency(self, found):
        assert_is_fair(found)
        assert found.results["recommended"]

    def test_its_points_stand_for_the_true_effects(self, found):
        unit = found.results["log_odds_of_a_point"]
        specialty, years = (
            points(found, "Specialty"),
            list(points(found, "Years registered").values()),
        )
        assert unit * (specialty["Anaesthesia"] - specialty["Psychiatry"]) == pytest.approx(
            1, abs=0.35
        )
        assert unit * (years[0] - years[-1]) == pytest.approx(1.2, abs=0.35)

    @pytest.mark.slow
    def test_years_registered_can_be_left_out_and_its_worth_is_told(self, records, found):
        without = run(fair, records, years_registered=False)
        gain = found.results["c_statistic"] - without.results["c_statistic"]
        assert "years_registered" in found.card.facts - without.card.facts
        assert gain > 0.02
        for each in (found, without):
            assert f"changes c on the test rows by {gain:+.3f}" in said(each)

    @pytest.mark.slow
    def test_sex_age_and_training_cannot_change_the_points(self, found):
        same = {"sex": "male", "training": "domestic", "born": 1970}
        people = ((own | same, cases) for own, cases in histories(unlike_prone, 2000, seed=0))
        assert run(fair, register_of(people)).card.factors == found.card.factors

    @pytest.mark.slow
    def test_more_complaints_never_score_less_even_where_they_predict_less(self):
        found = run(fair, register(lambda now: unlike_prone(now) + 2 - 0.9 * now["count"], 800))
        assert_is_fair(found)

    def test_a_sparse_agency_leans_on_the_papers_and_is_told_to_keep_its_card(self):
        found = run(fair, register(lambda now: like_prone(now) - 0.9, 600))
        specialty = points(found, "Specialty")
        assert_is_fair(found)
        assert specialty["Dermatology"] > specialty["Radiology"]  # neither is in the records
        assert not found.results["recommended"]

    @pytest.mark.slow
    def test_one_risk_is_never_stated_for_every_score(self, monkeypatch):
        records, bands = register(like_prone, 500), set()
        for enough in [20, 40, 60]:
            monkeypatch.setattr("studies.evaluation.bands.ENOUGH_FOR_A_RISK", enough)
            bands.add(len(run(fair, records).card.risk_bands))
        assert 1 not in bands
        assert min(bands) == 0 < max(bands)

    @pytest.mark.slow
    def test_professions_get_points_and_each_leader_is_compared(self):
        def person(rng):
            name = ["doctor", "pharmacist", "midwife"][rng.integers(3)]
            own = with_a_few(rng, 0.1, registered=None)
            return own if name == "doctor" else own | {"profession": name, "specialty": ""}

        records = register(
            lambda now: unlike_prone(now) + (now["profession"] == "midwife"), 2000, 0, person
        )
        found, alone = (
            run(fair, records),
            run(fair, records, "prone-pharm", profession="pharmacist"),
        )
        assert_is_fair(found)
        assert (
            points(found, "Profession")["Midwife"] > points(found, "Profession")["Pharmacist"] + 3
        )
        assert "Not recorded" in points(found, "Years registered")
        assert found.results["comparators"]["PRONE-Pharm, where it leads"]["gain"] > 0
        assert (alone.card.slug, alone.card.professions) == ("fair-pharmacist", ("pharmacist",))

    @pytest.mark.slow
    def test_a_level_with_no_events_is_named_and_keeps_the_points_small(self):
        records = register(
            lambda now: -30 if now["specialty"] == "radiology" else unlike_prone(now),
            800,
            person=lambda rng: with_a_few(rng, 0.1, specialty="radiology"),
        )
        found = run(fair, records)
        assert_is_fair(found)
        assert "Specialty: “Radiology” has no events" in said(found)


@pytest.mark.parametrize("recipe", [prone, fair, pca])
def test_too_few_events_are_refused(recipe):
    with pytest.raises(Refused, match="too few events"):
        run(recipe, stays(noise, 60) if recipe is pca else register(noise, 60))


@pytest.mark.parametrize("recipe", [pytest.param(prone, marks=pytest.mark.slow), fair])
def test_nothing_after_the_test_starts_reaches_the_card(recipe):
    people = list(histories(unlike_prone, 1000, seed=1))
    later = [
        (own, [case for case in cases if case[0] < TEST_FROM])
        if n % 2
        else (own, [*cases, (TEST_FROM + timedelta(days=n % 400), "honesty")])
        for n, (own, cases) in enumerate(people)
    ]
    dates = {"start": FIRST, "end": LAST, "test_from": TEST_FROM}
    one, other = (run(recipe, register_of(each), **dates) for each in (people, later))
    assert one.card == other.card
    assert one.results["c_statistic"] != other.results["c_statistic"]


@pytest.mark.slow
def test_no_later_stay_reaches_the_pca_card():
    def altered(each, rng):
        late = {"judged_complex": not each["judged_complex"], "nursing_hours": 9.0, "age": None}
        return each | (late if each["discharged"] >= "2023-09-01" else {})

    one, other = (
        run(pca, records, test_from=date(2023, 9, 1))
        for records in (stays(complexity, 600), stays(complexity, 600, recorded=altered))
    )
    assert one.card == other.card
    assert one.results["c_statistic"] > 0.5 > other.results["c_statistic"]


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 8))]
)
@pytest.mark.parametrize("recipe", [prone, fair, pca])
def test_nothing_is_recommended_on_noise(recipe, seed):
    records = stays(noise, 600, seed) if recipe is pca else register(noise, 800, seed)
    found = run(recipe, records)
    assert found.results["recommended"] is False
    assert found.verdict[0].startswith("Keep")


@pytest.mark.slow
@pytest.mark.parametrize("recipe", [prone, pca])
def test_intervals_cover_the_truth_about_as_often_as_they_say(recipe):
    def hits(seed):
        if recipe is pca:
            return covered(run(pca, stays(complexity, 2000, seed)), PCA_TRUTH)
        return covered(run(prone, register(like_prone, 3000, seed)), PRONE_TRUTH)

    found = [hit for seed in range(1, 13) for hit in hits(seed)]
    assert np.mean(found) > 0.95 - 3 * math.sqrt(0.95 * 0.05 / len(found))


@needs_reference_data
@pytest.mark.slow
@pytest.mark.usefixtures("agency")
def test_the_fair_card_on_chicago(forewarn):
    for kind in ["practitioners", "complaints"]:
        assert forewarn("ingest", kind, REFERENCE_DATA / "chicago" / f"{kind}.csv.gz").ok
    dates = ["--from=2012-01-01", "--to=2026-12-31", "--test-from=2022-01-01"]

    results = json.loads(forewarn("derive", "fair", *dates, "--bootstraps=100", "--json").out)

    assert results["c_statistic"] >= 0.730
    assert results["recommended"]
    assert len(results["factors"]) <= 8
    assert not {"sex", "age", "training"} & {*results["factors"]}

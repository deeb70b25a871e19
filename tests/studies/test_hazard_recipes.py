"""PRONE-HP's and PRONE-Pharm's derivations, on registers with known hazard ratios."""

from datetime import date
from functools import cache

import numpy as np
import pytest

from core.errors import Refused
from core.progress import unwatched
from governance.vetting import vet
from scoring.cards import published
from scoring.engine.card import Origin, Provenance
from studies.findings import Findings
from studies.recipes import prone_hp, prone_pharm
from studies.stats import newton
from tests.studies.hazards import FIRST, PLAN, complaints, people, register

pytestmark = [pytest.mark.slow, pytest.mark.django_db]

HP_ISSUE, PHARM_ISSUE = "A primary issue in the last year", "An issue in the last two years"
PROFESSIONS = {"medical_radiation": 0, "podiatrist": 0.5, "dentist": 1.2}
COUNTS = np.array([0, 0.4, 0.6, 0.8])
either_recipe = pytest.mark.parametrize("recipe", [prone_hp, prone_pharm], ids=["hp", "pharm"])


def derive(recipe, records, **options):
    plan = PLAN.model_copy(update=options)
    findings = recipe.derive(records, plan, published(recipe.SLUG), unwatched)
    assert Findings.model_validate_json(findings.model_dump_json()).card == findings.card
    if findings.card:
        assert vet(findings.card, None) == findings.card
    return findings


def points(card):
    return {f"{f.name}: {c.label}": c.points for f in card.factors for c in f.levels}


def table(findings, title):
    (found,) = [each for each in findings.tables if each.title == title]
    return {label: cells for label, *cells in found.rows}


def misses(findings, truth):
    """By how many standard errors each coefficient misses its true value, which is 0 if unsaid."""
    found = {f"{c['factor']}: {c['level']}": c for c in findings.results["coefficients"]}
    assert truth.keys() <= found.keys()
    return np.array([(c["coefficient"] - truth.get(n, 0)) / c["error"] for n, c in found.items()])


def assert_covered(errors):
    """About 95% of the intervals hold the truth, and they are no wider than they need be."""
    assert (np.abs(errors) < 1.96).mean() >= 0.88
    assert np.abs(errors).max() < 3.5
    assert 0.7 < np.sqrt(np.mean(errors**2)) < 1.3


@cache
def hp_agency(seed):
    who = people(5000, seed, list(PROFESSIONS))
    who["hours"][who["sex"] == "male"] *= 1.5  # which must not be put down to their sex
    fixed = 0.3 * (who["sex"] == "male") + [PROFESSIONS[name] for name in who["profession"]]

    def effect(age, count, recent):
        return fixed + 0.3 * (age >= 46) + COUNTS[count.clip(max=3)] + 0.6 * recent["honesty"]

    return who, complaints(who, seed, rate=0.035, effect=effect, shape=1.2, by_hours=True)


@cache
def pharm_agency(seed):
    who = people(5000, seed, ["pharmacist"])
    fixed = 0.5 * (who["training"] == "international")

    def effect(age, count, recent):
        return fixed + 0.4 * (age < 40) + COUNTS[count.clip(max=3)] + 0.7 * recent["procedures"]

    return who, complaints(who, seed, rate=0.07, effect=effect, window_years=2)


@cache
def noise(seed, size=1500, rate=0.1):
    who = people(size, seed, ["pharmacist"])
    who["hours"][:] = np.nan
    return who, complaints(who, seed, rate=rate, effect=lambda *facts: 0)


def copied(agency):
    who, lodged = agency
    return {name: column.copy() for name, column in who.items()}, list(lodged)


def test_prone_hp_recovers_known_coefficients():
    truth = {
        "Sex: Male": 0.3,
        **{f"Age: {band}": 0.3 for band in ["46 to 55", "56 to 65", "66 or over"]},
        "Profession: Podiatrist": 0.5,
        "Profession: Dentist": 1.2,
        "Complaints: 1": 0.4,
        "Complaints: 2": 0.6,
        **{f"Complaints: {count}": 0.8 for count in [3, 4, 5, 6, "7 or more"]},
        f"Honesty: {HP_ISSUE}": 0.6,
    }
    studies = [derive(prone_hp, register(*hp_agency(seed))) for seed in range(3)]

    shapes = [(each.results["shape"] - 1.2) / each.results["shape_error"] for each in studies]
    assert_covered(np.concatenate([shapes, *(misses(each, truth) for each in studies)]))


def test_prone_hps_points_are_six_times_the_log_hazard_ratio():
    findings = derive(prone_hp, register(*hp_agency(0)))

    fitted = {
        f"{c['factor']}: {c['level']}": c["coefficient"] for c in findings.results["coefficients"]
    }
    rows = {
        "Sex: Male": "Sex: Male",
        "Profession: Podiatrist": "Podiatrist",
        "Complaints: 2": "Earlier complaints: 2",
        f"Honesty: {HP_ISSUE}": "Issue: Honesty",
    }
    for cell, row in rows.items():
        assert points(findings.card)[cell] == round(6 * fitted[cell]) > 0
        ratio, *_, given, _ = table(findings, "Hazard ratios and points")[row]
        assert (ratio, given) == (f"{np.exp(fitted[cell]):.2f}", str(round(6 * fitted[cell])))
    assert findings.card.origin is Origin.ADAPTED
    assert findings.card.has_local_risks
    assert findings.results["recommended"]


def test_prone_hp_leaves_out_each_first_year_and_counts_the_rest():
    who, lodged = hp_agency(0)
    joined, left = (
        np.maximum(who["joined"], FIRST),
        np.minimum(who["left"], np.datetime64(PLAN.end)),
    )
    entry = joined + 365 + 1  # a leap day can fall in the year, so the two counts differ a little
    later = sum(np.datetime64(day) > entry[person] for person, day, _ in lodged)

    samples = table(derive(prone_hp, register(who, lodged)), "The two samples")

    _, years, events, _ = zip(*samples.values(), strict=True)
    assert sum(events) == pytest.approx(later, abs=3)
    assert sum(years) == pytest.approx((left - entry).astype(int).clip(0).sum() / 365.25, rel=0.001)
    assert samples["Training"][0] / samples["Test"][0] == pytest.approx(7 / 3, rel=0.01)


def test_hours_that_do_not_bear_on_complaints_are_pointed_out():
    def said(agency):
        sections = derive(prone_hp, register(*agency)).sections
        return " ".join(text for section in sections for text in section.text)

    assert "Check the hours" in said(pharm_agency(0))
    assert "Check the hours" not in said(hp_agency(0))


def tiers(findings):
    return {each.professions[0]: each.at_least for each in findings.card.thresholds}


def test_a_profession_whose_flags_predict_gets_a_tier_at_its_90th_percentile():
    findings = derive(prone_hp, register(*hp_agency(0)))

    assert tiers(findings) == findings.results["percentiles"]
    assert tiers(findings).keys() == PROFESSIONS.keys()
    accuracy = table(findings, "Accuracy at each profession's 90th percentile")
    assert accuracy["Dentist"][2] < 20  # whose scores have the fewest ties
    for _, _, flagged, *measures, _ in accuracy.values():
        assert flagged > 8
        assert all(measures)


def test_another_gets_a_tier_only_if_it_has_one_today_or_is_asked_for():
    who, lodged = copied(noise(0, rate=0.05))
    who["profession"][::2] = "dentist"
    records = register(who, lodged)

    usual, asked = derive(prone_hp, records), derive(prone_hp, records, all_professions=True)

    rows = table(usual, "Which professions have a tier").values()
    assert max(predictive_value for _, predictive_value, _ in rows) < 30
    assert tiers(usual).keys() == {"dentist"}
    assert tiers(asked).keys() == {"dentist", "pharmacist"}


def test_prone_pharm_recovers_known_coefficients_and_drops_the_rest():
    truth = {
        "Training: International": 0.5,
        **{f"Age: {band}": 0.4 for band in ["29 or under", "30 to 34", "35 to 39"]},
        "Complaints: 1": 0.4,
        "Complaints: 2": 0.6,
        **{f"Complaints: {count}": 0.8 for count in [3, 4, "5 or more"]},
        f"Procedures: {PHARM_ISSUE}": 0.7,
    }
    studies = [derive(prone_pharm, register(*pharm_agency(seed))) for seed in range(3)]

    assert_covered(np.concatenate([misses(each, truth) for each in studies]))
    for findings in studies:
        tried = table(findings, "Factors tried")
        kept = {name for name, (_, verdict) in tried.items() if verdict == "Yes"}
        assert {"Training", "Age", "Complaints", "Procedures"} <= kept
        assert {factor.name for factor in findings.card.factors} <= kept < tried.keys()
        assert findings.results["recommended"]


def test_prone_pharms_two_tiers_take_in_the_papers_shares():
    findings = derive(prone_pharm, register(*pharm_agency(0)))

    letter, referral = findings.card.thresholds
    flagged = {
        label: cells[0] for label, cells in table(findings, "Accuracy at each cut-off").items()
    }
    assert (letter.tier, referral.tier) == ("letter", "referral")
    assert flagged[f"{letter.at_least} or more"] == pytest.approx(13, abs=5)
    assert flagged[f"{referral.at_least} or more"] == pytest.approx(1.6, abs=0.8)


@either_recipe
@pytest.mark.parametrize("bounded_only", [False, True])
def test_nothing_is_recommended_on_noise(recipe, bounded_only):
    for seed in range(5):
        findings = derive(recipe, register(*noise(seed)), bounded_only=bounded_only)
        assert findings.results["recommended"] is False
        assert findings.verdict[0].startswith("Keep PRONE-")


@either_recipe
@pytest.mark.parametrize("bounded_only", [False, True])
def test_no_later_outcome_reaches_the_card(recipe, bounded_only):
    who, lodged = pharm_agency(0)
    moved = [(p if day < "2019-01-01" else (p + 1) % 5000, day, i) for p, day, i in lodged]
    options = {"test_from": date(2019, 1, 1), "bounded_only": bounded_only}

    real, other = (derive(recipe, register(who, each), **options) for each in (lodged, moved))

    assert real.card == other.card
    fitted = [[c["coefficient"] for c in each.results["coefficients"]] for each in (real, other)]
    assert fitted[0] == pytest.approx(fitted[1], abs=1e-9)
    assert real.results["c_statistic"] > other.results["c_statistic"] + 0.05


@cache
def agency_that_follows_prone_pharm():
    """With 30 to 34 far under its bounds of 5 to 6, and a second complaint at 20 of 15 to 27."""
    who = people(12_000, 1, ["pharmacist"])
    fixed = 8 * (who["sex"] == "male") + 7 * (who["training"] == "international")
    by_age = np.repeat([3, -6, 5, 6, 4, 0], [30, 5, 10, 15, 5, 20])
    by_count = np.array([0, 15, 20, 27, 30, 34])
    by_issue = {"treatment": 3, "honesty": 5, "procedures": 8, "fees_servicing": 8}

    def effect(age, count, recent):
        issues = sum(by_issue[issue] * mask for issue, mask in recent.items())
        return (fixed + by_age[age] + by_count[count.clip(max=5)] + issues) / 14.9

    return register(who, complaints(who, 1, rate=0.017, effect=effect, window_years=2))


def test_bounded_cells_are_fitted_with_the_known_ones_held():
    findings, paper = (
        derive(prone_pharm, agency_that_follows_prone_pharm(), bounded_only=True),
        published("prone-pharm"),
    )

    truth = {"Age: 30 to 34": -6, "Age: 35 to 39": 5, "Age: 40 to 44": 5, "Age: 45 to 49": 6}
    truth |= {"Complaints: 1": 15, "Complaints: 2": 20, "Complaints: 4": 30}
    assert np.abs(misses(findings, {cell: n / 14.9 for cell, n in truth.items()})).max() < 2.5
    after, cells = points(findings.card), table(findings, "Bounded cells")
    assert {cell for cell, was in points(paper).items() if after[cell] != was} == truth.keys()
    assert all(points(paper)[cell][0] <= after[cell] <= points(paper)[cell][1] for cell in truth)
    assert after["Complaints: 2"] == pytest.approx(20, abs=2)
    assert after["Age: 30 to 34"] == 5
    assert [cell for cell, (*_, agrees, _) in cells.items() if agrees == "No"] == ["Age: 30 to 34"]
    local = [c for f in findings.card.factors for c in f.levels if c.provenance is Provenance.LOCAL]
    assert len(local) == len(truth)
    assert [each.at_least for each in findings.card.thresholds] == [25, 45]


def test_a_cell_with_no_records_or_nothing_known_to_stand_on_keeps_its_bounds():
    who, lodged = copied(hp_agency(0))
    who["profession"][:] = np.where(who["profession"] == "dentist", "optometrist", "podiatrist")

    findings = derive(prone_hp, register(who, lodged), bounded_only=True)

    after = points(findings.card)
    assert after["Sex: Male"] in {2, 3}
    assert after["Sex: Other"] == (0, after["Sex: Male"])
    for cell in ["Podiatrist", "Optometrist", "Osteopath"]:
        assert after[f"Profession: {cell}"] == (0, 15)
        assert f"“Profession: {cell}”" in " ".join(findings.left_out)
    assert findings.card.thresholds[0] == published("prone-hp").thresholds[0]


def test_collinear_bounded_cells_keep_their_bounds():
    who, lodged = copied(hp_agency(0))
    who["location"][:] = np.where(who["sex"] == "male", "regional", "major_city")

    after = points(derive(prone_hp, register(who, lodged), bounded_only=True).card)

    assert (after["Sex: Male"], after["Location: Regional"]) == ((2, 3), (0, 1))
    assert isinstance(after["Profession: Podiatrist"], int)


@either_recipe
@pytest.mark.parametrize("bounded_only", [False, True])
def test_too_few_events_are_refused(recipe, bounded_only):
    with pytest.raises(Refused, match="too few events"):
        derive(recipe, register(*noise(0, size=100, rate=0.05)), bounded_only=bounded_only)


@either_recipe
def test_a_test_period_of_no_days_is_refused(recipe):
    with pytest.raises(Refused, match="Of the test rows"):
        derive(recipe, register(*pharm_agency(0)), test_from=PLAN.end)


def test_an_agency_with_no_pharmacists_is_refused():
    with pytest.raises(Refused, match="too few events"):
        derive(prone_pharm, register(*hp_agency(0)))


@either_recipe
def test_a_factor_that_separates_is_named(recipe):
    who, lodged = pharm_agency(0)
    with pytest.raises(Refused, match="Sex: “Female” has no events"):
        derive(recipe, register(who, [case for case in lodged if who["sex"][case[0]] == "male"]))


@either_recipe
@pytest.mark.parametrize("bounded_only", [False, True])
def test_a_fit_that_does_not_converge_names_a_level(recipe, bounded_only, monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    with pytest.raises(Refused, match=r"did not converge: the estimate for [\w ]+: \w"):
        derive(recipe, register(*pharm_agency(0)), bounded_only=bounded_only)


@either_recipe
def test_a_level_with_no_events_and_a_collinear_one_are_named_and_get_no_absurd_points(recipe):
    who, lodged = copied(pharm_agency(0))
    spared = np.setdiff1d(np.arange(5000), [person for person, *_ in lodged])[:60]
    who["birth_year"][who["birth_year"] < 1956] = 1956
    who["birth_year"][spared], who["hours"][:] = 1946, np.nan
    for name in ["sex", "location", "training"]:
        who[name][:400] = ""

    findings = derive(recipe, register(who, lodged))

    said = " ".join(findings.left_out)
    assert "or over” has no events" in said
    assert ": Not recorded” is collinear with “Sex: Not recorded”" in said
    assert max(abs(each["coefficient"]) for each in findings.results["coefficients"]) < 3


@either_recipe
@pytest.mark.parametrize("bounded_only", [False, True])
def test_awkward_days_hours_and_a_level_that_training_lacks_all_work(recipe, bounded_only):
    who, lodged = copied(pharm_agency(0))
    who["hours"][:30], who["hours"][30:40], who["hours"][40:50] = 0, 0.01, 168
    who["left"][50:60] = who["joined"][50:60]
    who["joined"][60:90], who["sex"][60:90] = np.datetime64("2019-02-01"), "other"
    who["left"][60:90] = np.datetime64("2022-01-01")
    options = {"test_from": date(2019, 1, 1), "bounded_only": bounded_only}
    on_entry = [(p, str(max(who["joined"][p], FIRST)), "honesty") for p in range(200)]

    plain = derive(recipe, register(who, lodged), **options)
    awkward = derive(recipe, register(who, lodged + lodged[::9] + on_entry), **options)

    assert table(awkward, "The two samples") == table(plain, "The two samples")
    assert awkward.results["coefficients"] != plain.results["coefficients"]
    assert awkward.results["c_statistic"] > 0.6
    assert any("no clinical hours" in why for why in plain.left_out) == (recipe is prone_hp)

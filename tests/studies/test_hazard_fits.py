"""Cox and Weibull fits, against R's stored results, lifelines and plain sums over rows."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from studies.stats import errors, newton
from studies.stats.concordance import concordance
from studies.stats.cox import fit_cox
from studies.stats.spells import Spells
from studies.stats.weibull import DAYS_IN_A_YEAR, NoBaseline, fit_weibull
from tests.helpers import REFERENCE_DATA, needs_reference_data

TIMES = {
    "bladder2": ["start", "stop", "event"],
    "cgd": ["tstart", "tstop", "status"],
    "readmission": ["t.start", "t.stop", "event"],
}
TRUE = np.array([0.7, -0.4, 0.3])
either_model = pytest.mark.parametrize("fit", [fit_cox, fit_weibull])


def collapsed(predictors):
    dummies, pattern = np.unique(np.asarray(predictors, float), axis=0, return_inverse=True)
    return pattern, dummies


def simulated(seed, subjects=150, shape=1.3, days=400):
    """Recurrent events with late entry and ties. Gives spells, predictors and workloads."""
    rng, rows = np.random.default_rng(seed), []
    for subject in range(subjects):
        traits, load = rng.integers(2, size=3), rng.choice([0.25, 0.5, 1, 1.5])
        start, end = rng.integers(days // 4), rng.integers(days // 2, days)
        hazard = np.diff((load * np.arange(end + 1) / days) ** shape) * 2 * np.exp(traits @ TRUE)
        for day in range(start + 1, end + 1):
            if (event := rng.random() < hazard[day - 1]) or day == end:
                rows.append((7 * subject, start, day, event, load, *traits))
                start = day
    subject, start, stop, event, load, *traits = map(np.array, zip(*rows, strict=True))
    return Spells(subject, start, stop, event), np.column_stack(traits), load


def slopes(function, at, step=1e-4):
    moves = step * np.eye(len(at))
    return np.array([(function(at + move) - function(at - move)) / (2 * step) for move in moves])


@needs_reference_data
@pytest.mark.parametrize("number", range(4))
def test_cox_matches_r(number):
    fits = json.loads((REFERENCE_DATA / "recurrent" / "reference_fits.json").read_text())
    r = [each for each in fits if each["ties"] == "efron"][number]
    data = pd.read_csv(REFERENCE_DATA / "recurrent" / f"{r['data']}.csv")
    start, stop, event = data[TIMES[r["data"]]].to_numpy().T
    spells = Spells(data["id"].to_numpy(), start, stop, event == 1)
    pattern, dummies = collapsed(pd.get_dummies(data, prefix_sep="")[r["terms"]])

    fit = fit_cox(spells, pattern, dummies)
    c = concordance(spells, (dummies @ fit.coefficients)[pattern])

    found = {
        "coef": fit.coefficients,
        "robust_se": fit.errors,
        "se": np.sqrt(np.diag(fit.model_covariance)),
        "concordance": c.value,
    }
    for name, value in found.items():
        assert_allclose(value, r[name], rtol=0, atol=1e-6, err_msg=name)
    assert fit.log_likelihood == pytest.approx(r["loglik"][1], abs=1e-6)
    if r["data"] == "readmission":
        assert c.error == pytest.approx(0.02457490067, abs=1e-8)  # R's survival 3.8-12


def test_cox_matches_efrons_likelihood_summed_over_rows():
    spells, predictors, _ = simulated(1, subjects=30, days=20)

    def likelihood(coefficients):
        risk, total = np.exp(predictors @ coefficients), 0
        for day in np.unique(spells.stop[spells.event]):
            failing = risk[spells.event & (spells.stop == day)]
            at_risk = risk[(spells.start < day) & (day <= spells.stop)].sum()
            total += np.log(failing / (at_risk - np.arange(len(failing)) * failing.mean())).sum()
        return total

    fit = fit_cox(spells, *collapsed(predictors))

    assert fit.log_likelihood == pytest.approx(likelihood(fit.coefficients))
    assert_allclose(slopes(likelihood, fit.coefficients), 0, atol=1e-6)
    curvature = slopes(lambda at: slopes(likelihood, at), fit.coefficients)
    assert_allclose(np.linalg.inv(-curvature), fit.model_covariance, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("scaled", [False, True])
def test_weibull_matches_lifelines(scaled):
    from lifelines import WeibullAFTFitter

    spells, predictors, load = simulated(2)
    years = (load if scaled else 1) / DAYS_IN_A_YEAR
    rows = pd.DataFrame(predictors, columns=[*"abc"]).assign(
        start=spells.start * years, stop=spells.stop * years, event=spells.event
    )
    peer = WeibullAFTFitter().fit(rows, "stop", "event", entry_col="start")
    shape = np.exp(peer.params_["rho_", "Intercept"])

    fit = fit_weibull(spells, *collapsed(predictors), workload=load if scaled else None)

    theirs = -shape * peer.params_["lambda_"][[*"abc", "Intercept"]]
    # To the tolerance of lifelines' optimiser, whose peak is never the higher.
    assert_allclose([*fit.coefficients, fit.intercept, fit.shape], [*theirs, shape], atol=2e-4)
    assert 0 <= fit.log_likelihood - peer.log_likelihood_ < 1e-5


@pytest.mark.parametrize("scaled", [False, True])
def test_weibull_errors_match_finite_differences(scaled):
    spells, predictors, load = simulated(3)
    years = (load if scaled else 1) / DAYS_IN_A_YEAR
    start, stop = spells.start * years, spells.stop * years

    def by_subject(estimate):
        *coefficients, intercept, shape = estimate
        risk = np.exp(predictors @ coefficients + intercept)
        log_hazard = np.log(risk * shape * stop ** (shape - 1))
        by_row = spells.event * log_hazard - risk * (stop**shape - start**shape)
        return np.bincount(spells.subject, by_row)

    fit = fit_weibull(spells, *collapsed(predictors), workload=load if scaled else None)

    peak = np.array([*fit.coefficients, fit.intercept, fit.shape])
    scores = slopes(by_subject, peak)
    bread = np.linalg.inv(-slopes(lambda at: slopes(by_subject, at).sum(axis=1), peak))
    clustered = np.sqrt(np.diag(bread @ scores @ scores.T @ bread))
    assert_allclose(scores.sum(axis=1), 0, atol=1e-4)
    assert_allclose([*fit.errors, fit.intercept_error, fit.shape_error], clustered, rtol=1e-5)
    assert_allclose(fit.model_covariance, bread[:3, :3], atol=1e-7)


def test_scaling_by_hours_removes_the_effect_of_working_longer():
    spells, predictors, load = simulated(4, subjects=600)
    design = collapsed(np.column_stack([predictors, load >= 1]))

    scaled, plain = fit_weibull(spells, *design, workload=load), fit_weibull(spells, *design)

    assert (np.abs(scaled.coefficients - [*TRUE, 0]) < 1.96 * scaled.errors).all()
    assert abs(scaled.shape - 1.3) < 1.96 * scaled.shape_error
    assert plain.coefficients[3] > 10 * plain.errors[3]


@either_model
def test_an_offset_at_a_coefficients_estimate_leaves_the_others_as_they_were(fit):
    spells, predictors, _ = simulated(5)
    pattern, dummies = collapsed(predictors)
    whole = fit(spells, pattern, dummies)

    held = fit(spells, pattern, dummies[:, 1:], dummies[:, 0] * whole.coefficients[0])
    all_held = fit(spells, pattern, dummies[:, :0], dummies @ whole.coefficients)

    assert_allclose(held.coefficients, whole.coefficients[1:], atol=1e-8)
    assert all_held.log_likelihood == pytest.approx(whole.log_likelihood)


@either_model
@pytest.mark.parametrize("seed", range(3))
def test_cutting_an_interval_in_two_changes_nothing(fit, seed):
    spells, predictors, _ = simulated(seed, subjects=60)
    long = spells.stop - spells.start > 1
    cut = np.where(long, np.random.default_rng(seed).integers(spells.start, spells.stop), 0)
    long &= cut > spells.start
    pieces = Spells(
        np.append(spells.subject, spells.subject[long]),
        np.append(np.where(long, cut, spells.start), spells.start[long]),
        np.append(spells.stop, cut[long]),
        np.append(spells.event, np.zeros(long.sum(), bool)),
    )

    whole = fit(spells, *collapsed(predictors))
    parts = fit(pieces, *collapsed(np.vstack([predictors, predictors[long]])))

    assert_allclose(parts.coefficients, whole.coefficients, atol=1e-8)
    assert_allclose(parts.covariance, whole.covariance, atol=1e-10)


@either_model
@pytest.mark.parametrize(
    ("extra", "error", "columns"),
    [
        (lambda spells, x: ~spells.event & (x[:, 0] == 1), errors.Separation, (3,)),
        (lambda spells, x: x[:, 1], errors.Collinear, (1, 3)),
        (lambda spells, x: 1 - x[:, 2], errors.Collinear, (2, 3)),
        (lambda spells, x: x[:, 0] - x[:, 2], errors.Collinear, (0, 2, 3)),
        (lambda spells, x: 0 * x[:, 0], errors.Collinear, (3,)),
        (lambda spells, x: 0 * x[:, 0] + 1, errors.Collinear, (3,)),
    ],
    ids=["no events", "a copy", "the opposite", "a sum", "nobody", "everybody"],
)
def test_a_column_that_cannot_be_estimated_is_named(fit, extra, error, columns):
    spells, predictors, _ = simulated(6, subjects=60)

    with pytest.raises(error) as raised:
        fit(spells, *collapsed(np.column_stack([predictors, extra(spells, predictors)])))

    assert raised.value.columns == columns
    assert "Age: 30" in raised.value.explain(["a", "b", "c", "Age: 30"])


@either_model
def test_a_level_with_every_event_is_separation(fit):
    spells, predictors, _ = simulated(6, subjects=60)
    with pytest.raises(errors.Separation, match="column 3"):
        fit(spells, *collapsed(np.column_stack([predictors, spells.event])))


@either_model
def test_a_fit_that_runs_out_of_steps_says_so(fit, monkeypatch):
    spells, predictors, _ = simulated(6, subjects=60)
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    with pytest.raises(errors.NotConverged, match="column 0"):
        fit(spells, *collapsed(predictors * [0.1, 1, 1]))


@either_model
def test_no_events_are_too_few(fit):
    spells, predictors, _ = simulated(6, subjects=60)
    with pytest.raises(errors.TooFewEvents):
        fit(spells.take(~spells.event), *collapsed(predictors[~spells.event]))


@either_model
def test_a_rare_and_very_strong_level_converges(fit):
    rng = np.random.default_rng(7)
    rare = np.arange(5000) < 25
    day = np.ceil(rng.exponential(np.where(rare, 40, 40_000))).astype(int)
    spells = Spells(np.arange(5000), np.zeros(5000, int), np.minimum(day, 1000), day <= 1000)

    found = fit(spells, *collapsed(rare[:, None]))

    assert abs(found.coefficients[0] - np.log(1000)) < 1.96 * found.errors[0]


@pytest.mark.parametrize("seed", range(4))
def test_weibull_converges_with_late_entry_and_hours_that_mean_little(seed):
    rng, everyone = np.random.default_rng(seed), np.arange(2000)
    load, group = rng.choice([0.25, 0.5, 1, 1.5], 2000), everyone % 2
    wait = np.ceil(rng.exponential(3000 / load**0.2 / np.exp(group))).astype(int)
    spells = Spells(everyone, 0 * everyone + 1500, 1500 + wait.clip(max=500), wait <= 500)

    fit = fit_weibull(spells, *collapsed(group[:, None]), workload=load)

    assert abs(fit.coefficients[0] - 1) < 3 * fit.errors[0]
    assert abs(fit.shape - 0.2) < 3 * fit.shape_error
    with pytest.raises(NoBaseline, match="clinical hours"):
        fit_weibull(spells, *collapsed(group[:, None]), workload=1 / load)


def test_events_on_the_last_day_alone_give_no_weibull_shape():
    everyone = np.arange(40)
    spells = Spells(everyone, 0 * everyone, 0 * everyone + 300, everyone % 3 == 0)
    with pytest.raises(NoBaseline, match="too few different days"):
        fit_weibull(spells, *collapsed(everyone[:, None] % 2))


@pytest.mark.parametrize(("start", "stop"), [(3, 3), (4, 3), (-1, 3)])
def test_an_interval_of_no_length_is_refused(start, stop):
    with pytest.raises(ValueError, match="at least a day"):
        Spells(np.array([1]), np.array([start]), np.array([stop]), np.array([True]))

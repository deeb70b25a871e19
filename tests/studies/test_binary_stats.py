"""The statistics of yes-or-no outcomes, against statsmodels, scipy and sums done by hand."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from scipy.stats import chi2, mannwhitneyu

from studies.stats import newton
from studies.stats.bootstrap import optimism, resamples
from studies.stats.calibration import brier, calibration, hosmer_lemeshow
from studies.stats.errors import Collinear, NotConverged, Separation, TooFewEvents
from studies.stats.imputation import impute
from studies.stats.logistic import fit_logistic
from studies.stats.roc import c_difference, c_statistic, roc_curve, weighted_c
from studies.stats.selection import select

FACTORS = [[0], [1], [2], [3], [4, 5]]


def sample(seed, rows=500, effects=(1.0, -0.6, 0.15, 0, 0.2, 0)):
    rng = np.random.default_rng(seed)
    x = np.column_stack([rng.random((rows, 4)) < 0.4, np.eye(3)[rng.integers(3, size=rows), 1:]])
    return x, rng.random(rows) < expit(x @ effects - 0.7), rng.integers(rows // 2, size=rows)


def collapsed(x):
    return np.unique(x, axis=0, return_inverse=True)


def area(score, outcome):
    return mannwhitneyu(score[outcome], score[~outcome])[0] / outcome.sum() / (~outcome).sum()


def backward(x, outcome):
    """The slow way: the factors dropped, and the last fit with its columns."""
    left, dropped = dict(enumerate(FACTORS)), {}
    while True:
        columns = [column for own in left.values() for column in own]
        fit = sm.Logit(outcome, np.column_stack([np.ones(len(x)), x[:, columns]])).fit(disp=False)
        p = {}
        for place, own in left.items():
            at = [columns.index(column) + 1 for column in own]
            p[place] = float(fit.wald_test(np.eye(len(columns) + 1)[at], scalar=True).pvalue)
        if max(p.values(), default=0) <= 0.1:
            return dropped, fit, columns
        weakest = max(p, key=p.get)
        dropped[weakest] = p[weakest]
        del left[weakest]


@pytest.mark.parametrize("seed", range(4))
def test_c_is_the_share_of_pairs_ranked_rightly(seed):
    x, outcome, subject = sample(seed)
    score = x @ [2, -1, 1, 0, 1, 0]
    false, true = roc_curve(score, outcome)
    expected = pytest.approx(area(score, outcome))
    assert c_statistic(score, outcome, subject).value == expected
    assert np.trapezoid(true, false) == expected
    assert weighted_c(score[None], 1.0 * outcome, 1.0 * ~outcome)[0] == expected


def test_errors_of_c_match_the_jackknife_over_subjects():
    x, outcome, subject = sample(1, rows=300)
    ours, theirs = x @ [2, -1, 0, 0, 0, 0], x[:, 0] + x[:, 2]
    without = [subject != each for each in np.unique(subject)]
    left = np.array([[area(s[rows], outcome[rows]) for s in (ours, theirs)] for rows in without])
    spread = np.sqrt(len(left) - 1)
    assert c_statistic(ours, outcome, subject).error == pytest.approx(
        spread * left[:, 0].std(), rel=0.03
    )
    assert c_difference(ours, theirs, outcome, subject).error == pytest.approx(
        spread * np.diff(left).std(), rel=0.03
    )


def test_repeating_each_subjects_rows_adds_no_certainty():
    x, outcome, _ = sample(2)
    rows = np.arange(len(x))
    once, thrice = (c_statistic(x[r, 0], outcome[r], r) for r in (rows, np.tile(rows, 3)))
    assert thrice.error == pytest.approx(once.error)


def test_a_score_does_not_beat_itself():
    x, outcome, subject = sample(3)
    gain = c_difference(x[:, 0], 2 * x[:, 0], outcome, subject)
    assert (gain.low, gain.p) == (0, 1)


def test_the_fit_is_that_of_statsmodels_with_clustered_errors():
    x, outcome, subject = sample(4)
    theirs = sm.GLM(outcome, sm.add_constant(x), sm.families.Binomial()).fit(
        cov_type="cluster", cov_kwds={"groups": subject}
    )
    fit = fit_logistic(x, outcome, subject)
    assert fit.coefficients == pytest.approx(theirs.params[1:])
    assert [each.error for each in fit.estimates] == pytest.approx(theirs.bse[1:])
    assert fit.risks(x) == pytest.approx(theirs.fittedvalues)


@pytest.mark.parametrize("side", [True, False])
def test_a_level_on_one_side_of_the_outcome_is_named(side):
    x, outcome, subject = sample(5)
    x[:, 2] *= outcome == side
    with pytest.raises(Separation) as raised:
        fit_logistic(x, outcome, subject)
    assert raised.value.columns == (2,)


def test_separation_by_two_levels_together_is_named():
    x, outcome, subject = sample(5)
    outcome = np.where(x[:, 2] == x[:, 3], outcome, x[:, 2] > x[:, 3])
    with pytest.raises(Separation) as raised:
        fit_logistic(x, outcome, subject)
    assert raised.value.columns == (2, 3)


def test_collinear_levels_are_named():
    x, outcome, subject = sample(6)
    x[:, 3] = 1 - x[:, 1]
    with pytest.raises(Collinear) as raised:
        fit_logistic(x, outcome, subject)
    assert raised.value.columns == (1, 3)


def test_a_fit_that_runs_out_of_steps_names_what_still_moves(monkeypatch):
    monkeypatch.setattr(newton, "MOST_STEPS", 1)
    with pytest.raises(NotConverged) as raised:
        fit_logistic(*sample(7))
    assert raised.value.columns == (0,)


def test_one_outcome_alone_is_too_few_events():
    x, outcome, subject = sample(8)
    with pytest.raises(TooFewEvents):
        fit_logistic(x, outcome & False, subject)
    with pytest.raises(TooFewEvents):
        c_statistic(x[:, 0], outcome | True, subject)


def test_calibration_finds_a_known_slope_and_shift():
    rng = np.random.default_rng(9)
    truth, subject = rng.normal(size=4000), np.arange(4000)
    outcome = rng.random(4000) < expit(truth)
    bold = calibration(expit(2 * truth), outcome, subject).slope
    high = calibration(expit(truth + 0.5), outcome, subject).in_the_large
    assert bold.low < 0.5 < bold.high < 0.6
    assert high.low < -0.5 < high.high < -0.35
    assert calibration(np.full(4000, 0.3), outcome, subject).slope is None


def test_hosmer_lemeshow_by_hand_with_a_thin_group_joined():
    risk = np.repeat([0.2, 0.5, 0.8, 0.9], [50, 20, 40, 10])
    outcome = np.repeat([1, 0, 1, 0, 1, 0, 1], [14, 36, 10, 10, 28, 12, 10]).astype(bool)
    statistic = 4**2 / 8 + 0 + (38 - 41) ** 2 / (41 * 9 / 50)
    found = hosmer_lemeshow(risk, outcome)
    assert (found.chi_squared, found.degrees) == (pytest.approx(statistic), 1)
    assert found.p == pytest.approx(chi2.sf(statistic, 1))
    assert hosmer_lemeshow(risk[:70], outcome[:70]) is None


def test_brier_by_hand():
    risk, outcome = np.array([0.1, 0.3, 0.6, 0.8]), np.array([False, True, False, True])
    assert brier(risk, outcome) == pytest.approx((0.01 + 0.49 + 0.36 + 0.04) / 4)


@pytest.mark.parametrize("seed", range(5))
def test_selection_drops_what_a_statsmodels_loop_drops(seed):
    x, outcome, _ = sample(seed)
    ours, theirs = select(*collapsed(x), outcome, FACTORS), backward(x, outcome)[0]
    assert list(ours) == list(theirs)
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_the_bootstrap_with_selection_matches_a_statsmodels_loop():
    x, outcome, subject = sample(10)
    dummies, pattern_of = collapsed(x)
    (drawn,) = resamples(pattern_of, outcome, subject, len(dummies), 12, seed=1)
    gaps, slopes = [], []
    for events, rows in zip(drawn.events.astype(int), drawn.rows.astype(int), strict=True):
        z = np.repeat(np.vstack([dummies, dummies]), [*events, *(rows - events)], axis=0)
        y = np.arange(len(z)) < events.sum()
        _, fit, columns = backward(z, y)
        own, original = ((each[:, columns] @ fit.params[1:]).round(9) for each in (z, x))
        gaps.append(area(own, y) - area(original, outcome))
        slopes.append(sm.Logit(outcome, sm.add_constant(original)).fit(disp=False).params[1])
    ours = optimism(dummies, pattern_of, outcome, subject, seed=1, replicates=12, factors=FACTORS)
    assert ours.c.apparent - ours.c.value == pytest.approx(np.mean(gaps), abs=1e-5)
    assert ours.slope.value == pytest.approx(np.mean(slopes), abs=1e-3)
    assert ours.kept[0] == 1 > ours.kept[3]


def test_the_bootstrap_draws_whole_subjects():
    subject = np.repeat(np.arange(30), 3)
    (drawn,) = resamples(subject, np.tile([True, False, False], 30), subject, 30, 20, seed=2)
    assert (drawn.rows == 3 * drawn.events).all()
    assert (drawn.rows.sum(axis=1) == 90).all()


def test_the_bootstrap_takes_most_of_a_lucky_c_away():
    rng = np.random.default_rng(11)
    x, outcome = 1.0 * (rng.random((300, 20)) < 0.5), rng.random(300) < 0.4
    found = optimism(*collapsed(x), outcome, np.arange(300), seed=1, replicates=50)
    assert found.c.apparent - 0.07 > found.c.value
    assert found.brier.apparent < found.brier.value


def test_replicates_that_separate_are_counted():
    x, outcome, _ = sample(12)
    x[:, 3] = 0
    x[np.flatnonzero(outcome)[:1], 3] = x[np.flatnonzero(~outcome)[:20], 3] = 1
    found = optimism(*collapsed(x), outcome, np.arange(len(x)), seed=1, replicates=200)
    assert found.separated == pytest.approx(200 / np.e, abs=20)
    assert 0.8 < found.slope.value < 1


def test_imputation_fills_from_like_rows_and_repeats():
    rng = np.random.default_rng(13)
    known = rng.normal(size=300)
    whole = np.column_stack([known, known > 0, np.ones(300), known])
    table = whole.copy()
    table[:60, 1:3] = table[60] = np.nan
    filled = impute(table, seed=1)
    assert (filled == whole)[~np.isnan(table)].all()
    assert (filled[:60, 1:3] == whole[:60, 1:3]).mean() > 0.9
    assert np.array_equal(filled, impute(table, seed=1))

"""Concordance, risk and accuracy, against a count of every pair and known truths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from studies.stats import concordance as module
from studies.stats.censored import FollowUp, accuracy, flags, kaplan_meier, risk
from studies.stats.concordance import concordance
from studies.stats.errors import TooFewEvents
from studies.stats.spells import Spells


def random_spells(rng, size=120):
    start = rng.integers(15, size=size)
    stop = start + rng.integers(1, 10, size=size)
    return Spells(rng.integers(40, size=size), start, stop, rng.random(size) < 0.4)


def counted(spells, score, weight):
    day = spells.stop[:, None]
    control = (spells.start < day) & (day < spells.stop + ~spells.event)
    pairs = spells.event[:, None] * control * np.outer(weight, weight)
    return (pairs * (1 + np.sign(score[:, None] - score)) / 2).sum() / pairs.sum()


@pytest.mark.parametrize("largest_table", [10**6, 50])
@pytest.mark.parametrize("scores", [1, 4, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_concordance_counts_every_pair(seed, scores, largest_table, monkeypatch):
    monkeypatch.setattr(module, "_LARGEST_TABLE", largest_table)
    rng = np.random.default_rng(seed)
    spells, score = random_spells(rng), rng.integers(scores, size=120) / 7

    found = concordance(spells, score)

    assert found.value == pytest.approx(counted(spells, score, np.ones(120)), abs=1e-12)
    nudged = [1 + 1e-6 * (spells.subject == each) for each in np.unique(spells.subject)]
    influence = [(counted(spells, score, weight) - found.value) / 1e-6 for weight in nudged]
    assert_allclose(found.influence, influence, atol=1e-6)


def test_a_paired_difference_cancels_what_two_scores_share():
    rng = np.random.default_rng(1)
    spells, score = random_spells(rng), rng.integers(9, size=120)
    c = concordance(spells, score)

    same, opposite = c - concordance(spells, 2 * score), c - concordance(spells, -score)

    assert (same.value, same.error) == (0, 0)
    assert (opposite.value, opposite.error) == pytest.approx((2 * c.value - 1, 2 * c.error))


def test_concordance_counts_more_pairs_than_32_bits_hold():
    everyone = np.arange(140_000)
    event = everyone % 2 == 0
    assert concordance(Spells(everyone, 0 * everyone, 2 - event, event), 1 * event).value == 1


@pytest.mark.parametrize("rows", [slice(0), slice(1), slice(1, 3)])
def test_concordance_needs_a_pair(rows):
    spells = Spells(np.arange(3), np.zeros(3, int), np.full(3, 5), np.arange(3) == 0).take(rows)
    with pytest.raises(TooFewEvents):
        concordance(spells, np.zeros(len(spells)))


def censored_sample(rng, subjects):
    """30% are flagged. By day 100 their risk is 60%, and the others' is 20%."""
    flagged = rng.random(subjects) < 0.3
    event = np.ceil(rng.exponential(-100 / np.log(np.where(flagged, 0.4, 0.8)))).astype(int)
    end = rng.integers(1, 250, size=subjects)
    return FollowUp(np.arange(subjects), np.minimum(event, end), event <= end), flagged


def test_the_intervals_of_censored_accuracy_cover_the_truth_95_times_in_100():
    rng, truth = np.random.default_rng(2), [0.18 / 0.32, 0.56 / 0.68, 0.6, 0.8]
    samples = [accuracy(*censored_sample(rng, 500), horizon=100)[1:] for _ in range(400)]
    value, low, high = np.moveaxis(samples, 2, 0)

    assert_allclose(value.mean(axis=0), truth, atol=0.01)
    assert_allclose(((low < truth) & (truth < high)).mean(axis=0), 0.95, atol=0.03)


def test_the_interval_of_net_benefit_covers_the_truth_95_times_in_100():
    rng, truth, twice = np.random.default_rng(2), 0.18 - 0.12 / 4, np.repeat(np.arange(500), 2)
    samples = (censored_sample(rng, 500) for _ in range(400))
    found = [flags(f.take(twice), flagged[twice], 100).net_benefit(0.2) for f, flagged in samples]

    assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=0.005)
    assert np.mean([each.low < truth < each.high for each in found]) == pytest.approx(
        0.95, abs=0.03
    )


def test_a_share_of_all_or_none_rests_on_people_and_not_on_their_rows():
    follow_up = FollowUp(np.repeat(np.arange(10), 20), np.ones(200, int), np.ones(200, bool))

    assert risk(follow_up, 1) == pytest.approx((1, 0.7225, 1), abs=1e-4)  # Wilson's, for 10 in 10


def test_repeating_a_subjects_rows_does_not_narrow_an_interval():
    follow_up, flagged = censored_sample(np.random.default_rng(3), 300)
    rows = np.repeat(np.arange(300), 5)

    repeated = accuracy(follow_up.take(rows), flagged[rows], 100)

    assert_allclose(repeated[1:], accuracy(follow_up, flagged, 100)[1:], atol=1e-3)


def test_without_censoring_accuracy_is_the_two_by_two_table():
    flagged, outcome = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [6, 4, 2, 8], axis=0).T == 1

    found = accuracy(FollowUp(np.arange(20), np.ones(20, int), outcome), flagged, 1)

    assert found.flagged == 0.5
    assert [share.value for share in found[1:]] == pytest.approx([6 / 8, 8 / 12, 0.6, 0.8])
    assert found.ppv[1:] == pytest.approx((0.3127, 0.8318), abs=1e-4)  # Wilson's, for 6 in 10


def test_a_measure_that_the_rows_cannot_give_is_none():
    follow_up = FollowUp(np.arange(4), np.array([5, 9, 20, 20]), np.arange(4) == 0)

    nobody = accuracy(follow_up, np.zeros(4, bool), 10)
    unfollowed = accuracy(follow_up, np.arange(4) < 2, 10)

    assert (nobody.ppv, nobody.sensitivity.value, nobody.specificity.value) == (None, 0, 1)
    assert (unfollowed.ppv, unfollowed.sensitivity, unfollowed.npv.value) == (None, None, 1)
    assert risk(follow_up, 21) is None
    assert accuracy(follow_up.take(np.zeros(4, bool)), np.zeros(0, bool), 10) == (0, *[None] * 4)


@pytest.mark.slow
def test_risk_is_lifelines_curve_which_ends_with_follow_up():
    follow_up, _ = censored_sample(np.random.default_rng(4), 300)

    curve = kaplan_meier(follow_up, np.array([0, 30, 100, 251]))

    assert_allclose(curve, [0, risk(follow_up, 30).value, risk(follow_up, 100).value, np.nan])

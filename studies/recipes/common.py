"""What every recipe ends with: a card, and its test on rows that it was not fitted on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from scoring.engine.card import Card
from studies.cohorts.cohort import Rows
from studies.cohorts.records import Records
from studies.cohorts.splitting import Split
from studies.evaluation import bands
from studies.evaluation.appraisal import Appraisal, reasons
from studies.evaluation.comparison import Comparison
from studies.evaluation.sample import Sample
from studies.evaluation.verdict import verdict
from studies.findings import Findings, Section, Seen, Table
from studies.plan import Plan
from studies.recipes.common_cards import card_section, cutoff_flagging, drafted

__all__ = ["conclude", "cutoff_flagging", "drafted"]

CHANCE = 0.5


def conclude(
    *,
    title: str,
    records: Records,
    plan: Plan,
    split: Split,
    card: Card | None,
    leading: Card,
    comparators: Mapping[str, NDArray[Any]] | None = None,
    sections: Sequence[Section] = (),
    left_out: Iterable[str] = (),
    results: Mapping[str, Any] | None = None,
) -> Findings:
    """A comparator is a score for each test row, and NaN where it has none."""
    counts = split.training.counts("Training ") | split.test.counts("Test ")
    shared: dict[str, Any] = {
        "title": title,
        "plan": plan,
        "data": Seen(counts=counts, digest=records.digest),
    }
    results = {
        **(results or {}),
        "training_rows": len(split.training),
        "test_rows": len(split.test),
    }
    # A random split shares one cohort's reasons.
    prefix = "In training: " if plan.test_from else ""
    left_out = [*left_out, *reasons(split.training, prefix)]
    if card is None:
        nothing = "No factor predicts the outcome well enough to earn a point, so there is no card."
        return Findings(
            **shared,
            verdict=(f"Keep {leading.name}. {nothing}", *records.cautions(plan)),
            sections=tuple(sections),
            left_out=(*left_out, *records.LEFT_OUT),
            results=results | {"c_statistic": CHANCE, "factors": [], "recommended": False},
        )
    found = Appraisal(card, split.test, "test rows")
    comparison = Comparison(found, leading, comparators or {})
    ranking, *rest = verdict(found, called="The new card")
    return Findings(
        **shared,
        verdict=(comparison.verdict, *records.cautions(plan), ranking, split.how, *rest),
        figures=(*comparison.figures(), *found.figures()[1:]),
        sections=(
            card_section(card),
            comparison.section(),
            *sections,
            *found.sections(*_training_curves(card, split)),
        ),
        left_out=tuple(dict.fromkeys([*left_out, *found.left_out(), *records.LEFT_OUT])),
        results={**results, **found.results(), **comparison.results(), "factors": _facts(card)},
        card=card,
    )


def _training_curves(card: Card, split: Split) -> list[Table]:
    if split.training.rows is Rows.EPISODES:
        return []
    sample = Sample.of(split.training, split.training.scores(card))
    found = bands.measure(sample, bands.shown_ends(sample, bands.card_ends(card, sample.scores)))
    title = "Time to a complaint, in the training rows"
    return [bands.kaplan_meier_table(title, sample, found)] if found else []


def _facts(card: Card) -> list[str]:
    names = (name.removesuffix("_recorded") for factor in card.factors for name in factor.facts)
    return list(dict.fromkeys(names))

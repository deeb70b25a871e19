"""Decision curves: whether acting on a rule does more good than harm."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from core.charts import Series
from scoring.engine.calendar import Mask
from studies.cohorts.cohort import Floats
from studies.evaluation.bands import Band
from studies.evaluation.sample import Sample
from studies.findings import Plot, Table
from studies.stats.censored import Flags, flags
from studies.stats.roc import Estimate

RISKS_WORTH_ACTING_ON = (1, 2, 3, 5, 10, 15, 20, 30, 40, 50, 60, 70, 80, 90)
EVERYONE, BY_RISK = "Act on everyone", "Act by the card's risks"
KEY = (
    "Find the lowest risk at which you would act: the rule with the highest figure there does most"
    " good. The figure is right flags in 100, less a charge for wrong ones. Acting on nobody gives"
    " 0. Brackets hold 95% intervals."
)
_ACROSS_A_PAGE = 4

# A risk for each occasion, which is acted on where it is worth it. A flag is a risk of 1.
Rule = Floats | Mask


def rules(sample: Sample, bands: Sequence[Band], tiers: Mapping[str, Mask]) -> dict[str, Rule]:
    """A band is acted on whole, so that no curve steps at the score of a few people."""
    found: dict[str, Rule] = {EVERYONE: np.ones(len(sample), bool)}
    if stated := [band.occasions * sum(band.stated) / 2 for band in bands if band.stated]:
        found[BY_RISK] = np.sum(stated, axis=0).round(9)  # or 30% may fall short of 30%
    return found | {name: patterns[sample.pattern_of] for name, patterns in tiers.items()}


def curve(sample: Sample, rule: Rule, worths: Iterable[int]) -> list[Estimate | None]:
    found: list[Estimate | None] = []
    by_size: dict[int, Flags | None] = {}
    for worth in worths:
        flagged = rule >= worth / 100
        if (size := int(np.count_nonzero(flagged))) not in by_size:
            by_size[size] = flags(sample.follow_up, flagged, sample.horizon)
        found.append(raised.net_benefit(worth / 100) if (raised := by_size[size]) else None)
    return found


def worths_around(risk: float) -> tuple[int, ...]:
    """A few, from just under this risk, for a table with a column for each."""
    under = sum(worth < 100 * risk for worth in RISKS_WORTH_ACTING_ON) - 1
    latest = len(RISKS_WORTH_ACTING_ON) - 2 * _ACROSS_A_PAGE + 1
    return RISKS_WORTH_ACTING_ON[max(0, min(under, latest)) :: 2][:_ACROSS_A_PAGE]


def benefit_text(found: Estimate | None) -> str | None:
    if found is None:
        return None
    return f"{100 * found.value:z.2f} ({100 * found.low:z.2f} to {100 * found.high:z.2f})"


def table(title: str, sample: Sample, by_name: Mapping[str, Rule]) -> Table:
    curves = {name: curve(sample, rule, RISKS_WORTH_ACTING_ON) for name, rule in by_name.items()}
    series = tuple(
        Series(name, tuple(round(100 * each.value, 2) if each else None for each in found))
        for name, found in curves.items()
    )
    cells = (map(benefit_text, found) for found in curves.values())
    return Table.of(
        title,
        ["Risk worth acting on", *curves],
        zip((f"{worth}%" for worth in RISKS_WORTH_ACTING_ON), *cells, strict=True),
        KEY,
        Plot(
            shape="CURVE",
            x_label="Risk worth acting on (%)",
            y_label="Net benefit in 100",
            x=RISKS_WORTH_ACTING_ON,
            series=series,
        ),
    )

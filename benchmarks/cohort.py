"""Writes an agency's periods at risk, with PRONE-HP's dummies, for every fitter to read."""

import sys
from pathlib import Path

import django
import numpy as np


def main(folder):
    from scoring.cards import published
    from studies.cohorts.cohort import Scope
    from studies.cohorts.reading import read
    from studies.cohorts.splitting import whole
    from studies.design import design
    from studies.plan import Plan

    card = published("prone-hp")
    rows = whole(read(card.subject), Scope.of(card, lead_in_years=1), Plan())
    spells = np.column_stack([rows.subject, rows.start, rows.stop, rows.event])
    dummies = design(card.factors, rows).dummies.astype(np.uint8)
    spells.astype(np.int32).tofile(folder / "spells.i4")
    dummies[rows.pattern_of].tofile(folder / "dummies.u1")
    print(f"{len(rows):,} rows, {rows.events:,} events and {dummies.shape[1]} dummies")


if __name__ == "__main__":
    import config  # noqa: F401 - names the settings

    django.setup()
    main(Path(sys.argv[1]))

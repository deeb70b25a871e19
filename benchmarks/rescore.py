"""A full rescore, beside a bare pandas script on the same database."""

import csv
import sys
from datetime import UTC, datetime
from statistics import median

from benchmarks.agency import Timed, timed

TRIALS = 3


def measure(new_agency, files):
    """Medians, each trial on a fresh home."""
    trials = []
    for _ in range(TRIALS):
        with new_agency() as agency:
            trials.append(_trial(agency, files))
    return {
        name: Timed(
            median(trial[name].seconds for trial in trials),
            max(trial[name].megabytes for trial in trials),
            "",
        )
        for name in trials[0]
    }


def _trial(agency, files):
    agency.run("init")
    timed([sys.executable, "-m", "benchmarks.unscored", files], agency.env)
    today = datetime.now(UTC).date()
    bare = timed(
        [sys.executable, "-m", "benchmarks.bare_rescore", agency.database, today], agency.env
    )
    results = {
        "Bare pandas script": bare,
        "`rescore`, with every score and flag to write": agency.run("rescore"),
        "`rescore`, with nothing changed": agency.run("rescore"),
    }
    scores = csv.DictReader(agency.run("scores", "prone-hp", keep_lines=None).output.splitlines())
    if sum(int(row["score"]) for row in scores) != int(bare.output):
        raise RuntimeError("The bare script's scores differ from Forewarn's.")
    return results

"""The hazard fits beside their peers, on one agency's cohort. Each has a process and one thread."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.agency import FOREWARN, timed

HEADER = ["", "Seconds", "Ratio", "Peak MB", "Largest difference"]
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
# lifelines stops further from the peak than the Cox fitters do.
COX_TOLERANCE, WEIBULL_TOLERANCE = 1e-6, 1e-2


def has_survival(rscript):
    command = [rscript, "-e", "library(survival)"]
    return shutil.which(rscript) and not subprocess.run(command, capture_output=True).returncode


def measure(agency, rscript):
    """The cohort in words, and the rows of a table under `HEADER`."""
    env = agency.env | ONE_THREAD
    with TemporaryDirectory(prefix="forewarn-benchmark-") as folder:
        cohort = timed([sys.executable, "-m", "benchmarks.cohort", folder], env).output.strip()

        def fit(*command):
            run = timed([*command, folder], env)
            return json.loads(run.output) | {"megabytes": run.megabytes}

        python = [sys.executable, "-m", "benchmarks.fitters"]
        cox, weibull = fit(*python, "our_cox"), fit(*python, "our_weibull")
        r = has_survival(rscript) and fit(rscript, Path(__file__).with_name("coxph.R"))
        pypi = find_spec("survival") and fit(*python, "survival_cox")
        lifelines = fit(*python, "lifelines_weibull")
    command = timed([*FOREWARN, "derive", "prone-hp"], env)
    return cohort, [
        _row("Clustered Cox: Forewarn", cox, cox),
        _peer("R `survival`", r, cox, COX_TOLERANCE)
        if r
        else _missing(f"R `survival` was not run: `{rscript}` is missing, or lacks it"),
        _peer("PyPI `survival`", pypi, cox, COX_TOLERANCE)
        if pypi
        else _missing("PyPI `survival` was not run: install the `benchmarks` extra"),
        _row("Clustered Weibull: Forewarn", weibull, weibull),
        _peer("lifelines", lifelines, weibull, WEIBULL_TOLERANCE),
        _row("The whole of `derive prone-hp`, against R's Cox fit alone", vars(command), r),
    ]


def _row(name, run, floor, difference=""):
    ratio = f"{run['seconds'] / floor['seconds']:.2f}" if floor else ""
    return [name, f"{run['seconds']:.2f}", ratio, f"{run['megabytes']:,.0f}", difference]


def _peer(name, theirs, ours, tolerance):
    difference = max(
        abs(a - b)
        for measure in theirs.keys() & {"coefficients", "errors"}
        for a, b in zip(theirs[measure], ours[measure], strict=True)
    )
    verdict = "" if difference <= tolerance else ", which is too much"
    return _row(f"{name} {theirs['version']}", theirs, ours, f"{difference:.0e}{verdict}")


def _missing(why):
    return [why, *[""] * (len(HEADER) - 1)]

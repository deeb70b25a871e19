"""`python -m benchmarks.fitters NAME FOLDER` times one fit of what benchmarks/cohort.py wrote.

Each fitter gets its input ready, and returns the call to time.
"""

import json
import sys
import time
from importlib.metadata import version
from pathlib import Path

import numpy as np


def ours(fit, spells, dummies):
    from studies.stats.spells import Spells

    subject, start, stop, event = spells.T.astype(np.int64, order="C")

    def run():
        # Finding the patterns is part of the method, so it is timed.
        bits = np.packbits(dummies, axis=1)
        keys = np.pad(bits, ((0, 0), (0, 8 - bits.shape[1]))).view(np.uint64).ravel()
        _, first, pattern = np.unique(keys, return_index=True, return_inverse=True)
        found = fit(Spells(subject, start, stop, event == 1), pattern, dummies[first].astype(float))
        return {"coefficients": found.coefficients.tolist(), "errors": found.errors.tolist()}

    return run


def our_cox(spells, dummies):
    from studies.stats.cox import fit_cox

    return ours(fit_cox, spells, dummies)


def our_weibull(spells, dummies):
    from studies.stats.weibull import fit_weibull

    return ours(fit_weibull, spells, dummies)


def survival_cox(spells, dummies):
    """Its array call, which is its quickest."""
    from survival.regression import coxph_fit

    subject, start, stop, event = spells.T.copy()
    x, start, stop = (each.astype(float) for each in (dummies, start, stop))

    def run():
        fit = coxph_fit(stop, event, x, entry=start, cluster=subject)
        errors = np.sqrt(np.diag(fit.var)).tolist()
        return {"version": version("survival"), "coefficients": fit.coefficients, "errors": errors}

    return run


def lifelines_weibull(spells, dummies):
    """It has no clustered errors to work out."""
    import pandas as pd
    from lifelines import WeibullAFTFitter

    rows = pd.DataFrame(dummies.astype(float)).add_prefix("x")
    names = list(rows)
    rows = rows.assign(start=spells[:, 1] / 365.25, stop=spells[:, 2] / 365.25, event=spells[:, 3])

    def run():
        found = WeibullAFTFitter().fit(rows, "stop", "event", entry_col="start").params_
        log_hazard_ratios = -np.exp(found["rho_", "Intercept"]) * found["lambda_"][names]
        return {"version": version("lifelines"), "coefficients": log_hazard_ratios.tolist()}

    return run


FITTERS = {each.__name__: each for each in [our_cox, our_weibull, survival_cox, lifelines_weibull]}


def main(name, folder):
    spells = np.fromfile(folder / "spells.i4", np.int32).reshape(-1, 4)
    dummies = np.fromfile(folder / "dummies.u1", np.uint8).reshape(len(spells), -1)
    run = FITTERS[name](spells, dummies)
    start = time.process_time()
    found = run()
    print(json.dumps(found | {"seconds": time.process_time() - start}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))

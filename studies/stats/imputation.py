"""Single imputation by chained equations, in which every filled value is one that was seen."""

import warnings

import numpy as np

from studies.stats.newton import Floats

CYCLES = 5


def impute(table: Floats, *, seed: int) -> Floats:
    """NaN is missing, and every column has a value somewhere."""
    missing = np.isnan(table)
    varied = np.nanmin(table, axis=0) < np.nanmax(table, axis=0)
    filled = np.where(missing, np.nanmin(table, axis=0), table)
    if missing[:, varied].any():
        filled[:, varied] = _chained(table[:, varied], seed)
    return filled


def _chained(table: Floats, seed: int) -> Floats:
    # These take seconds to import.
    import pandas as pd
    from statsmodels.imputation.mice import MICEData

    # The constant stops statsmodels from dropping a row in which all else is missing.
    frame = pd.DataFrame(table).add_prefix("x").assign(constant=1.0)
    data = MICEData(frame, perturbation_method="boot", rng=seed)
    with warnings.catch_warnings():
        # Collinear helpers do no harm to a prediction.
        warnings.filterwarnings("ignore", message=".*rank-deficient")
        data.update_all(CYCLES)
    return np.asarray(data.data.drop(columns="constant"), np.float64)

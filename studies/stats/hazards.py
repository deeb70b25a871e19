"""What a fitted hazard model gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from studies.stats.newton import Floats

_CLUSTERS_AT_ONCE = 20_000


@dataclass(frozen=True)
class HazardFit:
    """Log hazard ratios. Their covariance is clustered, with no small-sample factor, as R's is."""

    coefficients: Floats
    covariance: Floats
    model_covariance: Floats  # as if every row were independent
    log_likelihood: float

    @property
    def errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    def p_value(self, columns: Sequence[int]) -> float:
        """Wald's test that these coefficients are all zero."""
        tested = self.coefficients[list(columns)]
        precision = np.linalg.pinv(self.covariance[np.ix_(columns, columns)], hermitian=True)
        return float(special.chdtrc(len(columns), tested @ precision @ tested))


def sandwich(bread: Floats, mixtures: sparse.csr_array, stack: Floats) -> Floats:
    """The clustered covariance, where `mixtures @ stack` holds each cluster's score."""
    meat = np.zeros_like(bread)
    for first in range(0, mixtures.shape[0], _CLUSTERS_AT_ONCE):
        scores = mixtures[first : first + _CLUSTERS_AT_ONCE] @ stack
        meat += scores.T @ scores
    return bread @ meat @ bread

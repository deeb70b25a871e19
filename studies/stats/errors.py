"""Why a model cannot be fitted. The caller knows the columns' names, so errors carry indices."""

from collections.abc import Sequence


class FitError(Exception):
    """`reason` has `{}` where the columns' names belong."""

    reason = "The model cannot be fitted."

    def __init__(self, *columns: int) -> None:
        super().__init__(*columns)
        self.columns = tuple(int(column) for column in columns)

    def explain(self, names: Sequence[str]) -> str:
        return self.reason.format("; ".join(names[column] for column in self.columns))

    def __str__(self) -> str:
        return self.reason.format("; ".join(f"column {column}" for column in self.columns))


class TooFewEvents(FitError):
    reason = "There are too few events to fit or measure a model."


class Separation(FitError):
    reason = (
        "The effect of {} has no finite estimate: it separates the records that have the outcome "
        "from those that do not."
    )


class Collinear(FitError):
    reason = "These levels are collinear, so the records cannot tell their effects apart: {}."


class NotConverged(FitError):
    reason = "The fit did not converge: the estimate for {} was still moving."

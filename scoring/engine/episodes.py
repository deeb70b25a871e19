"""The facts about an inpatient episode on a day."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from episodes import vocabulary
from practitioners.vocabulary import SEXES
from scoring.engine.calendar import days
from scoring.engine.columns import Column
from scoring.engine.timeline import YES_OR_NO, Fact, Shape, Timeline, yes_or_no

EPISODE_FIELDS = [
    "id",
    "age",
    "sex",
    "admitted",
    "discharged",
    "admission_type",
    "destination",
    "diagnoses",
    "admission_drugs",
    "creatinine_admission",
    "creatinine_discharge",
    "creatinine_unit",
    "leucocytes_admission",
    "leucocytes_discharge",
    "imaging_cost",
    "laboratory_cost",
    "nursing_hours",
]


class EpisodeTimeline(Timeline):
    SCORED_WHEN = {"admitted": ("yes",)}
    TIER_WHEN = {}
    NO_TIER_REASON = ""

    def admitted(self) -> Column:
        return yes_or_no(days(self.records["admitted"]) <= self.on)

    def codes(self, field: str) -> Column:
        # Sorted, so that the order in which they were typed makes no new pattern.
        lists = [
            None if codes is None else tuple(sorted(filter(None, codes.split(";"))))
            for codes in self.records[field]
        ]
        return Column.of(lists)

    def diagnosis_count(self) -> Column:
        return Column.of(
            [codes.count(";") + 1 if codes else None for codes in self.records["diagnoses"]]
        )

    def drug_count(self) -> Column:
        return self.codes("admission_drugs").map(len)

    def creatinine_admission(self) -> Column:
        return _measured(self._creatinine("creatinine_admission"))

    def creatinine_discharge(self) -> Column:
        """As in the paper, a patient who left without a second test is taken to be unchanged."""
        measured = self._creatinine("creatinine_discharge")
        unchanged = np.isnan(measured) & (days(self.records["discharged"]) <= self.on)
        return _measured(np.where(unchanged, self._creatinine("creatinine_admission"), measured))

    def _creatinine(self, field: str) -> NDArray[np.float64]:
        factors = [vocabulary.UMOL_PER_L_IN[unit] for unit in self.records["creatinine_unit"]]
        return np.array(self.records[field], np.float64) * factors


def _recorded(
    name: str, label: str, choices: Mapping[str, str] | None = None, unit: str = ""
) -> Fact:
    """A fact that is a field of the record, as it stands."""
    shape = Shape.CATEGORY if choices else Shape.NUMBER
    return Fact(label, shape, lambda timeline: Column.of(timeline.records[name]), choices, unit)


def _measured(values: NDArray[np.float64]) -> Column:
    return Column.of_array(np.nan_to_num(values), missing=np.isnan(values))


EpisodeTimeline.FACTS = {
    "admitted": Fact("Admitted", Shape.CATEGORY, EpisodeTimeline.admitted, YES_OR_NO),
    "age": _recorded("age", "Age"),
    "sex": _recorded("sex", "Sex", SEXES),
    "destination": _recorded("destination", "Destination", vocabulary.DESTINATIONS),
    "admission_type": _recorded("admission_type", "Admission type", vocabulary.ADMISSION_TYPES),
    "diagnoses": Fact("Diagnoses", Shape.CODES, lambda timeline: timeline.codes("diagnoses")),
    "diagnosis_count": Fact("Diagnoses", Shape.NUMBER, EpisodeTimeline.diagnosis_count),
    "admission_drugs": Fact(
        "Drugs at admission", Shape.CODES, lambda timeline: timeline.codes("admission_drugs")
    ),
    "drug_count": Fact("Number of drugs at admission", Shape.NUMBER, EpisodeTimeline.drug_count),
    "creatinine_admission": Fact(
        "Creatinine at admission", Shape.NUMBER, EpisodeTimeline.creatinine_admission, unit="µmol/L"
    ),
    "creatinine_discharge": Fact(
        "Creatinine at discharge", Shape.NUMBER, EpisodeTimeline.creatinine_discharge, unit="µmol/L"
    ),
    "leucocytes_admission": _recorded(
        "leucocytes_admission", "Leucocytes at admission", unit="G/L"
    ),
    "leucocytes_discharge": _recorded(
        "leucocytes_discharge", "Leucocytes at discharge", unit="G/L"
    ),
    "imaging_cost": _recorded("imaging_cost", "Imaging cost"),
    "laboratory_cost": _recorded("laboratory_cost", "Laboratory cost"),
    "nursing_hours": _recorded("nursing_hours", "Nursing hours"),
}

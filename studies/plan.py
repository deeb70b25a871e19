"""The settings of one study. With the same records, they repeat it."""

from datetime import date
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from practitioners.vocabulary import DOCTOR, PROFESSIONS

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]


class Plan(BaseModel):
    """A blank date is taken from the records, and the findings hold the plan with it filled in."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    start: Day | None = Field(None, title="From")
    end: Day | None = Field(None, title="To")
    test_from: Day | None = Field(None, title="Test from")
    seed: int = Field(1, ge=0, lt=2**32, title="Seed")

    # Each recipe names those of the options below that it reads.
    bootstraps: int = Field(1000, ge=100, le=5000, title="Bootstrap samples")
    profession: str = Field(DOCTOR, title="Profession")
    years_registered: bool = Field(True, title="Use years registered")
    bounded_only: bool = Field(False, title="Fit only the published card's bounded cells")
    all_professions: bool = Field(False, title="Give a tier also where most flags would be wrong")

    @field_validator("profession")
    @classmethod
    def _is_a_profession(cls, name: str) -> str:
        if name not in PROFESSIONS:
            raise ValueError(f"Choose one of {', '.join(PROFESSIONS)}.")
        return name

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.start and self.end and self.end < self.start:
            raise ValueError(f"The study ends on {self.end}, before it starts on {self.start}.")
        if self.test_from and self.start and self.test_from <= self.start:
            raise ValueError(f"Testing must start after {self.start}, to leave rows to train on.")
        if self.test_from and self.end and self.test_from > self.end:
            raise ValueError(f"Testing must start by {self.end}, when the study ends.")
        return self

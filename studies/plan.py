"""The settings of one study. With the same records, they repeat it."""

from datetime import date
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from practitioners.vocabulary import PROFESSIONS

EVERY_PROFESSION = "all"
PROFESSION_CHOICES = {EVERY_PROFESSION: "Every profession", **PROFESSIONS}

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]


class Plan(BaseModel):
    """A blank date is taken from the records, and the findings hold the plan with it filled in."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    start: Day | None = Field(
        None,
        title="From",
        description="Blank for the first month on record. Earlier complaints count as history.",
    )
    end: Day | None = Field(None, title="To", description="Blank for the last month on record.")
    test_from: Day | None = Field(
        None,
        title="Test from",
        description="Train on what was known before this day. Blank for a random split.",
    )
    seed: int = Field(
        1, ge=0, lt=2**32, title="Seed", description="The same seed gives the same random choices."
    )

    # Each recipe names those of the options below that it reads.
    bootstraps: int = Field(
        1000,
        ge=100,
        le=5000,
        title="Bootstrap samples",
        description="More are steadier, and slower.",
    )
    profession: str = Field(
        EVERY_PROFESSION, title="Profession", description="Whom the card is for."
    )
    years_registered: bool = Field(
        True,
        title="Use years registered",
        description="It tracks age. The report says what it adds.",
    )
    bounded_only: bool = Field(
        False,
        title="Fit only the published card's bounded cells",
        description="The paper's exact points stay as they are.",
    )
    all_professions: bool = Field(
        False,
        title="Give a tier also where most flags would be wrong",
        description="Otherwise a profession gets a tier only if it has one today, or at least 30%"
        " of those whom it flags draw a complaint within two years.",
    )

    @field_validator("profession")
    @classmethod
    def _is_a_profession(cls, name: str) -> str:
        if name not in PROFESSION_CHOICES:
            raise ValueError(f"Choose one of {', '.join(PROFESSION_CHOICES)}.")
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

"""The tests that a card may put to a fact. Each answers yes, no, or unknown."""

import math
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from scoring.engine.columns import Column, Facts

# Ordered so that the answer to several tests together is the least of their answers.
NO, UNKNOWN, YES = 0, 1, 2

Answers = NDArray[np.int8]
Cutoffs = Mapping[str, float | None]


class Part(BaseModel):
    """A piece of a card's document."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: object) -> Self:
        """A changed copy. `model_copy` would validate nothing, and keep cached properties."""
        return self.model_validate({n: getattr(self, n) for n in type(self).model_fields} | changes)


class Between(Part):
    at_least: float | None = None
    below: float | None = None

    def holds(self, value: float) -> bool:
        # "From 0" leaves nothing out, not even an age on a day before the birth.
        return (not self.at_least or value >= self.at_least) and (
            self.below is None or value < self.below
        )


class AboveCutoff(Part):
    """Strictly above, or else not above, the cut-off that the version has frozen for the fact."""

    above_cutoff: bool


# A code, or a numeric range of codes such as C77-C80 or I42.5-I42.9.
_CODE = r"[A-Za-z0-9_.]{1,40}"
_RANGE = r"[A-Z][0-9]{2}-[A-Z][0-9]{2}|[A-Z][0-9]{2}\.[0-9]-[A-Z][0-9]{2}\.[0-9]"


class Includes(Part):
    """A list has a code that starts with one of these."""

    includes: tuple[Annotated[str, StringConstraints(pattern=f"^({_CODE}|{_RANGE})$")], ...] = (
        Field(min_length=1)
    )

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        return tuple(prefix for code in self.includes for prefix in expand(code))


def expand(code: str) -> list[str]:
    first, _, last = code.replace(".", "").partition("-")
    if not last:
        return [first]
    if first[0] != last[0]:
        return []
    return [f"{first[0]}{n:0{len(first) - 1}}" for n in range(int(first[1:]), int(last[1:]) + 1)]


OneOf = tuple[str, ...]
Test = OneOf | Includes | AboveCutoff | Between
When = Mapping[str, Test]


def meaning(when: When) -> Hashable:
    """Equal for two conditions that differ only in how they are written."""

    def of(test: Test) -> Hashable:
        match test:
            case Between():
                return test.at_least or 0, test.below
            case Includes():
                return frozenset(test.prefixes)
            case AboveCutoff():
                return test.above_cutoff
            case _:
                return frozenset(test)

    return frozenset((name, of(test)) for name, test in when.items())


def implies(when: When, other: When) -> bool:
    """Whether all who meet the first condition meet the other."""

    def narrower(test: Test | None, wider: Test) -> bool:
        match test, wider:
            case Between() as span, Between() as outer:
                ends_inside = (span.below or math.inf) <= (outer.below or math.inf)
                return outer.holds(span.at_least or 0) and ends_inside
            case Includes() as codes, Includes() as sought:
                return all(prefix.startswith(sought.prefixes) for prefix in codes.prefixes)
            case tuple() as values, tuple() as allowed:
                return {*values} <= {*allowed}
            case _:
                return test == wider

    return all(narrower(when.get(name), test) for name, test in other.items())


def ask(when: When, facts: Facts, cutoffs: Cutoffs) -> Answers:
    """For each row, whether all the tests hold."""
    answers = np.full(len(facts), YES, np.int8)
    for name, test in when.items():
        column = facts.columns[name]
        holds = _predicate(test, column, cutoffs.get(name))
        by_value = [
            UNKNOWN if value is None or holds is None else YES if holds(value) else NO
            for value in column.values
        ]
        np.minimum(answers, np.array(by_value, np.int8)[column.codes], out=answers)
    return answers


def _predicate(test: Test, column: Column, cutoff: float | None) -> Callable[[Any], bool] | None:
    match test:
        case Between():
            return test.holds
        case Includes():
            matching = {code for code in column.members if code.startswith(test.prefixes)}
            return lambda codes: not matching.isdisjoint(codes)
        case AboveCutoff():
            return None if cutoff is None else lambda value: (value > cutoff) == test.above_cutoff
        case _:
            return test.__contains__

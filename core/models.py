"""What every kind of record shares: its rules, and the constraints that back them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Replace
from django.db.models.lookups import Exact

from core.fields import SEPARATOR


@dataclass(frozen=True)
class Rule:
    """A check across fields. `problem` takes their values, and blames the first."""

    fields: tuple[str, ...]
    problem: Callable[..., str | None]


def not_before(later: str, earlier: str, event: str) -> Rule:
    def problem(end: date | None, start: date | None) -> str | None:
        return f"{end} is before {event} ({start})." if end and start and end < start else None

    return Rule((later, earlier), problem)


class Record(models.Model):
    """A row that people enter, by page, API or file."""

    file_columns: ClassVar[tuple[str, ...]] = ()  # the fields that files hold, where not all
    rules: ClassVar[tuple[Rule, ...]] = ()

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Django sends post_save after its own transaction; the pending rescore must share ours.
        with transaction.atomic(savepoint=False):
            super().save(*args, **kwargs)

    def clean(self) -> None:
        problems = {
            rule.fields[0]: problem
            for rule in self.rules
            if (problem := rule.problem(*(getattr(self, name) for name in rule.fields)))
        }
        if problems:
            raise ValidationError(problems)


def one_of(field: str, choices: Iterable[str], *, blank: bool = True) -> models.CheckConstraint:
    allowed = [*map(str, choices), ""] if blank else [*map(str, choices)]
    return models.CheckConstraint(
        name=f"%(class)s_{field}_known", condition=Q((f"{field}__in", allowed))
    )


def each_one_of(field: str, choices: Iterable[str]) -> models.CheckConstraint:
    """For a `CodeListField`: not empty, and nothing is left once the known codes are struck out."""
    rest: Any = F(field)
    for code in [*sorted(map(str, choices), key=len, reverse=True), SEPARATOR]:
        rest = Replace(rest, Value(code), output_field=models.TextField())
    return models.CheckConstraint(
        name=f"%(class)s_{field}_known", condition=Q(Exact(rest, "")) & ~Q((field, ""))
    )


def in_order(earlier: str, later: str) -> models.CheckConstraint:
    return models.CheckConstraint(
        name=f"%(class)s_{later}_in_order", condition=Q((f"{later}__gte", F(earlier)))
    )


def not_blank(field: str) -> models.CheckConstraint:
    return models.CheckConstraint(name=f"%(class)s_{field}_given", condition=~Q((field, "")))


def between(field: str, low: float, high: float | None = None) -> models.CheckConstraint:
    condition = Q((f"{field}__gte", low)) if high is None else Q((f"{field}__range", (low, high)))
    return models.CheckConstraint(name=f"%(class)s_{field}_in_range", condition=condition)

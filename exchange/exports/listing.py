"""What a list must say of itself to be exported."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.forms import Form
from django_filters import FilterSet

from audit.models import About
from core.errors import Refused
from core.forms import check_filters
from core.permissions import Actor, Can, TrustedActor

Filters = Mapping[str, str]
Row = Sequence[Any]


class Listing:
    title: ClassVar[str]
    about: ClassVar[About]  # USER, the one who exports it, where it is of no kind of record
    needs: ClassVar[tuple[Can, ...]]  # all of these
    filterset: ClassVar[type[FilterSet] | None] = None
    columns: ClassVar[Mapping[str, Any]]  # for each heading, a field or an expression
    key = "pk"
    read_at_once: ClassVar[int] = 2_000

    def __init__(self, actor: Actor, filters: Filters) -> None:
        self.actor, self.filters = actor, filters

    def visible(self) -> QuerySet[Any]:
        """Whatever the filter, in the page's order."""
        raise NotImplementedError

    def chosen(self) -> QuerySet[Any]:
        if self.filterset is None:
            check_filters(Form({}), self.filters)
            return self.visible()
        mine = "mine" in {self.filters.get("list"), self.filters.get("show")}
        if mine and isinstance(self.actor, TrustedActor):
            raise Refused("“mine” is a user's own list, so it takes a sign-in or a token.")
        request: Any = SimpleNamespace(user=self.actor)
        found = self.filterset(dict(self.filters), self.visible(), request=request)
        check_filters(found.form, self.filters)
        return found.qs

    def rows(self, records: QuerySet[Any]) -> Iterable[Row]:
        """In any order, each with its record's key in front."""
        return records.values_list(self.key, *self.columns.values())


class ListingOfObjects(Listing):
    """For cells that a record works out, or withholds, as it does for the page."""

    columns: ClassVar[Mapping[str, str | Callable[[Any], Any]]]
    read_at_once = 500  # SQLite refuses a prefetch of a thousand

    def objects(self, records: QuerySet[Any]) -> Iterable[Any]:
        return records

    def rows(self, records: QuerySet[Any]) -> Iterable[Row]:
        cells = [self.key_of, *(c if callable(c) else _getter(c) for c in self.columns.values())]
        return ([cell(each) for cell in cells] for each in self.objects(records))

    def key_of(self, record: Any) -> Any:
        return attrgetter(self.key)(record)


def _getter(path: str) -> Callable[[Any], Any]:
    """Blank, if the path leads through something that is not there."""
    names = path.split(".")

    def get(value: Any) -> Any:
        for name in names:
            if value is not None:
                value = getattr(value, name)
        return value

    return get


def columns(*names: str, **elsewhere: Any) -> dict[str, Any]:
    """In the order of `names`. Each is the record's own field, unless it is found `elsewhere`."""
    return {name: elsewhere.get(name, name) for name in names}

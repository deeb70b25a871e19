from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from core.errors import Refused
from core.validators import not_one_of
from exchange.writing import write_csv
from operations.command import ForewarnCommand, day
from scoring import subjects
from scoring.calculation import calculate
from scoring.models import Version


class Command(ForewarnCommand):
    help = "Print each subject's score on one card as CSV, worked out from the records."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("card")
        parser.add_argument("--as-of", type=day, metavar="DATE", help="default: today")

    def handle(self, *, card: str, as_of: date | None, **_: Any) -> None:
        active = {version.card.slug: version for version in Version.objects.active()}
        if card not in active:
            raise Refused(not_one_of(card, active))
        write_csv(_rows(active[card], as_of or timezone.localdate()), self.stdout.write)


def _rows(version: Version, on: date) -> Iterator[Sequence[Any]]:
    yield ["subject", "card", "version", "score", "score_max", "tier"]
    kind, label = version.card.subject, (version.card.slug, version.number)
    for batch in subjects.every_batch(kind):
        calculation = calculate(kind, batch, on=on, versions=[version])
        results = zip(
            calculation.ids, calculation.results(version, calculation.pattern_of), strict=True
        )
        scored = {pk: result for pk, result in results if result}
        keys = subjects.keys(kind, scored.keys())
        yield from ((keys[pk], *label, *result[:3]) for pk, result in scored.items())

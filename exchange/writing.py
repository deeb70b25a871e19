from collections.abc import Callable, Iterable, Sequence
from typing import Any

from core import spreadsheets
from core.fields import SEPARATOR
from episodes.fields import NO_DRUGS


def write_csv(rows: Iterable[Sequence[Any]], write: Callable[[str], object]) -> None:
    """Each cell reads back as the value that it came from."""
    spreadsheets.write_csv((map(joined, row) for row in rows), write)


def joined(value: Any) -> Any:
    # No list but that of drugs is ever empty.
    return (SEPARATOR.join(value) or NO_DRUGS) if isinstance(value, list) else value

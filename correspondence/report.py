"""A document with headings and tables, as plain data. Every string is text, and never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.charts import Chart


@dataclass(frozen=True)
class Heading:
    text: str
    minor: bool = False


@dataclass(frozen=True)
class Text:
    text: str
    small: bool = False
    strong: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Quote:
    """Someone's own words, of any length, under a line that says whose."""

    source: str
    text: str


@dataclass(frozen=True)
class Caution:
    text: str


@dataclass(frozen=True)
class Figures:
    """A few headline values side by side, each after its label and before any detail."""

    items: Sequence[tuple[str, str] | tuple[str, str, str]]


@dataclass(frozen=True)
class Facts:
    rows: Sequence[tuple[str, str]]


class Column(NamedTuple):
    name: str
    share: int  # of the width, against the other columns'
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    ends_in_total: bool = False
    dense: bool = False  # smaller type, for many figures


@dataclass(frozen=True)
class NewPage:
    pass


Block = Heading | Text | Bullets | Quote | Caution | Figures | Facts | Table | Chart | NewPage


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    blocks: Sequence[Block]
    footer: str
    stamp: str = ""  # at the head of every page
    keywords: str = ""  # among the file's properties, where they are not compressed

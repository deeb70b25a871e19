"""A chart is plain data. A page shows its picture and its table, and a PDF the same picture."""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from django.http import HttpResponse

WIDTH, HEIGHT = 720, 260  # in CSS pixels
ROW_HEIGHT, ABOVE_ROWS, BELOW_ROWS = 22, 30, 44
# matplotlib styles each shape inline. Nothing in the picture may run or load.
PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


class Shape(Enum):
    BARS = auto()  # side by side, over categories
    STACKED = auto()
    LINES = auto()  # over categories, numbers or dates
    STEPS = auto()  # each value holds until the next
    ROWS = auto()  # horizontal and stacked, for categories with long names
    CURVE = auto()  # over numbers, with no markers


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    intervals: tuple[tuple[float, float], ...] = ()  # drawn on bars and rows


@dataclass(frozen=True)
class Marks:
    """Events of one kind, shown along the foot of a chart of dates."""

    name: str
    days: tuple[date, ...]


@dataclass(frozen=True)
class Chart:
    title: str
    shape: Shape
    x_label: str
    y_label: str
    x: tuple[Any, ...]
    series: tuple[Series, ...]
    levels: tuple[tuple[float, str], ...] = ()  # labelled lines across the chart
    marks: tuple[Marks, ...] = ()

    @property
    def height(self) -> int:
        if self.shape is Shape.ROWS:
            return ABOVE_ROWS + ROW_HEIGHT * max(len(self.x), 1) + BELOW_ROWS
        return HEIGHT

    @property
    def header(self) -> list[str]:
        return [self.x_label, *(each.name for each in self.series)]

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(self.x, *(each.values for each in self.series), strict=True))


@lru_cache(maxsize=256)
def picture(chart: Chart, file_type: str) -> bytes:
    """`svg` or `png`. matplotlib is slow to load, so it waits until it is used."""
    from core import drawing

    return drawing.draw(chart, file_type)


def svg_response(chart: Chart) -> HttpResponse:
    headers = {"Content-Security-Policy": PICTURE_POLICY}
    return HttpResponse(picture(chart, "svg"), "image/svg+xml", headers=headers)

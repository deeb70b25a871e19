"""Draws a chart with matplotlib. Reach it through `charts.py`, which loads it on first use."""

import io
import math
import threading
from datetime import date
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from core.charts import ABOVE_ROWS, BELOW_ROWS, WIDTH, Chart, Shape

INK, MUTED, LINE, PALE = "#16202e", "#525e70", "#d9dee6", "#7fb2e5"
# They differ in lightness too, and lines in their markers, so colour is never the only sign.
COLOURS = ["#1a559e", "#e39b1b", "#12283f", "#7fb2e5", "#a11d1d", "#5fae8b", "#6b4fb3", "#9aa4b2"]
MARKERS = "os^DvPX*"
MOST_LABELS, LONGEST_LABEL = 12, 34
ROOM_IN_A_LEGEND = 85  # characters
TIGHT_LEGEND: dict[str, Any] = {"fontsize": 7.5, "columnspacing": 1, "handletextpad": 0.4}
PIXELS_TO_AN_INCH, PRINT_DPI = 96, 220

mpl.rcParams.update(
    {
        "font.size": 9,
        "svg.fonttype": "none",
        "text.parse_math": False,  # a ward's name is only text
        "text.color": INK,
        "axes.labelcolor": MUTED,
        "axes.edgecolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.spines.left": False,
        "axes.axisbelow": True,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "grid.color": LINE,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "ytick.major.size": 0,
    }
)
_drawing = threading.Lock()  # its fonts and their caches are shared


def draw(chart: Chart, file_type: str) -> bytes:
    with _drawing:
        figure = Figure((WIDTH / PIXELS_TO_AN_INCH, chart.height / PIXELS_TO_AN_INCH))
        if chart.shape is Shape.ROWS:
            axes = _rows(figure, chart)
        else:
            axes = figure.add_axes((0.09, 0.17, 0.81 if chart.levels else 0.89, 0.7))
            _plot(axes, chart, _x_axis(axes, chart))
            _annotate(axes, chart)
        if len(chart.series) + len(chart.marks) > 1:
            corner: Any = "lower right" if chart.shape is Shape.ROWS else "lower left"
            crowded = sum(len(each.name) + 6 for each in chart.series) > ROOM_IN_A_LEGEND
            axes.legend(
                loc=corner,
                bbox_to_anchor=(0, 1.01, 1, 0),
                ncols=8,
                frameon=False,
                **(TIGHT_LEGEND if crowded else {}),
            )
        file = io.BytesIO()
        figure.savefig(file, format=file_type, dpi=PRINT_DPI)
    return file.getvalue()


def _rows(figure: Figure, chart: Chart) -> Axes:
    below, above = BELOW_ROWS / chart.height, ABOVE_ROWS / chart.height
    axes = figure.add_axes((0.32, below, 0.65, 1 - below - above))
    places, floor = np.arange(len(chart.x)), np.zeros(len(chart.x))
    for n, series in enumerate(chart.series):
        values = np.nan_to_num(np.array(series.values, float))
        style = _style(chart, n)
        if series.intervals:
            style["color"] = PALE
            axes.hlines(places, *np.array(series.intervals).T, color=INK, linewidth=1.4)
        axes.barh(places, values, 0.68, floor, edgecolor="white", linewidth=0.5, **style)
        floor = floor + values
    cut = LONGEST_LABEL
    axes.set_yticks(places, [x if len(x) <= cut else f"{x[: cut - 1]}…" for x in chart.x])
    axes.set_ylim(max(len(places), 1) - 0.5, -0.5)
    axes.set_xlabel(chart.y_label)
    axes.set_xlim(0, None if floor.any() else 1)
    axes.grid(visible=False, axis="y")
    axes.grid(visible=True, axis="x")
    _number(axes.xaxis)
    return axes


def _style(chart: Chart, n: int) -> dict[str, Any]:
    return {"label": chart.series[n].name, "color": COLOURS[n % len(COLOURS)]}


def _number(axis: Axis) -> None:
    axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))


def _x_axis(axes: Axes, chart: Chart) -> Any:
    """Gives the place of each value."""
    axes.set_xlabel(chart.x_label)
    if chart.x and isinstance(chart.x[0], date):
        locator = AutoDateLocator(minticks=3, maxticks=MOST_LABELS)  # type: ignore[no-untyped-call]
        axes.xaxis.set_major_locator(locator)
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    elif not chart.x or isinstance(chart.x[0], str):
        places, every = np.arange(len(chart.x)), math.ceil(len(chart.x) / MOST_LABELS) or 1
        axes.set_xticks(places[::every], chart.x[::every])
        return places
    return chart.x


def _plot(axes: Axes, chart: Chart, x: Any) -> None:
    count, floor = len(chart.series), np.zeros(len(chart.x))
    for n, series in enumerate(chart.series):
        values = np.array(series.values, float)
        style = _style(chart, n)
        if chart.shape is Shape.BARS:
            places = np.array(x) + 0.8 * ((n + 0.5) / count - 0.5)
            if series.intervals:
                style["color"] = PALE
                axes.vlines(places, *np.array(series.intervals).T, color=INK, linewidth=1.4)
            axes.bar(places, values, 0.8 / count, **style)
        elif chart.shape is Shape.STACKED:
            axes.bar(x, values, 0.7, bottom=floor, edgecolor="white", linewidth=0.5, **style)
            floor = floor + np.nan_to_num(values)
        elif chart.shape is Shape.STEPS:
            axes.step(x, values, where="post", linestyle="--" if n else "-", linewidth=2, **style)
        elif chart.shape is Shape.CURVE:
            axes.plot(x, values, linestyle="--" if n else "-", linewidth=2, **style)
            axes.margins(x=0)
        else:
            axes.plot(x, values, marker=MARKERS[n % len(MARKERS)], markersize=4, **style)


def _annotate(axes: Axes, chart: Chart) -> None:
    for level, label in chart.levels:
        axes.axhline(level, color=MUTED, linewidth=0.8, linestyle=":")
        axes.text(1.01, level, label, transform=axes.get_yaxis_transform(), va="center")
    for n, marks in enumerate(chart.marks):
        axes.plot(
            np.array(marks.days),
            np.full(len(marks.days), 0.05 + 0.07 * n),
            MARKERS[n % len(MARKERS)],
            color=COLOURS[(n + len(chart.series)) % len(COLOURS)],
            markersize=5,
            label=marks.name,
            transform=axes.get_xaxis_transform(),
        )
    axes.set_ylabel(chart.y_label)
    # The usual margin grows with what lies below zero, which is not shown.
    top = 1.05 * axes.dataLim.y1 if axes.dataLim.y0 < 0 else axes.get_ylim()[1]
    axes.set_ylim(0, max(top, 1))
    _number(axes.yaxis)

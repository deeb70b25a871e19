"""The report as text. A chart is left out, and its table stays."""

import shutil
import textwrap
from collections.abc import Iterator

from core.charts import Chart
from correspondence import report as parts
from correspondence.sheet import one_line

WIDEST_PROSE = 100


def as_text(report: parts.Report) -> str:
    paragraphs = [f"{one_line(report.title)}\n{report.subtitle}"]
    paragraphs += [text for block in report.blocks for text in _written(block)]
    return "\n\n".join(paragraphs)


def _written(block: parts.Block) -> Iterator[str]:
    match block:
        case parts.Heading(text, minor):
            yield f"{one_line(text)}\n{('-' if minor else '=') * len(text)}"
        case Chart(title):
            yield from _written(parts.Heading(title, minor=True))
        case parts.Text(text):
            yield _wrapped(text)
        case parts.Bullets(items):
            yield "\n".join(_wrapped(item, "- ") for item in items)
        case parts.Figures(items):
            yield "\n".join(
                _wrapped(f"{label}: {'; '.join(filter(None, rest))}", "- ")
                for label, *rest in items
            )
        case parts.Facts(rows):
            yield "\n".join(one_line(f"{label}: {value}") for label, value in rows)
        case parts.Table():
            yield _table(block)


def _wrapped(text: str, mark: str = "") -> str:
    width = min(shutil.get_terminal_size((WIDEST_PROSE, 0)).columns, WIDEST_PROSE)
    return textwrap.fill(
        one_line(text), width, initial_indent=mark, subsequent_indent=" " * len(mark)
    )


def _table(block: parts.Table) -> str:
    rows = [
        [one_line(cell) for cell in row] for row in [[c.name for c in block.columns], *block.rows]
    ]
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    pads = [str.rjust if column.numeric else str.ljust for column in block.columns]
    return "\n".join(
        "  ".join(pad(cell, n) for pad, cell, n in zip(pads, row, widths, strict=True)).rstrip()
        for row in rows
    )

"""The report as text. A chart is left out, and its table stays."""

import io
import shutil
import textwrap
from collections.abc import Iterator

from rich import box, console, table

from correspondence import report as parts
from correspondence.sheet import one_line

WIDEST_PROSE, WIDEST_TABLE = 100, 160


def as_text(report: parts.Report) -> str:
    paragraphs = [f"{one_line(report.title)}\n{report.subtitle}"]
    paragraphs += [text for block in report.blocks for text in _written(block)]
    return "\n\n".join(paragraphs)


def _written(block: parts.Block) -> Iterator[str]:
    match block:
        case parts.Heading(text, minor):
            yield f"{one_line(text)}\n{('-' if minor else '=') * len(text)}"
        case parts.Text(text):
            yield _wrapped(text)
        case parts.Bullets(items):
            yield "\n".join(_wrapped(item, "- ") for item in items)
        case parts.Figures(items):
            yield "\n".join(
                _wrapped(f"{label}: {'. '.join(filter(None, rest))}", "- ")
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
    drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in block.columns:
        justify: console.JustifyMethod = "right" if column.numeric else "left"
        drawn.add_column(one_line(column.name), justify=justify, overflow="fold")
    for row in block.rows:
        drawn.add_row(*map(one_line, row))
    text, width = io.StringIO(), shutil.get_terminal_size((WIDEST_TABLE, 0)).columns
    plain = console.Console(file=text, width=width, markup=False, emoji=False, color_system=None)
    plain.print(drawn)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

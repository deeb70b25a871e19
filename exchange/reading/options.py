"""What a person can say about a file, and what the reader asks when the file leaves it open."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from anyascii import anyascii
from pydantic import BaseModel, ConfigDict

from core.errors import Refused
from core.validators import not_one_of, quoted
from exchange.formats import Format

IGNORE = "ignore"
DateOrder = Literal["", "dmy", "mdy"]
DecimalMark = Literal["", "point", "comma"]
# anyascii spells the Greek mu as "m", which would turn µmol into mmol.
SIGNS = str.maketrans({"#": "no", "&": "and", "\N{GREEK SMALL LETTER MU}": "u"})
BETWEEN_DIGITS = re.compile(r"(?<=\d)[^a-z0-9<>+]+(?=\d)")  # category 1.11 is not 11.1


def plain(text: str) -> str:
    """Headings and categories are the same if only case, accents, spaces or punctuation differ."""
    words = anyascii(text.lower().translate(SIGNS)).lower()
    return ".".join(filter(None, map(_letters, BETWEEN_DIGITS.split(words)))) or text.strip()


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9<>+]", "", text)


class Options(BaseModel):
    """Whatever is blank is worked out from the file."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    sheet: str = ""
    encoding: str = ""
    date_order: DateOrder = ""
    decimal_mark: DecimalMark = ""
    # For a heading, its field or IGNORE. Headings that the file lacks do no harm.
    columns: dict[str, str] = {}
    # For a field, Forewarn's value for each of the agency's own. "" leaves the cell blank.
    values: dict[str, dict[str, str]] = {}
    every_row: dict[str, str] = {}  # a category for a field that has no column
    expected: list[str] = []  # headings that the file must have, since someone has just typed them

    def check(self, layout: Format) -> None:
        for name in self.columns.values():
            if name != IGNORE and name not in layout.targets:
                raise Refused(f"The field {not_one_of(name, layout.targets)}")
        given = [(name, [ours]) for name, ours in self.every_row.items()]
        for name, values in given + [(n, [*each.values()]) for n, each in self.values.items()]:
            if not (choices := name in layout.fields and layout.choices(name)):
                raise Refused(f"{quoted(name)} is not a field that has categories.")
            for ours in values:
                if not ours and name in layout.required:
                    raise Refused(f"A value is required for {name}, so none can be left blank.")
                if ours and ours not in choices:
                    raise Refused(f"For {name}, {not_one_of(ours, choices)}")

    def over(self, kept: "Options") -> Self:
        """These options, with a kept mapping for the headings and values that they leave out."""
        values = {
            name: _overlaid(self.values.get(name, {}), kept.values.get(name, {}))
            for name in kept.values | self.values
        }
        columns = _overlaid(self.columns, kept.columns)
        return self.model_copy(update={"columns": columns, "values": values})


def _overlaid(new: dict[str, str], old: dict[str, str]) -> dict[str, str]:
    replaced = set(map(plain, new))
    return {name: value for name, value in old.items() if plain(name) not in replaced} | new


@dataclass(frozen=True)
class Question:
    option: Literal["sheet", "encoding", "date_order", "decimal_mark"]  # the one that answers it
    text: str
    choices: dict[str, str]  # a label for each answer


class Misfit(Refused):
    """Some columns must be mapped or ignored first."""


class Unanswered(Refused):
    """The file can be read in more than one way."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.text for question in questions))
        self.questions = questions

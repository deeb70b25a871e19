"""What a survey finds in a file, as data that a page can ask about."""

from dataclasses import dataclass, field

from exchange.reading.options import Question


@dataclass(frozen=True)
class Column:
    header: str  # on one line; the key for `Options.columns`
    field: str  # one of the format's `targets`, or "" if the column is left out
    samples: list[str]
    ignored: bool = False  # left out because the options say so
    resembles: str = ""  # a field: the file is refused until this column is mapped or ignored


@dataclass(frozen=True)
class Category:
    """One of the agency's own values."""

    field: str
    value: str
    rows: int


@dataclass(frozen=True)
class Survey:
    sheets: list[str] = field(default_factory=list)  # none in a text file
    sheet: str = ""
    header_row: int = 0
    rows: int = 0
    columns: list[Column] = field(default_factory=list)  # none until the sheet is known
    missing: list[str] = field(default_factory=list)  # required fields with no column
    faults: list[str] = field(default_factory=list)  # all that is wrong with the header
    unknown: list[Category] = field(default_factory=list)  # the commonest first
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def readable(self) -> bool:
        """Whether `read` will give a sheet, though it may refuse rows."""
        return not (self.faults or self.questions)

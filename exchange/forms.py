from typing import Any, NamedTuple

from django import forms

from exchange import mappings
from exchange.formats import FORMATS
from exchange.models import Upload
from exchange.models.imports import KINDS, MAX_NAME_LENGTH
from exchange.reading import IGNORE, MAX_BYTES, MAX_ROWS, Category, Column, Options, Survey
from exchange.reading.text import CODE_PAGES

# Together they stay within the 1,000 fields that Django takes from one form.
MOST_COLUMNS, MOST_VALUES = 700, 250
BLANK = "(blank)"  # an answer, where "" is none
FROM_THE_FILE = {"": "As the file shows"}
READING = {
    "date_order": ("Dates such as 05/03/2024", {"dmy": "Day first", "mdy": "Month first"}),
    "decimal_mark": ("Decimal mark", {"point": "Point, as in 1.5", "comma": "Comma, as in 1,5"}),
    "encoding": ("Text encoding", CODE_PAGES),
}


def meanings(kind: str, field: str) -> list[tuple[str, str]]:
    return [(ours or BLANK, label) for ours, label in mappings.meanings(kind, field).items()]


def meaning(answer: str) -> str:
    return "" if answer == BLANK else answer


class UploadForm(forms.Form):
    kind = forms.ChoiceField(label="What the file holds", choices=KINDS, widget=forms.RadioSelect)
    file = forms.FileField(
        max_length=MAX_NAME_LENGTH,
        help_text=(
            f"CSV, TSV, xlsx, xls or ods, of up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,}"
            " rows. Only you can see what is in it, and it is deleted once it is loaded."
        ),
        widget=forms.FileInput({"data-largest": MAX_BYTES}),
    )


class SeenForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)


class ConfirmForm(SeenForm):
    skip_invalid = forms.BooleanField(required=False)


class Line(NamedTuple):
    about: Any  # a Column or a Category
    field: forms.BoundField


class AnswersForm(SeenForm):
    """All that a survey leaves open or may have wrong."""

    def __init__(self, data: Any, upload: Upload) -> None:
        super().__init__(data, initial={"revision": upload.revision})
        self.kind, self.survey = upload.record.kind, upload.survey or Survey()
        survey, given = self.survey, upload.options
        self.questions = [
            self._choice(q.option, q.text, q.choices.items(), widget=forms.RadioSelect)
            for q in survey.questions
        ]
        sheets = {"sheet": ("Sheet", {name: name for name in survey.sheets})}
        self.settings = [
            self._choice(name, label, (FROM_THE_FILE | choices).items(), getattr(given, name))
            for name, (label, choices) in (sheets | READING).items()
            if name not in self.fields and name != ("encoding" if survey.sheets else "sheet")
        ]
        self.every_row = {
            name: self._for_every_row(name, given.every_row.get(name, ""))
            for name in [*survey.missing, *given.every_row]
            if FORMATS[self.kind].choices(name)
        }
        columns = [each for each in survey.columns if mappings.can_be_kept(each.header)]
        self.columns = [self._column(n, each) for n, each in enumerate(columns[:MOST_COLUMNS])]
        values = [each for each in survey.unknown if mappings.can_be_kept(each.value)]
        lines = [self._value(n, each) for n, each in enumerate(values[:MOST_VALUES])]
        self.values = sorted(lines, key=lambda line: line.about.field)
        self.values_left_off = len(survey.unknown) - len(lines)

    def _choice(
        self, name: str, label: str, choices: Any, initial: str | None = None, **options: Any
    ) -> forms.BoundField:
        """With no initial answer, one is required."""
        self.fields[name] = forms.ChoiceField(
            label=label, choices=list(choices), initial=initial, required=initial is None, **options
        )
        return self[name]

    def _for_every_row(self, name: str, initial: str) -> forms.BoundField:
        choices = {"": "A column holds it"} | FORMATS[self.kind].choices(name)
        return self._choice(f"every_{name}", f"Every row's {name}", choices.items(), initial)

    def _column(self, place: int, column: Column) -> Line:
        choices, label = meanings(self.kind, mappings.HEADING), f"Column “{column.header}”"
        if column.resembles and not (column.field or column.ignored):
            field = self._choice(f"column_{place}", label, [("", "Choose…"), *choices], "")
        else:
            field = self._choice(f"column_{place}", label, choices, column.field or IGNORE)
        return Line(column, field)

    def _value(self, place: int, category: Category) -> Line:
        choices = [("", "Refuse these rows"), *meanings(self.kind, category.field)]
        label = f"“{category.value}” in {category.field}"
        return Line(category, self._choice(f"value_{place}", label, choices, ""))

    def _is_another_table(self) -> bool:
        """Then the columns on the form are not the ones that will be read."""
        sheet, changed = self.cleaned_data.get("sheet"), self.changed_data
        return "encoding" in changed or ("sheet" in changed and sheet != self.survey.sheet)

    def clean(self) -> None:
        if self.columns and not self._is_another_table():
            chosen = {self.cleaned_data.get(field.name) for _, field in self.columns}
            for name in FORMATS[self.kind].required:
                if name not in chosen and not self.cleaned_data.get(f"every_{name}"):
                    self.add_error(None, f"Choose the column that holds {name}.")

    def options(self) -> Options:
        """A column that was recognised, and left so, needs no mapping."""
        answers = self.cleaned_data
        given = {field.name: answers[field.name] for field in [*self.questions, *self.settings]}
        same = {name: answers[field.name] for name, field in self.every_row.items()}
        given["every_row"] = {name: value for name, value in same.items() if value}
        if self._is_another_table():
            return Options(**given)
        columns = {
            column.header: answer
            for column, field in self.columns
            if (answer := answers[field.name])
            and answer != (IGNORE if column.ignored else column.field)
        }
        values: dict[str, dict[str, str]] = {}
        for category, field in self.values:
            if answer := answers[field.name]:
                values.setdefault(category.field, {})[category.value] = meaning(answer)
        return Options(**given, columns=columns, values=values)

"""What someone would need in order to check a study, or to repeat it."""

import shlex
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.utils import timezone

from correspondence.sheet import long_date
from studies.models import Study
from studies.options import Option, options_of


def rows(study: Study) -> list[tuple[str, str]]:
    return list(_rows(study))


def _rows(study: Study) -> Iterator[tuple[str, str]]:
    asker = "The monthly run" if study.month else study.asked_by
    yield "Asked for by", f"{asker}, on {long_date(timezone.localdate(study.asked_at))}"
    yield "Card to beat" if study.recipe else "Card", study.card_name
    for option in options_of(study.recipe):
        if (value := getattr(study.plan, option.field)) is not None:
            yield option.label, _in_words(option, value)
    if findings := study.findings:
        for name, count in findings.data.counts.items():
            yield name[:1].upper() + name[1:], f"{count:,}"
        yield "Digest of the records", findings.data.digest
    if study.repeats:
        yield "Repeats", f"{study.repeats}. {_against(study, study.repeats)}".strip()
    yield "Command", command(study)


def _in_words(option: Option, value: Any) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case date():
            return long_date(value)
        case _:
            return option.choices.get(value, str(value))


def _against(study: Study, earlier: Study) -> str:
    if not (study.findings and earlier.findings):
        return ""
    if study.findings.data.digest != earlier.findings.data.digest:
        return "The records have changed since."
    if study.version_id != earlier.version_id:
        return "The records are the same, but another card leads now."
    # A monthly check has results that a repeat of it does not.
    same = study.findings.results.items() <= earlier.findings.results.items()
    return (
        f"The records are the same, {'and so are the results' if same else 'but not the results'}."
    )


def command(study: Study) -> str:
    version = study.version
    which = ["--card-version", str(version.number)] if version else ["--draft", str(study.draft_id)]
    validating = ["validate", study.card.slug, *which]
    words = ["forewarn", *(["derive", study.recipe] if study.recipe else validating)]
    for option in options_of(study.recipe):
        value = getattr(study.plan, option.field)
        if option.kind is bool:
            words += [] if value == option.default else [option.flag]
        elif value is not None:
            words += [option.flag, str(value)]
    return shlex.join(words)

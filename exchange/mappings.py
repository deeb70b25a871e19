"""The agency's kept mapping: what its own headings and categories mean, for each kind of file."""

import re
from collections import abc
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Agency
from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor, Can, require
from core.validators import not_one_of, quoted
from exchange.formats import FORMATS
from exchange.models.mappings import LONGEST_TEXT, Mapping
from exchange.reading.options import IGNORE, Options, plain

HEADING = ""  # in place of a field
MOST_AT_ONCE = 2_000
LONGEST_FOLDED = 2_000  # PostgreSQL indexes no longer text, and folding can spell out a sign

Pairs = abc.Mapping[str, str | None]


class Entry(NamedTuple):
    field: str
    theirs: str
    ours: str | None  # None forgets it


def meanings(kind: str, field: str) -> dict[str, str]:
    """What a heading, or a field's value, can be mapped to, with a label for each."""
    layout = FORMATS[kind]
    if field == HEADING:
        return {IGNORE: "Leave it out"} | {name: name for name in layout.targets}
    choices = layout.choices(field) if field in layout.fields else {}
    return choices | {"": "Leave it blank"} if choices and field not in layout.required else choices


def can_be_kept(theirs: str) -> bool:
    storable = not any(each == "\0" or "\ud800" <= each <= "\udfff" for each in theirs)
    short = len(theirs) <= LONGEST_TEXT and len(plain(theirs)) <= LONGEST_FOLDED
    return storable and short and bool(theirs.strip())


def _is_place(heading: str) -> bool:
    """How the reader names a column with no heading. In another file it may hold anything."""
    return bool(re.fullmatch(r"column [a-z]{1,2}", heading, re.IGNORECASE))


def places_in(options: Options) -> dict[str, str]:
    return {name: field for name, field in options.columns.items() if _is_place(name)}


def with_kept(kind: str, options: Options) -> Options:
    values: dict[str, dict[str, str]] = {}
    for each in Mapping.objects.filter(kind=kind):
        values.setdefault(each.field, {})[each.theirs] = each.ours
    return options.over(Options(columns=values.pop(HEADING, {}), values=values))


def keep(*, actor: Actor, kind: str, options: Options) -> None:
    """The options' headings and values. The sheet and the date order belong to one file."""
    change(actor=actor, kind=kind, entries=entries_of(options.columns, options.values))


@transaction.atomic
def change(*, actor: Actor, kind: str, entries: list[Entry]) -> None:
    require(actor, Can.IMPORT)
    if len(entries) > MOST_AT_ONCE:
        raise ValidationError(f"At most {MOST_AT_ONCE:,} headings and values are mapped at once.")
    if not entries:
        return
    Agency.objects.select_for_update().get()  # a mapping that is new has no row to lock
    kept = {(each.field, each.folded): each for each in Mapping.objects.filter(kind=kind)}
    changes: dict[str, dict[str, object]] = {}
    for (field, folded), entry in {_validated(kind, each): each for each in entries}.items():
        stored = kept.get((field, folded))
        before = stored.ours if stored else None
        if entry.ours == before or (field == HEADING and _is_place(entry.theirs)):
            continue
        row = stored or Mapping(kind=kind, field=field, folded=folded, theirs=entry.theirs)
        if entry.ours is None:
            row.delete()
        else:
            row.ours = entry.ours
            row.save()
        step = {"from": _in_words(before), "to": _in_words(entry.ours)}
        changes.setdefault(field or "headings", {})[f"“{entry.theirs}”"] = step
    if changes:
        audit.record(actor, Verb.MAPPING_CHANGED, About.SETTING, kind, changes)


def entries_of(columns: Pairs, values: abc.Mapping[str, Pairs]) -> list[Entry]:
    if HEADING in values:
        raise ValidationError({"values": "A column's name is blank."})
    fields = {HEADING: columns, **values}
    return [Entry(field, *pair) for field, pairs in fields.items() for pair in pairs.items()]


def _validated(kind: str, entry: Entry) -> tuple[str, str]:
    """Gives what identifies it."""
    allowed = meanings(kind, entry.field)
    if not allowed:
        fault = f"{quoted(entry.field)} is not a column of {kind} that has categories."
    elif not can_be_kept(entry.theirs):
        fault = f"{quoted(entry.theirs)} is not text of 1 to {LONGEST_TEXT} characters."
    elif entry.ours is not None and entry.ours not in allowed:
        fault = not_one_of(entry.ours, filter(None, allowed))
    else:
        return entry.field, plain(entry.theirs)
    raise ValidationError({"columns" if entry.field == HEADING else "values": fault})


def _in_words(ours: str | None) -> str | None:
    return "(blank)" if ours == "" else ours

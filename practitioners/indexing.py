"""Writes the search index. A duplicate's names are filed under the record that was kept."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from core import bulk
from core.fields import SEPARATOR
from practitioners import names, spelling
from practitioners.models import NameKey, Practitioner, Spelling


def index(ids: Sequence[int]) -> None:
    """File these records' people anew. Each name's keys are stored in the order of its words."""
    merged = Practitioner.objects.filter(merged_into__isnull=False)
    kept = {pk for (pk,) in bulk.read(merged.filter(pk__among=ids), ["merged_into"])}
    people = sorted(kept.union(ids)) if kept else ids
    others: dict[int, list[str]] = defaultdict(list)
    for pk, name, former in _named(merged.filter(merged_into__among=people), "merged_into"):
        others[pk] += [name, *former.split(SEPARATOR)]
    words: set[str] = set()
    for some in bulk.chunks(people):
        named = _named(Practitioner.objects.filter(pk__among=some, merged_into=None), "id")
        rows = [
            (pk, key)
            for pk, name, former in named
            for key in _keys(name, former, others.get(pk, ()))
        ]
        words |= {key.partition(" ")[0] for _, key in rows}
        bulk.delete(NameKey.objects.filter(practitioner__id__among=some))
        bulk.insert(NameKey, ["practitioner", "key"], rows)
    _learn(words)


def _keys(name: str, former: str, others: Sequence[str]) -> Iterable[str]:
    keys = names.keys(name)
    if former or others:
        keys += [key for each in [*former.split(SEPARATOR), *others] for key in names.keys(each)]
    return dict.fromkeys(keys)


def _named(records: QuerySet[Practitioner], owner: str) -> list[tuple[int, str, str]]:
    return bulk.read(records, [owner, "name", "former_names"])


def _learn(words: Iterable[str]) -> None:
    """A word is never removed: once no name has it, it leads to nobody."""
    new = set(filter(spelling.is_correctable, words))
    known = Spelling.objects.filter(clue__among={word[: spelling.STEM] for word in new})
    new -= {word for (word,) in bulk.read(known, ["word"])}
    if rows := sorted((clue, word) for word in new for clue in spelling.clues(word)):
        bulk.insert(Spelling, ["clue", "word"], rows)

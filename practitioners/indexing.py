"""Writes the search index. A duplicate's names are filed under the record that was kept."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from django.db.models import QuerySet

from core import bulk
from core.fields import SEPARATOR
from practitioners import names, spelling
from practitioners.models import NameKey, Practitioner, Spelling


def index(ids: Collection[int]) -> None:
    """File these records' people anew. Each name's keys are stored in the order of its words."""
    merged = Practitioner.objects.filter(merged_into__isnull=False)
    kept = {pk for (pk,) in bulk.read(merged.filter(pk__among=ids), ["merged_into"])}
    people = sorted(kept.union(ids)) if kept else ids
    others: dict[int, list[str]] = defaultdict(list)
    for pk, name, former in _named(merged.filter(merged_into__among=people), "merged_into"):
        others[pk] += [name, *former.split(SEPARATOR)]
    named = _named(Practitioner.objects.filter(pk__among=people, merged_into=None), "id")
    words: set[str] = set()

    def rows() -> Iterator[tuple[int, str]]:
        for pk, name, former in named:
            keys = names.keys(name)
            if former or pk in others:
                keys += [k for n in [*former.split(SEPARATOR), *others[pk]] for k in names.keys(n)]
            for key in dict.fromkeys(keys):
                words.add(key.partition(" ")[0])
                yield pk, key

    NameKey.objects.filter(practitioner__among=people).delete()
    bulk.insert(NameKey, ["practitioner", "key"], rows())
    _learn(words)


def _named(records: QuerySet[Practitioner], owner: str) -> list[tuple[int, str, str]]:
    return bulk.read(records, [owner, "name", "former_names"])


def _learn(words: Iterable[str]) -> None:
    """A word is never removed: once no name has it, it leads to nobody."""
    new = set(filter(spelling.is_correctable, words))
    known = Spelling.objects.filter(clue__among={word[: spelling.STEM] for word in new})
    new -= {word for (word,) in bulk.read(known, ["word"])}
    if rows := sorted((clue, word) for word in new for clue in spelling.clues(word)):
        bulk.insert(Spelling, ["clue", "word"], rows)

"""A name that is replaced becomes a former name."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from core import bulk
from core.fields import SEPARATOR
from practitioners import names
from practitioners.models import NameKey, Practitioner
from practitioners.models.practitioner import FormerNamesField


def former_names(former: Sequence[str], old: str, new: str) -> list[str]:
    """A change of accents, capitals or word order is no new name."""
    known = {key for name in [new, *former] for key in names.keys(name)}
    added = [old.replace(SEPARATOR, ",")] if set(names.keys(old)) - known else []
    return [name for name in [*former, *added] if name != new][-FormerNamesField.max_codes :]


def keep_replaced_names(ids: Collection[int], replaced: Collection[str]) -> None:
    """An import says which names it overwrote, and not whose. The index, not yet renewed, does."""
    spelt = {keys[0]: name for name in replaced if (keys := names.keys(name))}
    if not spelt:
        return
    filed: dict[int, list[str]] = defaultdict(list)
    stale = NameKey.objects.filter(key__among=spelt).order_by("id")
    for person, key in bulk.read(stale, ["practitioner", "key"]):
        filed[person].append(spelt[key])
    # A duplicate's names are filed under the kept record, so a person's records are read together.
    records: dict[int, list[Practitioner]] = defaultdict(list)
    for record in Practitioner.objects.records_of(filed).order_by("pk"):
        records[record.scored_id].append(record)
    changed, rows = set(ids), []
    for person, own in records.items():
        held = {
            key for each in own for n in [each.name, *each.former_names] for key in names.keys(n)
        }
        lost = [name for name in filed[person] if names.keys(name)[0] not in held]
        for record, old in zip((each for each in own if each.pk in changed), lost, strict=False):
            former = former_names(record.former_names, old, record.name)
            rows.append((SEPARATOR.join(former), record.pk))
    bulk.update(Practitioner, ["former_names"], rows)

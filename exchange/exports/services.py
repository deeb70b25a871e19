from array import array
from collections.abc import Iterator, Sequence

from audit.models import About, Verb
from audit.reads import record_read
from core.bulk import chunks
from core.permissions import OPERATOR, Actor, require
from core.progress import Progress, unwatched
from exchange.exports import EXPORTS
from exchange.exports.listing import Filters, Listing, Row
from exchange.exports.records import Trail, TrailRows


def export(
    *,
    actor: Actor,
    kind: str,
    filters: Filters | None = None,
    file_type: str = "csv",
    as_recorded: bool = False,
    progress: Progress = unwatched,
) -> Iterator[Row]:
    """The header, and then the list's rows in its page's order, unless `as_recorded`.

    One query fixes which records are in it, so none is missed or repeated when it moves in the
    list. They are then read a few at a time, so no query stays open for a slow download.
    """
    listing = EXPORTS[kind](actor, filters or {})
    for permission in listing.needs:
        require(actor, permission)
    chosen = listing.chosen().prefetch_related(None)
    ordered = chosen.order_by("pk") if as_recorded else chosen
    keys = array("q", ordered.values_list(listing.key, flat=True).iterator())
    # The operator's two copies of an unchanged trail must be the same.
    if not (actor is OPERATOR and isinstance(listing, Trail | TrailRows)):
        detail = {
            "list": kind,
            "format": file_type,
            "records": len(keys),
            "filters": listing.filters,
        }
        subject = actor.username if listing.about is About.USER else ""
        record_read(actor, Verb.FILE_EXPORTED, listing.about, subject, detail)
    return _rows(listing, keys, progress)


def _rows(listing: Listing, keys: Sequence[int], progress: Progress) -> Iterator[Row]:
    yield list(listing.columns)
    for number, batch in enumerate(chunks(keys, listing.read_at_once)):
        progress(f"Exporting {len(keys):,} records", number * listing.read_at_once / len(keys))
        # Through `visible` again, so a case that has just been restricted is left out.
        records = listing.visible().filter((f"{listing.key}__among", batch)).order_by()
        place = {key: n for n, key in enumerate(batch)}
        for row in sorted(listing.rows(records), key=lambda row: place[row[0]]):
            yield row[1:]

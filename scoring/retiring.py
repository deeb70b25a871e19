"""Takes snapshots out of the histories, for an undone import. None is ever destroyed."""

from django.db.models import QuerySet

from core import bulk
from scoring.models import RetiredSnapshot, Snapshot

# The undo's audit event gives the number under this name, and `verify` holds the archive to it.
RETIRED = "scores_retired"
_SOURCES = {
    "original_id": "id",
    "practitioner_id": "practitioner",
    "episode_id": "episode",
    "pattern": "pattern",
    "run": "run",
}


def retire(snapshots: QuerySet[Snapshot]) -> int:
    """The database refuses to delete one until the archive has its copy."""
    bulk.copy(snapshots, RetiredSnapshot, _SOURCES)
    return bulk.delete(snapshots)

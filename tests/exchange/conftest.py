import pytest

from audit.models import Event
from complaints.models import Complaint, Respondent
from episodes.models import Episode
from interventions.models import Flag
from practitioners.models import Practitioner
from scoring.models import Pending, Snapshot
from tests.helpers import csv_rows


@pytest.fixture
def ingest(forewarn, tmp_path):
    """Ingests a file of these lines."""

    def run(kind, *lines, options=()):
        file = tmp_path / f"{kind}.csv"
        file.write_text("\n".join(lines), encoding="utf-8", newline="")
        return forewarn("ingest", kind, file, *options)

    return run


@pytest.fixture
def exported(forewarn):
    """The rows of an export, as tuples of these columns."""

    def run(kind, *columns):
        rows = csv_rows(forewarn("export", kind).out)
        return [tuple(row[name] for name in columns) for row in rows]

    return run


@pytest.fixture
def everything(agency):
    """All that an ingest can write, read without leaving an event."""
    models = [Practitioner, Complaint, Respondent, Episode, Pending, Snapshot, Flag, Event]
    return lambda: [list(model.objects.order_by("pk").values()) for model in models]

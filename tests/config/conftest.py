import csv

import pytest

from config import mail
from tests.accounts.bodies import filled
from tests.accounts.table import ALLOWED
from tests.config.records import furnish
from tests.config.support import SENDER, mail_server
from tests.helpers import days_ago


@pytest.fixture
def mailbox(settings):
    with mail_server() as mailbox:
        settings.MAIL_SERVER = mail.server(mailbox.url, SENDER)
        yield mailbox


@pytest.fixture
def api_requests(mailbox):
    """Furnishes the agency. Gives a valid method, path and body for all that the API does."""

    def make(reader, **doctor_values):
        ids = furnish(reader, **doctor_values)
        return [
            (row.method, row.path.format(**ids).removeprefix("/api/v1/"), filled(row.body, ids))
            for row in ALLOWED
            if row.path.startswith("/api/") and row.path not in {"/api/v1/schema/", "/api/v1/docs/"}
        ]

    return make


@pytest.fixture
def grow(forewarn, tmp_path):
    """Imports numbered doctors, each with a complaint and so a flag, and as many episodes.

    They share a few names and dates, so that every list has ties to break.
    """

    def load(kind, rows):
        with (file := tmp_path / f"{kind}.csv").open("w", newline="") as opened:
            writer = csv.DictWriter(opened, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        ran = forewarn("ingest", kind, file)
        assert ran.ok, ran.err

    def add(numbers):
        names = ["Sam Smith", "Sal Sanders Smith", "Ann Smith"]
        gp = {"profession": "doctor", "specialty": "general_practice", "sex": "male"}
        load(
            "practitioners",
            [{"registration_number": f"D{n}", "name": names[n % 3], **gp} for n in numbers],
        )
        load(
            "complaints",
            [
                {"reference": f"C{n}", "registration_number": f"D{n}", "received": days_ago(n % 2)}
                for n in numbers
            ],
        )
        complex_stay = {"age": 50, "leucocytes_admission": 8, "leucocytes_discharge": 22}
        load(
            "episodes",
            [
                {"episode_id": f"E{n}", "patient_id": "P1", "admitted": days_ago(n % 2)}
                | complex_stay
                for n in numbers
            ],
        )

    return add

"""What an earlier version stored is still whole after `init`."""

from contextlib import nullcontext

import pytest

from tests.end_to_end.installation import Installation
from tests.end_to_end.services import fresh_database


@pytest.mark.parametrize(
    "database", [lambda: nullcontext(""), fresh_database], ids=["SQLite", "PostgreSQL"]
)
def test_decisions_from_before_interventions_still_verify(tmp_path, database):
    with database() as url:
        site = Installation(tmp_path, DATABASE_URL=url)
        site.run_module("tests.end_to_end.earlier_home")
        site.run("init")
        # A decision that was lost or changed would no longer match its audit event.
        assert "the scores and flags of 2 subjects agree" in site.run("verify").stdout

import pytest
from django.db import connection

from core import bulk
from core.signals import bulk_saved


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite needs no such statistics")
def test_the_planner_knows_of_an_imports_rows_before_they_are_joined(forewarn, tmp_path):
    size, known, file = bulk.ANALYZED_FROM + 7, [], tmp_path / "register.csv"
    rows = ["registration_number,profession", *(f"D{n},doctor" for n in range(size))]
    file.write_text("\n".join(rows))

    def look(sender, **_):
        with connection.cursor() as cursor:
            table = sender._meta.db_table
            cursor.execute("SELECT reltuples FROM pg_class WHERE relname = %s", [table])
            known.append(cursor.fetchone()[0])

    bulk_saved.connect(look)
    try:
        assert forewarn("ingest", "practitioners", file).ok
    finally:
        bulk_saved.disconnect(look)
    assert known == [size]

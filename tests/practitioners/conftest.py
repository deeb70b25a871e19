import pytest

from tests.config.support import results


@pytest.fixture
def find(api):
    client = api("officer")

    def numbers(query):
        found = results(client, "practitioners/", search=query)
        return " ".join(sorted(row["registration_number"] for row in found))

    return numbers


@pytest.fixture
def load(forewarn, tmp_path):
    """Ingests a file of names by number."""

    def ingest(names):
        file = tmp_path / "register.csv"
        rows = "".join(f"{number},{name},doctor\n" for number, name in names.items())
        file.write_text(f"registration_number,name,profession\n{rows}", encoding="utf-8")
        assert forewarn("ingest", "practitioners", file).ok

    return ingest

import pytest

from exchange import reading
from exchange.formats import FORMATS


@pytest.fixture
def saved(tmp_path, db):
    """A file, with no suffix to go by, of these bytes or this text."""

    def save(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(saved):
    def run(content, kind="practitioners", **options):
        return reading.read(saved(content), FORMATS[kind], reading.Options(**options))

    return run


@pytest.fixture
def survey(saved):
    def run(content, kind="practitioners", **options):
        return reading.survey(saved(content), FORMATS[kind], reading.Options(**options))

    return run


@pytest.fixture
def columns(read):
    """Those of a file that has nothing wrong with it."""

    def run(content, kind="practitioners", **options):
        sheet = read(content, kind, **options)
        assert sheet.problems == []
        return sheet.columns

    return run

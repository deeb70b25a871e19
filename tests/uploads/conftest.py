import pytest


@pytest.fixture
def ada(pages):
    return pages("administrator", name="ada")


@pytest.fixture
def script(api):
    return api("administrator", name="feed")


@pytest.fixture
def idle_worker():
    """No import is taken up, until the fixture's value is called and a sweep comes."""
    lost = pytest.MonkeyPatch()
    lost.setattr("exchange.tasks.work_on_import.apply_async", lambda *args, **kwargs: None)
    yield lost.undo
    lost.undo()

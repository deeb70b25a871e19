"""core/jobs.py and core/progress.py, by way of a study."""

import subprocess
import sys
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import OperationalError, connection
from kombu.exceptions import OperationalError as BrokerAway

from accounts.models import User
from audit.models import Event, Verb
from core import jobs
from core.errors import Refused
from core.progress import part, progress_bar, unwatched
from correspondence.models import Notice
from governance.models import Proposal
from studies import services, tasks
from studies.models import Study
from studies.plan import Plan
from tests.config.support import text_of
from tests.studies.canned import derived, finding, messages_lost, raising


@pytest.fixture
def ada(pages):
    return pages("administrator", name="ada")


@pytest.fixture
def waiting(ada):
    with messages_lost():
        return services.start(actor=ada.user, study=services.derivation("prone", Plan()))


def swept(work):
    with finding(work):
        tasks.sweep()
    return Study.objects.get()


def test_the_sweep_makes_up_for_a_lost_message(waiting):
    assert (waiting.status, waiting.position) == ("running", ("Waiting for a worker", 0))
    study = swept(derived())
    assert (study.status, study.position) == ("finished", ("Finished", 100))


def test_no_letter_or_import_waits_for_a_study(ada):
    with patch("studies.tasks.run.apply_async") as send:
        ada.post("/studies/derive/prone/")
    assert send.call_args.kwargs == {"queue": "forewarn-studies"}


def test_a_study_holds_no_transaction_while_it_works(waiting):
    depths, outside = [], len(connection.atomic_blocks)
    swept(lambda *_: depths.append(len(connection.atomic_blocks)) or derived())
    assert depths == [outside]


def test_a_broker_that_is_away_loses_no_study(ada):
    with patch("studies.tasks.run.apply_async", side_effect=BrokerAway):
        assert ada.post("/studies/derive/prone/").status_code == 302
    assert swept(derived()).status == "finished"


def test_a_job_run_beside_itself_and_again_is_done_once(waiting):
    runs = []

    def work(study, _):
        runs.append(study.pk)
        tasks.run(study.pk)
        return derived()

    swept(work)
    with finding(work):
        tasks.run(waiting.pk)
        tasks.run(waiting.pk + 1)
    assert runs == [waiting.pk]
    assert Proposal.objects.count() == Notice.objects.count() == 1
    assert Event.objects.filter(verb=Verb.STUDY_FINISHED).count() == 1


def test_a_dead_workers_job_is_taken_up(waiting, settings):
    hold = "import sys, filelock; held = filelock.FileLock(sys.argv[1]).acquire(); print(); input()"
    lock = settings.HOME.path / "jobs" / waiting.name_in_home
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-uc", hold, lock], **pipes) as worker:
        worker.stdout.readline()
        assert swept(derived()).status == "running"
        worker.kill()
    assert swept(derived()).status == "finished"


@pytest.mark.parametrize("cut", [SystemExit, OperationalError])
def test_a_job_that_is_always_cut_off_is_given_up(waiting, cut):
    for _ in range(jobs.MOST_ATTEMPTS):
        with finding(raising(cut())), pytest.raises(cut):
            services.RUNNER.run(waiting.pk)
    assert swept(derived()).problem == jobs.INTERRUPTED


@pytest.mark.parametrize(
    ("error", "problem"),
    [
        (Refused("Too few <i>events."), "Too few <i>events."),
        (ValidationError(["One.", "Two."]), "One. Two."),
        (PermissionDenied(), jobs.REFUSED),
        (KeyError("a secret"), jobs.UNEXPECTED),
    ],
)
def test_a_refusal_or_a_fault_ends_the_job_and_is_told(ada, waiting, error, problem):
    study = swept(raising(error))
    assert (study.status, study.problem, study.attempts) == ("failed", problem, 1)
    assert problem in text_of(ada.get(study.get_absolute_url()))
    assert Notice.objects.get().text == f"{study} ended without a result."
    assert Event.objects.get(verb=Verb.STUDY_FINISHED).detail.values["problem"] == problem


def test_a_fault_while_storing_leaves_no_draft(waiting):
    with patch("studies.models.digest_of", side_effect=[KeyError, ""]):
        study = swept(derived())
    assert (study.problem, study.findings, Proposal.objects.count()) == (jobs.UNEXPECTED, None, 0)


def test_a_fault_after_the_commit_leaves_the_result(waiting):
    def work(study, progress):
        services.RUNNER.work(study, progress)
        raise KeyError

    with finding(derived()):
        jobs.Runner(Study, "", work).run(waiting.pk)
    assert Study.objects.get().status == "finished"


@pytest.mark.parametrize("loss", [{"roles": ["officer"]}, {"is_active": False}])
@pytest.mark.parametrize("while_it_runs", [False, True])
def test_someone_who_has_lost_the_role_gets_no_draft(waiting, loss, while_it_runs):
    def work(*_):
        assert while_it_runs
        User.objects.update(**loss)
        return derived()

    if not while_it_runs:
        User.objects.update(**loss)
    assert swept(work).problem == "ada, who asked for it, may no longer run studies."
    assert Proposal.objects.count() == Notice.objects.count() == 0


def test_the_page_follows_the_job_and_reloads_at_its_end(ada, waiting):
    address, seen = waiting.get_absolute_url(), []

    def work(_, progress):
        part(progress, 0.5, 1)("Fitting", 0.5)
        seen.append(ada.get(address, headers={"HX-Request": "true"}))
        return derived()

    swept(work)
    assert "Fitting: 75% done" in text_of(seen[0])
    assert "HX-Refresh" not in seen[0].headers
    assert ada.get(address, headers={"HX-Request": "true"}).headers["HX-Refresh"] == "true"
    assert "hx-trigger" not in ada.get(address).text


def test_the_bar_is_drawn_only_on_a_terminal_and_only_on_standard_error(capsys, monkeypatch):
    with progress_bar() as progress:
        assert progress is unwatched
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with progress_bar() as progress:
        progress("Fitting [bold]", 0.5)
    out, err = capsys.readouterr()
    assert (out, "Fitting [bold]" in err, "50%" in err) == ("", True, True)

"""Every change that can move a score leads to one rescore, whatever becomes of the message."""

from contextlib import suppress

import pytest
import time_machine
from django.db import IntegrityError, connection, transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from audit.models import Event
from complaints.models import Complaint, Respondent
from episodes.models import Episode
from interventions.models import Flag
from practitioners.models import Practitioner
from scoring import tasks
from scoring.models import Activation, Pattern, Pending, Points, Run, Snapshot, Version
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.scoring.support import change, change_part, flags, key, on, result, stored

pytestmark = pytest.mark.usefixtures("agency")


def prone(doctor):
    return stored(doctor).get("prone", {}).get("score")


def everything():
    return [list(model.objects.order_by("pk").values()) for model in (Snapshot, Run, Flag, Event)]


def test_a_plain_save_of_a_practitioner_or_an_episode_rescores():
    doctor, stay = practitioner(), episode()
    complaint(doctor)
    doctor.specialty, stay.age = "dermatology", 85
    doctor.save()
    stay.save()
    assert (prone(doctor), stored(stay)["pca"]["score"]) == (6, 16)


def test_a_plain_create_and_delete_of_a_respondent_rescore():
    doctor = practitioner()
    case = Complaint.objects.create(reference="C1", received=days_ago(0))
    respondent = Respondent.objects.create(complaint=case, practitioner=doctor)
    assert prone(doctor) == 4
    respondent.delete()
    assert prone(doctor) is None


def test_moving_a_respondent_rescores_both_practitioners():
    wrong, right = practitioner(), practitioner()
    respondent = complaint(wrong).respondents.get()
    respondent.practitioner = right
    respondent.save()
    assert (prone(wrong), prone(right)) == (None, 4)


def test_a_new_date_rescores_everyone_whom_the_complaint_names():
    doctors = [practitioner(), practitioner()]
    case = complaint(*doctors)
    complaint(*doctors)
    assert [prone(doctor) for doctor in doctors] == [7, 7]
    case.received = days_ago(400)
    case.save()
    assert [prone(doctor) for doctor in doctors] == [5, 5]


@pytest.mark.parametrize(
    ("values", "score"),
    [
        ({"excluded": "duplicate"}, 4),
        ({"excluded": "misattributed"}, 4),
        ({"excluded": "vexatious"}, 4),
        ({"outcome": "withdrawn"}, 7),
        ({"outcome": "not_substantiated"}, 7),
    ],
)
def test_only_an_exclusion_takes_a_complaint_out_and_only_for_that_practitioner(values, score):
    doctor, colleague = practitioner(), practitioner()
    complaint(doctor, colleague)
    change_part(complaint(doctor, colleague), doctor, **values)
    assert (prone(doctor), prone(colleague)) == (score, 7)


def test_a_change_that_is_rolled_back_leaves_nothing_pending(no_worker):
    doctor = practitioner()
    Pending.objects.all().delete()
    before = everything()
    with suppress(ZeroDivisionError), transaction.atomic():
        complaint(doctor)
        assert Pending.objects.exists()
        raise ZeroDivisionError
    assert not Pending.objects.exists()
    assert everything() == before


def test_the_sweep_redoes_a_lost_message_once(forewarn, request):
    doctor = practitioner()
    restart = request.getfixturevalue("no_worker")
    complaint(doctor)
    assert (stored(doctor)["prone-hp"]["pending"], flags(doctor)) == (True, [])
    assert forewarn("verify").ok

    restart()
    tasks.sweep()
    assert flags(doctor) == []  # the first message may yet arrive
    with time_machine.travel(timezone.now() + tasks.RUNG_AGAIN_AFTER * 2):
        tasks.sweep()
    score = stored(doctor)["prone"]
    assert (score["score"], score["pending"], score["cause"]) == (4, False, "complaint_lodged")
    assert [flag["tier"] for flag in flags(doctor)] == ["letter"]

    after = everything()
    tasks.sweep()
    assert everything() == after


def test_tasks_that_come_late_out_of_order_and_twice_change_nothing(no_worker):
    doctor = practitioner()
    complaint(doctor)
    change(doctor, sex="female", specialty="psychiatry")
    *earlier, latest = Pending.objects.order_by("pk").values_list("pk", flat=True)
    tasks.rescore(latest)
    after = everything()

    for pending_id in [*earlier, latest, *earlier]:
        tasks.rescore(pending_id)
    assert everything() == after
    assert prone(doctor) == 3
    assert not Pending.objects.exists()


def test_a_task_that_dies_before_its_flag_stores_no_score_and_is_still_owed(no_worker):
    doctor = practitioner()
    complaint(doctor)
    no_worker()

    def die_at_the_flag(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE")) and Flag._meta.db_table in sql:
            raise MemoryError
        return execute(sql, *rest)

    with pytest.raises(MemoryError), connection.execute_wrapper(die_at_the_flag):
        tasks.sweep_on_start()
    assert stored(doctor) == {}
    tasks.sweep_on_start()
    assert (prone(doctor), len(flags(doctor))) == (4, 1)


@pytest.mark.parametrize("error", [OperationalError("refused"), OSError("disk full")])
def test_a_complaint_is_lodged_although_the_broker_is_down(api, error):
    doctor = practitioner()
    body = {"received": str(days_ago(0)), "respondents": [{"registration_number": key(doctor)}]}

    def fail(*args, **kwargs):
        raise error

    with pytest.MonkeyPatch.context() as broker:
        broker.setattr("scoring.tasks.rescore.apply_async", fail)
        assert api("officer").post("/api/v1/complaints/", body, format="json").status_code == 201
    assert prone(doctor) is None
    tasks.sweep_on_start()
    assert prone(doctor) == 4


def test_the_nightly_pass_touches_only_those_who_are_due():
    with on("2025-03-01"):
        due, not_due = (practitioner(birth_date=born) for born in ["1980-09-01", "1980-10-01"])
        complaint(due, received="2023-03-10")
        complaint(not_due, received="2023-03-11")
        # No signal hears of this, so it shows in the score of whoever is rescored.
        Practitioner.objects.update(sex="female")
    with on("2025-03-10"):
        assert [stored(doctor)["prone"]["pending"] for doctor in (due, not_due)] == [True, False]
        tasks.sweep()
        score = stored(due)["prone"]
        assert (*result(score), score["cause"], score["pending"]) == (2, 2, "", "time", False)
        assert result(stored(not_due)["prone"]) == (4, 4, "letter")


@pytest.mark.parametrize(
    ("model", "values", "scores"),
    [
        (Practitioner, {"specialty": "dermatology"}, (6, 25)),
        (Respondent, {"excluded": "duplicate"}, (None, 25)),
        (Episode, {"age": 85}, (4, 16)),
    ],
)
def test_verify_catches_an_unsignalled_update_and_rescore_repairs_it(
    forewarn, model, values, scores
):
    doctor, stay = practitioner(), episode()
    complaint(doctor)
    model.objects.update(**values)

    ran = forewarn("verify")
    assert not ran.ok
    assert [key(subject) in ran.err for subject in (doctor, stay)] == [
        model is not Episode,
        model is Episode,
    ]
    assert forewarn("rescore").ok
    assert (prone(doctor), stored(stay)["pca"]["score"]) == scores
    assert forewarn("verify").ok


def test_rescore_scores_and_init_change_nothing_that_is_up_to_date(forewarn):
    complaint(practitioner())
    episode()
    before = everything()
    for command in ["rescore", "scores prone --as-of 2020-01-01", "init"]:
        assert forewarn(*command.split()).ok
    assert everything() == before


def test_a_correction_appends_and_keeps_what_was_known_before():
    doctor = practitioner()
    complaint(doctor)
    history = Snapshot.objects.order_by("pk").values_list("pk", "pattern__facts", "run__as_of")
    before = list(history)
    complaint(doctor, received=days_ago(30))
    assert list(history.all())[:-1] == before


@pytest.mark.parametrize(
    "statement", ["UPDATE {table} SET {column} = {column}", "DELETE FROM {table}"]
)
@pytest.mark.parametrize(
    ("model", "column"),
    [
        (Version, "document"),
        (Activation, "version_id"),
        (Pattern, "digest"),
        (Points, "score"),
        (Run, "as_of"),
        (Snapshot, "pattern_id"),
    ],
)
def test_the_database_refuses_to_rewrite_scores_and_versions(model, column, statement):
    practitioner()
    sql = statement.format(table=model._meta.db_table, column=column)
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        connection.cursor().execute(sql)

"""Where each record came from, and taking an import back."""

import pytest
from django.db import IntegrityError, transaction

from complaints.models import Complaint, Entry
from complaints.services.records import add_respondent
from complaints.services.timeline import add_note
from complaints.services.workflow import link_cases, take_case
from core import bulk
from core.errors import Conflict
from core.permissions import OPERATOR
from episodes.models import Episode
from exchange import services
from exchange.models import Import, Overwritten
from exchange.obstacles import CASEWORK
from interventions.challenges.statements import issue_statement
from interventions.models import Batch, BatchItem, Flag
from interventions.services.decisions import claim_flag
from operations.verification import verify
from practitioners import services as register
from practitioners.models import DeclaredConflict, Practitioner
from scoring import census, retiring
from scoring.models import RetiredSnapshot, Snapshot
from scoring.services import rescore_all_pending
from tests.exchange.loads import CASES, REGISTER, STAYS, Files, assert_verified, gp, state, undo
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.interventions.support import Course, decide, ok
from tests.scoring.support import change, flags, key, listed, on


@pytest.fixture
def files(agency, tmp_path):
    return Files(tmp_path)


def cases(doctor, count, prefix="C", more=""):
    return [f"{prefix}{n},{key(doctor)},{days_ago(n)},treatment{more}" for n in range(count)]


def causes(doctor):
    history = Snapshot.objects.filter(practitioner=doctor).order_by("pk")
    return list(history.values_list("run__cause", flat=True))


def refusal(record, actor=OPERATOR):
    before = state()
    with pytest.raises(Conflict) as refused:
        services.undo(actor=actor, record=record)
    assert state() == before
    return str(refused.value).removeprefix(f"{record} cannot be undone. ")


def test_each_record_knows_the_import_that_last_changed_it(files):
    by_hand = practitioner()
    first = files.load("practitioners", REGISTER, gp("D1"), gp("D2"))
    second = files.load("practitioners", REGISTER, gp("D1"), gp("D2", "Bo Ng"), gp("D3"))
    lodged = complaint(by_hand, reference="C0")
    third = files.load("complaints", CASES, f"C0,{key(by_hand)},{days_ago(0)},fees_servicing")

    def sources():
        records = [*Practitioner.objects.order_by("pk"), lodged]
        return [Import.objects.last_to_change(each) for each in records]

    assert sources() == [None, first, second, second, third]
    undo(second)
    assert sources() == [None, first, first, third]


def test_the_command_takes_back_records_and_flags_and_the_file_loads_again(files, forewarn):
    empty = state()
    people = files.load("practitioners", REGISTER, *(gp(f"D{n}") for n in range(101)))
    rows = [f"C{n},D{n},{days_ago(1)},fees_servicing,Overcharged." for n in range(101)]
    history = files.load("complaints", f"{CASES},summary", *rows)
    census.take()
    assert Flag.objects.count() == 101
    assert f"{history} names some of its practitioners" in forewarn("undo", people.pk).err
    assert "101 new rows removed" in forewarn("undo", history.pk).out
    assert forewarn("undo", people.pk).ok
    assert state() == empty
    assert_verified()
    assert "undone already" in forewarn("undo", people.pk).err
    assert "There is no import" in forewarn("undo", 10**30).err

    summaries = [
        e["detail"] for e in listed("audit", verb="file.undone") if "removed" in e["detail"]
    ]
    assert [(d["removed"], d["flags_withdrawn"], d["scores_retired"]) for d in summaries] == [
        (101, 0, 303),
        (101, 101, 0),
    ]
    assert files.load("practitioners", REGISTER, *(gp(f"D{n}") for n in range(101))).new == 101
    assert files.load("complaints", f"{CASES},summary", *rows).new == 101
    assert Flag.objects.count() == 101
    assert_verified()


def test_overwritten_values_come_back_with_what_followed_from_them(files):
    doctor, other = practitioner(name="Ann Old", former_names=["Ann Older"]), practitioner()
    complaint(doctor, reference="C0", summary="Rude.")
    before = state()
    renamed = files.load("practitioners", REGISTER, gp(key(doctor), "Ann New"))
    amended = files.load(
        "complaints",
        f"{CASES},excluded,restricted,summary",
        f"C0,{key(doctor)},{days_ago(9)},fees_servicing,duplicate,yes,Worse.",
        f"C0,{key(other)},{days_ago(9)},sexual_boundaries,,yes,Worse.",
    )
    assert Complaint.objects.get().urgent
    undo(amended)
    undo(renamed)
    assert state() == before
    assert not Overwritten.objects.exists()

    def last(verb):
        return listed("audit", verb=verb)[0]["detail"]

    assert last("practitioner.changed")["name"] == {"from": "Ann New", "to": "Ann Old"}
    assert last("complaint.changed")[f"practitioner {key(other)}"] == "removed"
    assert last("complaint.restored")["excluded"] == {"from": "duplicate", "to": ""}
    assert last("complaint.access")["restricted"] == {"from": True, "to": False}


def test_a_flag_that_it_raised_goes_back_down_and_the_history_says_why(files):
    doctor = practitioner()
    complaint(doctor)
    before = state()
    record = files.load("complaints", CASES, *cases(doctor, 12))
    assert flags(doctor)[0]["tier"] == "referral"
    undo(record)
    assert state() == before
    assert causes(doctor)[-2:] == ["import", "import_undone"]


def test_a_flag_that_a_later_complaint_would_have_opened_stays(files):
    doctor = practitioner()
    record = files.load("complaints", CASES, *cases(doctor, 12))
    opened, lodged = Flag.objects.get(), complaint(doctor)
    undo(record)
    flag = Flag.objects.get(pk=opened.pk)
    assert (flag.tier, flag.complaint_ids, flag.held_because) == ("letter", [lodged.pk], "")


@pytest.mark.parametrize("already_flagged", [True, False])
def test_imports_about_one_practitioner_can_be_undone_in_either_order(files, already_flagged):
    doctor = practitioner()
    if already_flagged:
        complaint(doctor)
    before = state()
    first, second = (files.load("complaints", CASES, *cases(doctor, 12, each)) for each in "AB")
    undo(first)
    assert Flag.objects.get().tier == "referral"
    undo(second)
    assert state() == before


def test_a_deferral_made_while_it_was_being_written_stands(files, api):
    """On PostgreSQL, nothing keeps a supervisor from a flag while complaints are loaded."""
    doctor, supervisor = practitioner(), api("supervisor")
    complaint(doctor)

    def meanwhile(step, done):
        if step == "Indexing":
            ok(decide(supervisor, doctor, "deferred", until=str(days_ago(-9))))

    path = files.write(f"{CASES},excluded", *cases(doctor, 1, more=",duplicate"))
    undo(services.ingest(actor=OPERATOR, kind="complaints", path=path, progress=meanwhile).record)
    assert Flag.objects.get().deferred_until == days_ago(-9)


def load_death(files, stay):
    row = f"LAST,{stay.patient_id},{days_ago(1)},{days_ago(0)},death"
    return files.load("episodes", "episode_id,patient_id,admitted,discharged,destination", row)


def test_a_follow_up_starts_again_when_the_last_imported_death_is_undone(files, api):
    coordinator, stay = api("coordinator"), episode()
    course = Course.start(coordinator, stay)
    first = load_death(files, stay)
    header = "episode_id,patient_id,admitted,destination"
    second = files.load("episodes", header, f"AGAIN,{stay.patient_id},{days_ago(0)},death")
    undo(first)
    assert course.state == "cancelled"
    undo(second)
    assert course.state == "arranging"
    assert "recorded in error" in ok(coordinator.get("/api/v1/notices/"))["results"][0]["text"]


def test_a_follow_up_that_a_person_cancelled_stays_so(files, api):
    course = Course.start(api("coordinator"), stay := episode())
    ok(course.step("cancel", text="Declined."))
    undo(load_death(files, stay))
    assert course.state == "cancelled"


def test_a_flag_dismissed_on_the_word_of_an_imported_death_stops_an_undo(files, api):
    record = load_death(files, stay := episode())
    ok(decide(api("coordinator"), stay, "dismissed"))
    assert refusal(record) == f"{key(stay)}: flag decided."


def test_a_case_goes_back_to_the_officer_whom_an_imported_restriction_dropped(files, user):
    doctor = practitioner()
    lodged = complaint(doctor, reference="C0")
    take_case(actor=user("officer", name="oli"), complaint_id=lodged.pk)
    before = state()
    record = files.load("complaints", f"{CASES},restricted", *cases(doctor, 1, more=",yes"))
    assert Complaint.objects.get().assignee is None
    undo(record)
    assert state() == before
    assert "Assigned to oli again" in Entry.objects.latest("pk").title


@pytest.mark.parametrize("still_may", [True, False])
def test_named_staff_come_back_so_that_a_case_is_as_closed_as_it_was(files, user, still_may):
    named, other, friend = user("supervisor"), user("supervisor", name="other"), practitioner()
    lodged = complaint(doctor := practitioner(), reference="C0", restricted=True)
    lodged.named_staff.add(named)
    DeclaredConflict.objects.create(user=named, practitioner=friend)
    record = files.load("complaints", CASES, *cases(friend, 1))
    assert Complaint.objects.visible_to(other).exists()
    if not still_may:
        DeclaredConflict.objects.create(user=named, practitioner=doctor)
    undo(record)
    assert Complaint.objects.visible_to(named).exists() == still_may
    assert Complaint.objects.visible_to(other).exists() != still_may


def test_an_import_can_be_undone_before_it_is_scored(files, no_worker):
    stay = episode()
    row = f"E9,{stay.patient_id},{days_ago(3)},{days_ago(1)},death"
    records = [
        files.load("episodes", "episode_id,patient_id,admitted,discharged,destination", row),
        files.load("practitioners", REGISTER, gp("D1")),
    ]
    for record in records:
        services.undo(actor=OPERATOR, record=record)
    rescore_all_pending()
    assert (Episode.objects.get(), Flag.objects.get().held_because) == (stay, "")
    assert_verified()


@pytest.mark.parametrize(("restored", "flagged"), [("death", False), ("home", True)])
def test_another_stays_flag_goes_with_a_death_but_not_with_time(files, restored, flagged):
    header = "episode_id,patient_id,admitted,destination"
    files.load("episodes", header, f"E1,P1,2020-01-01,{restored}")
    record = files.load("episodes", header, "E1,P1,2020-01-01,nursing_home")
    dates = f"{days_ago(8)},{days_ago(1)}"
    files.load("episodes", STAYS, f"E2,P1,{dates},home,50,urgent,I50.0,80,8,22")
    assert Flag.objects.exists()
    with on(days_ago(-60)):
        undo(record)
    assert Flag.objects.exists() == flagged


def test_a_restricted_case_leaves_nothing_in_a_history(files):
    doctor = practitioner()
    undo(files.load("complaints", f"{CASES},restricted", *cases(doctor, 1, more=",yes")))
    assert causes(doctor) == ["register"]
    assert RetiredSnapshot.objects.get().practitioner_id == doctor.pk


def test_someone_once_named_in_a_restricted_case_is_rescored_when_it_goes(files):
    first, other = practitioner(), practitioner()
    record = files.load("complaints", f"{CASES},restricted", *cases(first, 1, more=",yes"))
    undo(files.load("complaints", CASES, *cases(other, 1)))
    complaint(other)
    undo(record)
    assert causes(other) == ["register", "import_undone"]


def test_the_import_that_named_a_practitioner_is_the_one_to_undo_first(files):
    people = files.load("practitioners", REGISTER, gp("D1"))
    named = files.load("complaints", CASES, *cases(doctor(), 1))
    files.load("complaints", CASES, f"C0,D1,{days_ago(5)},treatment")
    assert refusal(people) == f"{named} names some of its practitioners: undo that first."


def test_scores_cannot_be_destroyed_and_verify_sees_any_that_are_moved(files):
    undo(files.load("practitioners", REGISTER, gp("D1")))
    change(practitioner(), sex="female")
    earlier = Snapshot.objects.filter(pk=Snapshot.objects.earliest("pk").pk)
    for rows in [earlier, RetiredSnapshot.objects.all()]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            bulk.delete(rows)
    assert retiring.retire(earlier) == 1
    assert "taken out of a history" in "".join(verify().problems)


def queue_for_acceptance(staff):
    choices = dict.fromkeys(["approve", "by_email", "confirm_told"], False)
    batch = Batch.objects.create(asked_by=staff.user, reason="Read them.", **choices)
    BatchItem.objects.create(batch=batch, flag=Flag.objects.get(), revision=1)


def case():
    return Complaint.objects.get(reference="C0").pk


def doctor():
    return Practitioner.objects.get(registration_number="D1")


def merge(staff):
    ids = {"duplicate_id": practitioner().pk, "kept_id": doctor().pk}
    register.merge(actor=staff.user, reason="One person.", **ids)


ON_CASES = {
    "C0: note added": lambda s: add_note(actor=s.user, complaint_id=case(), text="Rang."),
    "C0: case assigned": lambda s: take_case(actor=s.user, complaint_id=case()),
    "C0: link changed": lambda s: link_cases(
        actor=s.user, complaint_id=complaint(practitioner()).pk, reference="C0"
    ),
    "C0: complaint changed": lambda s: add_respondent(
        actor=s.user, complaint_id=case(), practitioner=practitioner(), issues=["fees_servicing"]
    ),
    "D1: flag claimed": lambda s: claim_flag(actor=s.user, flag_id=Flag.objects.get().pk),
    "D1: flag decided": lambda s: ok(decide(s, doctor(), "dismissed")),
    "D1: statement issued": lambda s: issue_statement(actor=s.user, practitioner_id=doctor().pk),
    "D1: records merged": merge,
    "Batch items rest on its flags": queue_for_acceptance,
}


@pytest.mark.parametrize("why", ON_CASES)
def test_casework_stops_an_undo_and_an_administrator_learns_of_no_case(files, api, user, why):
    practitioner(registration_number="D1")
    row = f"C0,D1,{days_ago(1)},fees_servicing,{days_ago(0)}"
    record = files.load("complaints", f"{CASES},notified", row)
    ON_CASES[why](api("supervisor"))
    assert why in refusal(record)
    assert refusal(record, user("administrator")) == CASEWORK


def test_work_on_a_register_entry_stops_an_undo(files, api, user):
    staff, administrator = api("supervisor"), user("administrator")
    record = files.load("practitioners", REGISTER, gp("D1"))
    complaint(doctor(), reference="SECRET", restricted=True)
    assert refusal(record) == "D1: named in complaint SECRET."
    assert refusal(record, administrator) == CASEWORK
    change(doctor(), sex="female")
    merge(staff)
    told = f"D1: practitioner changed. D1: records merged. {CASEWORK}"
    assert refusal(record, administrator) == told


def test_an_edited_episode_stops_an_undo(files, user):
    record = files.load("episodes", "episode_id,patient_id,admitted", "E1,P1,2020-01-01")
    change(Episode.objects.get(), age=70)
    assert refusal(record, user("administrator")) == "E1: episode changed."


def test_a_later_import_must_be_undone_first(files):
    first = files.load("practitioners", REGISTER, gp("D1"))
    second = files.load("practitioners", REGISTER, gp("D1", "Bo Ng"))
    assert refusal(first) == f"{second} has changed some of its records: undo that first."
    undo(second)
    undo(first)
    assert not Practitioner.objects.exists()


def test_looking_and_work_on_other_records_are_no_obstacle(files, pages):
    one, other = practitioner(), practitioner()
    record = files.load("complaints", CASES, *cases(one, 1))
    officer, address = pages("officer"), Complaint.objects.get().get_absolute_url()
    assert officer.get(address).status_code == 200
    assert listed("audit", verb="complaint.viewed")
    add_note(actor=OPERATOR, complaint_id=complaint(other).pk, text="Rang.")
    change(one, email="one@example.org")
    undo(record)
    assert officer.get(address).status_code == 404
    assert "Import undone" in officer.get(one.get_absolute_url()).text

"""Fills a demo's home."""

import random
import secrets
from collections.abc import Callable
from datetime import date
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import time_machine
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts.models import Agency
from complaints.models import Complaint
from operations.demo import casework, deciding, rules, studying
from operations.demo.casting import cast_scenes
from operations.demo.diary import SPAN, Diary, Story, morning_of
from operations.demo.feeds import Feeds
from operations.demo.hospital import Hospital
from operations.demo.office import SEED, Office, set_up
from operations.installation import install
from scoring import census

PASSWORD_FILE = "demo-password"  # noqa: S105


def open_home() -> None:
    """Installs a new home in the past, so that the scorecards are in force from the start."""
    if not settings.HOME.read(PASSWORD_FILE):
        with _before_the_first_day():
            install()
        settings.HOME.write(PASSWORD_FILE, secrets.token_hex(8))


def populate(note: Callable[[str], None]) -> str:
    """One transaction, so an interrupted run leaves no rows. Returns every login's password."""
    password: str = settings.HOME.read(PASSWORD_FILE)
    with transaction.atomic():
        if Agency.objects.get().name:
            return password
        with _before_the_first_day():
            set_up(password)
        with TemporaryDirectory() as folder:
            _replay(Feeds(Path(folder), SEED, timezone.localdate()), note)
        census.take()
    # They call the workers to work that is already done, or that a sweep will find.
    for message in settings.HOME.queue.glob("*.msg"):
        message.unlink()
    return password


def _before_the_first_day() -> time_machine.travel:
    return time_machine.travel(morning_of(timezone.localdate() - SPAN).timestamp() - 3_600)


def _replay(feeds: Feeds, note: Callable[[str], None]) -> None:
    chance = random.Random(SEED)  # noqa: S311
    diary = Diary(Agency.objects.get().calendar, chance)
    office = Office(diary, chance)
    cast = cast_scenes(office, feeds)
    diary.begin(_take_over(office, feeds))
    diary.begin(deciding.work_off_the_backlog(office, cast))
    diary.begin(deciding.supervise(office, cast))
    Hospital(office, feeds).plan()
    to_come = (row for row in feeds.complaints if row["received"] >= str(diary.days[0]))
    for (received, _), rows in groupby(to_come, itemgetter("received", "reference")):
        diary.begin_on(date.fromisoformat(received), casework.new_case(office, list(rows)))
    diary.run(on_new_month=lambda day: note(f"Replaying {day:%B %Y}…"))
    rules.propose_prone_without_sex(office)
    studying.ask_for_studies(office)


def _take_over(office: Office, feeds: Feeds) -> Story:
    feeds.send(office.administrator, "practitioners", feeds.practitioners)
    feeds.send(office.administrator, "complaints", feeds.complaints_before(timezone.localdate()))
    for case in Complaint.objects.open().order_by("pk"):
        office.diary.begin(casework.inherited_case(office, case))
    yield 0

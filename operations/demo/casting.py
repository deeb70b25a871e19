"""Gives each scene a practitioner with no simulated complaint, and the past that it needs."""

from datetime import date, timedelta

from operations.demo.diary import Story
from operations.demo.feeds import Feeds, Row
from operations.demo.office import Office
from operations.demo.scenes import SCENES, SUMMARIES, Part, Scene

PAST_DAYS = range(150, 1_500)
PAST_ISSUES = ["treatment", "treatment", "interpersonal", "records_reports", "fees_servicing"]
AGES = range(33, 65)
DAYS_TO_NOTIFY, DAYS_TO_CLOSE = 9, 80


def cast_scenes(office: Office, feeds: Feeds) -> set[str]:
    """Returns the cast's registration numbers. Their pasts join the history to be imported."""
    first_day = office.diary.days[0]
    taken, cast = {row["registration_number"] for row in feeds.complaints}, set()
    settled = (row for row in feeds.practitioners if _is_settled(row, first_day))
    free = [row for row in settled if row["registration_number"] not in taken]
    for scene in SCENES:
        person = next(row for row in free if scene.who.items() <= row.items())
        free.remove(person)
        person |= dict.fromkeys(scene.unrecorded, "")
        number = person["registration_number"]
        cast.add(number)
        for ago in office.chance.sample(PAST_DAYS, scene.earlier):
            received = first_day - timedelta(days=ago)
            reference = f"N{received.year}-{len(feeds.complaints) + 1:05}"
            feeds.complaints.append(_past_complaint(office, reference, number, received))
        office.diary.begin_on(office.diary.ago(scene.ago), _play(office, scene, number))
    return cast


def _play(office: Office, scene: Scene, number: str) -> Story:
    yield from scene.play(Part(office, number))


def _is_settled(row: Row, day: date) -> bool:
    """In practice from before their past until today, at an age that the papers studied."""
    since = str(day - timedelta(days=PAST_DAYS.stop))
    age = day.year - int(row["birth_date"][:4] or 0)
    return row["registered_from"] < since and not row["registered_to"] and age in AGES


def _past_complaint(office: Office, reference: str, number: str, received: date) -> Row:
    issue = office.chance.choice(PAST_ISSUES)
    return {
        "reference": reference,
        "registration_number": number,
        "received": str(received),
        "issues": issue,
        "outcome": office.chance.choice(["not_substantiated", "resolved"]),
        "notified": str(received + timedelta(days=DAYS_TO_NOTIFY)),
        "closed": str(received + timedelta(days=DAYS_TO_CLOSE)),
        "summary": office.chance.choice(SUMMARIES[issue]),
    }

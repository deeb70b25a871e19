"""Reading scores, flags and events as an auditor would, and changing records as staff would."""

from datetime import UTC, date, datetime, time
from urllib.parse import urlencode

import time_machine
from rest_framework.test import APIClient

from accounts.models import User
from complaints.services.records import change_complaint
from core.permissions import OPERATOR
from episodes.models import Episode
from episodes.services import change_episode
from practitioners.services import change_practitioner
from scoring import cards
from scoring.engine.card import Card
from scoring.services import activate_card
from tests.helpers import csv_rows

CUTOFFS = {"imaging_cost": 500, "laboratory_cost": 900, "nursing_hours": 40}


def on(day):
    """Travels to a day, at about noon in the agency's zone."""
    day = date.fromisoformat(str(day))
    return time_machine.travel(datetime.combine(day, time(2), UTC))


def listed(route, **filters):
    client = APIClient()
    client.force_authenticate(User(username="reader", roles=["auditor"]))
    rows, url = [], f"/api/v1/{route}/?{urlencode(filters)}"
    while url:
        page = client.get(url).json()
        rows, url = rows + page["results"], page["next"]
    return rows


def key(subject):
    return subject.episode_id if isinstance(subject, Episode) else subject.registration_number


def stored(subject):
    """The subject's stored scores, by card."""
    kind = "episodes" if isinstance(subject, Episode) else "practitioners"
    return {score["card"]: score for score in listed(f"{kind}/{key(subject)}/scores")}


def result(score):
    return score and (int(score["score"]), int(score["score_max"]), score["tier"])


def fresh(forewarn, card, as_of=None):
    """What `scores` works out from the records, by subject."""
    ran = forewarn("scores", card, *(["--as-of", as_of] if as_of else []))
    assert ran.ok, ran.err
    return {row["subject"]: result(row) for row in csv_rows(ran.out)}


def flags(subject, **filters):
    return sorted(listed("flags", subject=key(subject), **filters), key=lambda flag: flag["id"])


def change(subject, **values):
    if isinstance(subject, Episode):
        return change_episode(actor=OPERATOR, episode_pk=subject.pk, values=values)
    return change_practitioner(actor=OPERATOR, practitioner_id=subject.pk, values=values)


def change_part(case, practitioner, **values):
    respondents = [{"practitioner": practitioner, "reason": "Checked.", **values}]
    return change_complaint(actor=OPERATOR, complaint_id=case.pk, respondents=respondents)


def merge(duplicate, kept):
    """With no `kept`, the merge is undone."""
    duplicate.merged_into = kept
    duplicate.save()


def document(slug):
    return cards.published(slug).model_dump(mode="json", exclude_defaults=True)


def activate(edited):
    return activate_card(actor=OPERATOR, card=Card.model_validate(edited))


def activate_cutoffs():
    return activate(document("pca") | {"cutoffs": CUTOFFS})

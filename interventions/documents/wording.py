"""How the statement and the evidence pack spell dates, people and complaints."""

from datetime import datetime

from django.utils import timezone

from accounts.models import User
from correspondence.sheet import long_date
from interventions.telling import Part

NOT_RECORDED = "Not recorded"


def day_of(moment: datetime) -> str:
    return long_date(timezone.localdate(moment))


def name_of(user: User | None) -> str:
    return (user.full_name or user.username) if user else ""


def issues_of(part: Part) -> str:
    return "; ".join(part.issue_labels) or NOT_RECORDED


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"

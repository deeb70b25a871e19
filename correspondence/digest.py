"""The daily email. It leaves the product's access rules behind, so it holds only counts."""

import logging
from collections.abc import Callable, Mapping
from datetime import date

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM
from correspondence import mail
from correspondence.models import Digest, Notice

logger = logging.getLogger(__name__)

FROM_HOUR = 7

Counter = Callable[[User], Mapping[str, int]]


def send_due(count_work: Counter) -> None:
    """May run at any time and any number of times. `count_work` gives a user's labelled counts."""
    now = timezone.localtime()
    if not mail.available() or now.hour < FROM_HOUR:
        return
    today = now.date()
    for user in User.objects.filter(is_active=True).exclude(email="").exclude(digest__day=today):
        counts = {"Unread notices": Notice.objects.unread_count(user)}
        counts |= {label: str(count or "") for label, count in count_work(user).items()}
        if _claim(user, today) and any(counts.values()):
            _send(user, today, counts)


def _claim(user: User, today: date) -> bool:
    """Before sending, so that neither a second worker nor a crash makes a second email."""
    Digest.objects.get_or_create(user=user)
    return bool(Digest.objects.filter(user=user).exclude(day=today).update(day=today))


def _send(user: User, today: date, counts: Mapping[str, str]) -> None:
    lines = "\n".join(f"{label}: {count}" for label, count in counts.items() if count)
    link = settings.PUBLIC_URL.geturl() or "Forewarn"
    body = f"{lines}\n\nSign in to see them: {link}\n\nTo stop this email, go to Notices.\n"
    try:
        mail.send(user.email, "Your day in Forewarn", body)
    except mail.NotSent as error:
        logger.warning("The digest for %s will be tried again. %s", user, error)
        Digest.objects.filter(user=user).update(day=None)
    except mail.Uncertain as error:
        logger.warning("The digest for %s may not have gone. %s", user, error)
    else:
        audit.record(SYSTEM, Verb.DIGEST_SENT, About.USER, user.username, {"digest": today})

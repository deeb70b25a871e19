"""Keeping what is typed on the lodging page, even after the sign-in has expired.

The page carries a signed ticket that names its user and its draft. The ticket lets its holder
write that one draft, and read nothing.
"""

import hashlib
import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.core import signing
from django.db.models import Q
from django.http import QueryDict
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from complaints.models import Complaint, Draft
from complaints.models.casework import LODGED
from core.fields import starts_with
from core.permissions import Can

TICKET_LASTS = timedelta(days=7)
# How long a save may still be on its way after the complaint is lodged.
IN_FLIGHT = timedelta(seconds=5)
# What differs between two sendings of the same complaint.
NOT_KEPT = {"csrfmiddlewaretoken", "ticket", "search", "lodge", "duplicates_shown"}


@dataclass(frozen=True)
class Ticket:
    user: User
    draft_id: uuid.UUID

    def __str__(self) -> str:
        return signing.dumps([self.user.pk, self.draft_id.hex], salt=__name__)

    @classmethod
    def read(cls, text: str) -> Self | None:
        try:
            user_id, draft_id = signing.loads(text, salt=__name__, max_age=TICKET_LASTS)
        except signing.BadSignature:
            return None
        user = User.objects.filter(pk=user_id).first()
        return cls(user, uuid.UUID(draft_id)) if user and user.can(Can.WORK_COMPLAINTS) else None

    @property
    def url(self) -> str:
        return f"{reverse('lodge')}?draft={self.draft_id}"

    def keep(self, typed: QueryDict) -> None:
        """In a transaction, this also locks the draft."""
        Draft.objects.update_or_create(
            pk=self.draft_id, user=self.user, defaults={"typed": _encoded(typed)}
        )

    def discard(self) -> None:
        Draft.objects.filter(pk=self.draft_id, user=self.user).delete()

    def is_spent(self, typed: QueryDict) -> bool:
        """Whether this is what was lodged, and not a new complaint typed over the old page."""
        lodged = Complaint.objects.filter(starts_with("submission", self.draft_id.hex))
        just_now = Q(entries__title=LODGED, entries__at__gt=timezone.now() - IN_FLIGHT)
        return lodged.filter(Q(submission=self.submission(typed)) | just_now).exists()

    def submission(self, typed: QueryDict) -> str:
        """A page that is sent again with other words on it is another complaint."""
        return self.draft_id.hex + hashlib.sha256(_encoded(typed).encode()).hexdigest()[:32]


def _encoded(typed: QueryDict) -> str:
    kept = typed.copy()
    for name in NOT_KEPT:
        kept.pop(name, None)
    return kept.urlencode()

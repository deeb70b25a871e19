"""An issued letter's way to its reader. Each app that has letters says what is particular to it."""

from abc import ABC, abstractmethod
from datetime import date, timedelta
from functools import partial
from typing import Any, Generic, TypeVar

from celery import current_app
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils import timezone

from audit.models import Verb
from core import doorbell
from core.errors import Conflict, Refused
from core.permissions import SYSTEM, Actor
from core.saving import save
from correspondence import mail, pdf
from correspondence.issued import Delivery, Issued

# Far longer than the mail server's timeouts allow a live worker.
ABANDONED_AFTER = timedelta(minutes=10)
MAX_CAUSE_LENGTH = 5_000
NEEDS_ATTENTION = "A letter's email needs your attention."

L = TypeVar("L", bound=Issued)


class Courier(ABC, Generic[L]):
    task: str  # the name of the one that calls `deliver`

    @abstractmethod
    def letters(self, actor: Actor) -> QuerySet[L]:
        """Those that the actor may see."""

    @abstractmethod
    def locked(self, actor: Actor, letter_id: int) -> L:
        """The letter as it is once what it is about is locked, for someone who may send it."""

    @abstractmethod
    def contact(self, letter: L) -> tuple[str, str, str]:
        """The recipient's name, postal address and email address, as they are now."""

    @abstractmethod
    def objection(self, letter: L) -> str | None:
        """Why it should never go, now that the records have changed."""

    def hold(self, letter: L) -> str | None:
        """Why it may not go yet."""
        return None

    @abstractmethod
    def moved(self, actor: Actor, letter: L, detail: dict[str, Any]) -> None:
        """Audit a change of its delivery, and do what follows from it."""

    @abstractmethod
    def read(self, actor: Actor, letter: L, verb: Verb | None = None) -> None:
        """Audit a look at it."""

    def download(self, actor: Actor, letter: L) -> HttpResponse:
        """Printing is how a letter is sent, so one that may not go is not handed out."""
        if letter.awaits_sending:
            self.check_sendable(letter)
        self.read(actor, letter, Verb.FILE_DOWNLOADED)
        return pdf.download(letter.pdf, letter.file_name)

    def standing_objection(self, letter: L) -> str | None:
        return self.objection(letter) if letter.awaits_sending else None

    def check_sendable(self, letter: L) -> None:
        if problem := self.objection(letter):
            raise Refused(f"{problem} Withdraw this letter, and write a new one.")
        if problem := self.hold(letter):
            raise Conflict(problem)

    def move(self, actor: Actor, letter: L, state: Delivery, **values: Any) -> None:
        values = {"delivery": state.value, "cause": "", "changed_at": timezone.now(), **values}
        detail = {"letter": letter.pk, **save(letter, values)}
        detail.pop("changed_at", None)
        self.moved(actor, letter, detail)

    @transaction.atomic
    def email(self, *, actor: Actor, letter_id: int, even_if_twice: bool = False) -> L:
        """To the address that the recipient has now, so that a wrong one can be put right."""
        letter = self._unsent(actor, letter_id)
        address = self.contact(letter)[2]
        if obstacle := mail.obstacle(address):
            raise Refused(f"{obstacle} Post the PDF instead.")
        if letter.delivery == Delivery.UNCERTAIN and not even_if_twice:
            raise Conflict("It may have been emailed already. Confirm that it may arrive twice.")
        self.check_sendable(letter)
        self.move(actor, letter, Delivery.QUEUED, email=address)
        transaction.on_commit(partial(self._ring, letter_id))
        return letter

    @transaction.atomic
    def record_posting(self, *, actor: Actor, letter_id: int, on: date) -> L:
        letter = self._unsent(actor, letter_id)
        if not timezone.localdate(letter.issued_at) <= on <= timezone.localdate():
            raise ValidationError({"on": "A letter is posted once it is issued, and by today."})
        self.check_sendable(letter)
        self.move(actor, letter, Delivery.POSTED, sent_on=on)
        return letter

    @transaction.atomic
    def withdraw(self, *, actor: Actor, letter_id: int, reason: str) -> L:
        """It stays on record, and can no longer be sent."""
        letter = self._unsent(actor, letter_id)
        if not reason.strip():
            raise ValidationError({"reason": "Say why it is withdrawn."})
        self.move(actor, letter, Delivery.WITHDRAWN, cause=reason.strip())
        return letter

    def deliver(self, letter_id: int) -> None:
        """The claim is committed first, so that a crash can leave doubt but no second email."""
        if (letter := self._claim(letter_id)) is None:
            return
        file = (letter.file_name, letter.pdf, pdf.CONTENT_TYPE)
        try:
            self.check_sendable(letter)
            mail.send(letter.email, letter.subject, letter.body, [file])
        except (mail.NotSent, Refused) as error:
            self._settle(letter, Delivery.FAILED, cause=str(error))
        except mail.Uncertain as error:
            self._settle(letter, Delivery.UNCERTAIN, cause=str(error))
        else:
            self._settle(letter, Delivery.SENT, sent_on=timezone.localdate())

    def sweep(self) -> None:
        """Doubt what a dead worker was sending, and ring again for what a lost message left."""
        letters, long_ago = self.letters(SYSTEM), timezone.now() - ABANDONED_AFTER
        for letter in letters.filter(delivery=Delivery.SENDING, changed_at__lt=long_ago):
            cause = "Forewarn stopped while it was sending this."
            self._settle(letter, Delivery.UNCERTAIN, cause=cause)
        for letter_id in letters.filter(delivery=Delivery.QUEUED).values_list("pk", flat=True):
            self._ring(letter_id)

    def _ring(self, letter_id: int) -> None:
        doorbell.ring(current_app.tasks[self.task], letter_id, settings.JOBS_QUEUE)

    def _unsent(self, actor: Actor, letter_id: int) -> L:
        letter = self.locked(actor, letter_id)
        if not letter.awaits_sending:
            raise Conflict(f"The letter is already {Delivery(letter.delivery).label.lower()}.")
        return letter

    @transaction.atomic
    def _claim(self, letter_id: int) -> L | None:
        letter = self.locked(SYSTEM, letter_id)
        if letter.delivery != Delivery.QUEUED:
            return None
        self.move(SYSTEM, letter, Delivery.SENDING)
        return letter

    @transaction.atomic
    def _settle(self, claimed: L, state: Delivery, **values: Any) -> None:
        letter = self.locked(SYSTEM, claimed.pk)
        # A worker that was given up for dead still has the last word if its email went.
        went = state is Delivery.SENT and not letter.sent_on
        if went or letter.changed_at == claimed.changed_at:
            self.move(SYSTEM, letter, state, **values)

"""Accepting many letter or CME flags at once. Each still gets a decision of its own."""

import io
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from functools import partial

from celery import current_app
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from complaints.services.steps import A_SECOND_CLICK
from core import doorbell
from core.errors import Refused
from core.permissions import SYSTEM, Can, require
from core.validators import require_reason
from correspondence import mail
from correspondence.issued import Delivery
from correspondence.notices import notify
from interventions.models import Batch, BatchItem, Flag, Intervention, Missive
from interventions.models.batches import MOST_IN_A_BATCH
from interventions.models.flags import Outcome
from interventions.services import courses, letters
from interventions.services.decisions import decide_flag
from interventions.services.sending import courier
from interventions.services.starting import on_duplicates
from interventions.services.steps import locked
from interventions.vocabulary import CME, LETTER, State

IN_BULK = [LETTER, CME]
ZIP = "application/zip"
OUT_OF_SIGHT = "You may no longer see this flag."
# SQLite's other writers poll for its one lock, and would never find it free.
PAUSE_SECONDS = 0.01


@transaction.atomic
def start_batch(
    *,
    actor: User,
    seen: Mapping[int, int],
    reason: str,
    approve: bool = False,
    by_email: bool = False,
    confirm_told: bool = False,
) -> Batch:
    """`seen` has each flag's id, and its revision as the supervisor saw it."""
    require(actor, Can.DECIDE_PRACTITIONER_FLAGS)
    require_reason(reason)
    if not 0 < len(seen) <= MOST_IN_A_BATCH:
        raise ValidationError({"flags": f"Choose from 1 to {MOST_IN_A_BATCH} flags."})
    options = {"approve": approve, "by_email": by_email, "confirm_told": confirm_told}
    if by_email and not approve:
        raise ValidationError({"by_email": "Only an approved letter can be emailed."})
    if not all(0 <= number < 2**31 for pair in seen.items() for number in pair):
        raise ValidationError({"flags": "A flag's id or revision is out of range."})
    visible = Flag.objects.visible_to(actor).filter(pk__among=list(seen))
    if unknown := sorted(seen.keys() - set(visible.values_list("pk", flat=True))):
        raise ValidationError({"flags": f"There is no flag {unknown[0]} for you to see."})
    recent = Batch.objects.visible_to(actor).filter(asked_at__gt=timezone.now() - A_SECOND_CLICK)
    last = recent.filter(reason=reason, **options).first()
    if last and dict(last.items.values_list("flag", "revision")) == seen:
        return last
    batch = Batch.objects.create(asked_by=actor, reason=reason, **options)
    BatchItem.objects.bulk_create(
        BatchItem(batch=batch, flag_id=pk, revision=revision) for pk, revision in seen.items()
    )
    detail = {"batch": batch.pk, "flags": list(seen), "reason": reason, **options}
    audit.record(actor, Verb.BATCH_STARTED, About.FLAG, "", detail)
    transaction.on_commit(partial(ring, batch.pk))
    return batch


def ring(batch_id: int) -> None:
    doorbell.ring(current_app.tasks["interventions.tasks.run_batch"], batch_id, settings.JOBS_QUEUE)


def run(batch_id: int) -> None:
    """May run twice, or beside itself."""
    waiting = BatchItem.objects.filter(batch=batch_id, done=False).order_by("pk")
    for pk in list(waiting.values_list("pk", flat=True)):
        with transaction.atomic():
            if item := waiting.select_for_update().filter(pk=pk).first():
                _carry_out(item)
        time.sleep(PAUSE_SECONDS)
    with transaction.atomic():
        if Batch.objects.filter(pk=batch_id, finished_at=None).update(finished_at=timezone.now()):
            batch = Batch.objects.get(pk=batch_id)
            notify(SYSTEM, [batch.asked_by], "A bulk acceptance is done.", batch.get_absolute_url())


def _carry_out(item: BatchItem) -> None:
    """Each stage has a transaction of its own, so a refusal keeps what went before it."""
    try:
        item.intervention = _accept(item)
        item.letter = _write(item.batch, locked(item.batch.asked_by, item.intervention.pk))
    except (Refused, PermissionDenied) as error:
        item.problem = str(error)
    except ValidationError as error:
        item.problem = " ".join(error.messages)
    except Http404:
        item.problem = OUT_OF_SIGHT
    item.done = True
    item.save()


@transaction.atomic
def _accept(item: BatchItem) -> Intervention:
    decision = decide_flag(
        actor=item.batch.asked_by,
        flag_id=item.flag_id,
        revision=item.revision,
        outcome=Outcome.ACCEPTED,
        reason=item.batch.reason,
    )
    # Asked of the flag as it was under the lock. A refusal here undoes the decision.
    flag = decision.flag
    if flag.tier not in IN_BULK:
        raise Refused("Only letter and CME flags can be accepted in bulk.")
    if flag.held_because or flag.withheld:
        raise Refused("It is held, or rests on a case that you may not see. Decide it by itself.")
    if on_duplicates(flag.subject_id).exists():
        raise Refused("There was an intervention under a merged record. Decide it by itself.")
    return decision.interventions.get()


def _write(batch: Batch, intervention: Intervention) -> Missive | None:
    actor, pk, person = batch.asked_by, intervention.pk, intervention.practitioner
    if batch.confirm_told and not courses.obstacle(actor, intervention, "confirm_told"):
        revision = intervention.revision
        courses.take_step(actor=actor, intervention_id=pk, action="confirm_told", revision=revision)
    if not (batch.approve and person):
        return None
    if intervention.state != State.DRAFTING or intervention.decisions.count() > 1:
        raise Refused("It joined one that was under way, so no letter was approved.")
    by_email = batch.by_email and not mail.obstacle(person.email)
    if not (by_email or person.address):
        raise Refused("There is no address to send the letter to. Add one to the register.")
    return letters.approve_letter(
        actor=actor, intervention_id=pk, revision=intervention.revision, by_email=by_email
    )


def to_post(actor: User, batch: Batch) -> QuerySet[Missive]:
    """The letters that it approved, and that have been neither emailed nor posted."""
    theirs = Missive.objects.visible_to(actor).filter(pk__in=batch.items.values("letter"))
    return theirs.filter(delivery__in=[Delivery.UNSENT, Delivery.FAILED]).order_by("pk")


def bundle(*, actor: User, batch: Batch) -> HttpResponse:
    """A ZIP file of the letters to post. It leaves out any that may not go."""
    waiting = to_post(actor, batch).defer(None).select_related("intervention__practitioner")
    chosen = [each for each in waiting if not (courier.objection(each) or courier.hold(each))]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for letter in chosen:
            archive.writestr(letter.file_name, letter.pdf)
    with transaction.atomic():
        batch.items.filter(letter__in=chosen).update(bundled=True)
        details = [(each.intervention.subject_key, {"letter": each.pk}) for each in chosen]
        audit.record_each(actor, Verb.FILE_DOWNLOADED, About.PRACTITIONER, details)
    disposition = f'attachment; filename="letters-{batch.pk}.zip"'
    return HttpResponse(file.getvalue(), ZIP, headers={"Content-Disposition": disposition})


def record_posted(*, actor: User, batch: Batch, on: date) -> tuple[int, int]:
    """How many were recorded, and how many are left. Only what was downloaded can have gone."""
    waiting = to_post(actor, batch)
    size, bundled = waiting.count(), batch.items.filter(bundled=True).values("letter")
    for pk in list(waiting.filter(pk__in=bundled).values_list("pk", flat=True)):
        with suppress(Refused):
            courier.record_posting(actor=actor, letter_id=pk, on=on)
        time.sleep(PAUSE_SECONDS)
    left = waiting.count()
    return size - left, left

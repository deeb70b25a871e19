"""What every step of an intervention shares: its lock, its line in the timeline, and its event."""

from collections.abc import Mapping
from typing import Any

from django.core.files import File
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict
from core.permissions import Actor, Can
from core.saving import save
from core.uploads import file_facts
from correspondence.notices import notify
from interventions.models import Flag, Intervention, Step
from interventions.moves import CARRIED_OUT_BY
from interventions.vocabulary import ENDED, State
from scoring.subjects import TABLES

WITHHELD = (
    "It also rests on a case that you may not see. Ask a supervisor of that case to name you."
)


def lock_subject(row: Flag | Intervention) -> None:
    """The lock that a rescore takes, so that the subject's flags and holds stand still."""
    TABLES[row.kind].model.objects.select_for_update(no_key=True).get(pk=row.subject_id)


def locked(actor: Actor, intervention_id: int) -> Intervention:
    """As it is once its subject is locked, for someone who may see it."""
    visible = Intervention.objects.visible_to(actor).with_subjects().filter(pk=intervention_id)
    if found := visible.first():
        lock_subject(found)
        if found := visible.first():
            return found
    raise Http404("No Intervention matches the given query.")


def require_seen(intervention: Intervention, revision: int | None) -> None:
    if revision != intervention.revision:
        raise Conflict("Something has happened since you opened this. Read it, and try again.")


def enter(intervention: Intervention, state: State, result: str = "", **values: Any) -> None:
    ended_at = timezone.now() if state in ENDED else None
    for name, value in {"state": state, "ended_at": ended_at, "result": result, **values}.items():
        setattr(intervention, name, value)
    intervention.save()


def lapse_approval(intervention: Intervention) -> None:
    """There is something new, which the approver has not read and the evidence pack lacks."""
    if intervention.state == State.APPROVED:
        enter(intervention, State.REPLIED, approved_by=None)


def record_step(
    actor: Actor,
    intervention: Intervention,
    action: str,
    title: str,
    *,
    text: str = "",
    file: File[Any] | None = None,
    verb: Verb = Verb.INTERVENTION_STEP,
    detail: Mapping[str, Any] | None = None,
) -> Step:
    facts = file_facts(file) if file else {}
    step = Step(intervention=intervention, author=actor.username, file=file)
    values = {"action": action, "title": title[:500], "text": text}
    written = save(step, {**values, "file_name": facts.get("name", "")})
    written.pop("file_name", None)
    about = {"intervention": intervention.pk, "state": intervention.state}
    detail = {**about, **written, **facts, **(detail or {})}
    audit.record(actor, verb, About(intervention.kind), intervention.subject_key, detail)
    return step


def staff_for(intervention: Intervention, permission: Can | None = None) -> list[User]:
    """Who may see all of it and do this, which is by default to carry it out."""
    permission = permission or CARRIED_OUT_BY[intervention.kind]
    staff = User.objects.order_by("username")
    return [user for user in staff if user.can(permission) and _reads(user, intervention)]


def tell_staff(actor: Actor, intervention: Intervention, text: str) -> None:
    """Its owner, and whoever started it."""
    staff = {intervention.owner, intervention.started_by}
    told = [user for user in staff if user and _reads(user, intervention)]
    notify(actor, told, f"{intervention}: {text}", intervention.get_absolute_url())


def _reads(user: User, intervention: Intervention) -> bool:
    return Intervention.objects.readable_by(user).contains(intervention)

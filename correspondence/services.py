from collections.abc import Mapping
from typing import Any

from django.db import transaction

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor, Can, require
from core.saving import save
from correspondence import pdf
from correspondence.models import LetterTemplate, Notice
from correspondence.sheet import Sheet

OWN_DETAILS = ["full_name", "email"]


@transaction.atomic
def change_template(*, actor: Actor, kind: str, values: Mapping[str, Any]) -> LetterTemplate:
    require(actor, Can.MANAGE_SETTINGS)
    template = LetterTemplate.objects.select_for_update().get(kind=kind)
    if changes := save(template, _as_typed(values), key="kind"):
        pdf.check(template.sample())
        audit.record(actor, Verb.TEMPLATE_CHANGED, About.SETTING, kind, changes)
    return template


def preview_template(*, actor: Actor, kind: str, values: Mapping[str, Any]) -> Sheet:
    """The wording with sample values. Nothing is saved."""
    require(actor, Can.MANAGE_SETTINGS)
    template = LetterTemplate.objects.get(kind=kind)
    for name, value in _as_typed(values).items():
        setattr(template, name, value)
    template.full_clean()
    pdf.check(sheet := template.sample())
    return sheet


def _as_typed(values: Mapping[str, Any]) -> dict[str, str]:
    """A browser's line endings are no change of wording."""
    return {name: value.replace("\r\n", "\n") for name, value in values.items()}


@transaction.atomic
def read_notices(*, actor: Actor, notice_id: int | None = None) -> None:
    """With no `notice_id`, all of the actor's."""
    unread = Notice.objects.visible_to(actor).filter(read=False)
    if count := (unread if notice_id is None else unread.filter(pk=notice_id)).update(read=True):
        audit.record(actor, Verb.NOTICES_READ, About.USER, actor.username, {"notices_read": count})


@transaction.atomic
def set_own_details(*, actor: Actor, values: Mapping[str, str]) -> User:
    user = User.objects.select_for_update(no_key=True).get(username=actor.username)
    if changes := save(user, {name: values[name] for name in OWN_DETAILS if name in values}):
        audit.record(actor, Verb.USER_CHANGED, About.USER, user.username, changes)
    return user

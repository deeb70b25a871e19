from collections.abc import Mapping
from typing import Any

from django.db import transaction

from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor, Can, require
from core.saving import save
from practitioners.models import Practitioner


@transaction.atomic
def add_practitioner(*, actor: Actor, values: Mapping[str, Any]) -> Practitioner:
    return _save(actor, Practitioner(), values, Verb.PRACTITIONER_ADDED)


@transaction.atomic
def change_practitioner(
    *, actor: Actor, practitioner_id: int, values: Mapping[str, Any]
) -> Practitioner:
    register = Practitioner.objects.visible_to(actor).select_for_update(no_key=True)
    return _save(actor, register.get(pk=practitioner_id), values, Verb.PRACTITIONER_CHANGED)


def _save(
    actor: Actor, practitioner: Practitioner, values: Mapping[str, Any], verb: Verb
) -> Practitioner:
    require(actor, Can.CHANGE_REGISTER)
    if changes := save(practitioner, values, key="registration_number"):
        audit.record(actor, verb, About.PRACTITIONER, practitioner.registration_number, changes)
    return practitioner

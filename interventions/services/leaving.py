"""What becomes of someone's flags and interventions when they lose the right to work on them."""

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.permissions import SYSTEM
from correspondence.notices import notify
from interventions.models import Flag, Intervention
from interventions.models.flags import DECIDED_BY
from interventions.services.steps import lock_subject, staff_for


def release_work(user: User) -> None:
    """Claims are given up. An intervention's next owner is for a person to choose."""
    claimed = Flag.objects.filter(claimed_by=user)
    for flag in claimed.with_subjects().order_by("pk"):
        if not user.can(DECIDED_BY[flag.kind]):
            lock_subject(flag)
            if claimed.filter(pk=flag.pk).update(claimed_by=None):
                detail = {"flag": flag.pk, "from": str(user), "to": ""}
                audit.record(SYSTEM, Verb.FLAG_CLAIMED, About(flag.kind), flag.subject_key, detail)
    for intervention in Intervention.objects.live().filter(owner=user).with_subjects():
        if user not in staff_for(intervention):
            deciders = staff_for(intervention, DECIDED_BY[intervention.kind])
            text = f"{intervention}: its owner can no longer work on it. Assign it to someone else."
            notify(SYSTEM, deciders, text, intervention.get_absolute_url())

"""Work does not stay with someone who can no longer do it.

Forewarn is the actor, and the administrator learns nothing, not even whether there was any.
"""

from django.urls import reverse

from accounts.models import User
from complaints.models import Complaint
from complaints.services.access import release_unseen
from core.permissions import SYSTEM, Can
from correspondence.notices import notify
from interventions.services.leaving import release_work


def hand_over_work(user: User) -> None:
    _release_cases(user)
    release_work(user)


def _release_cases(user: User) -> None:
    cases = list(Complaint.objects.open().filter(assignee=user).select_for_update().order_by("pk"))
    release_unseen(cases)
    released = [case.pk for case in cases if case.assignee is None]
    supervisors = [
        each
        for each in User.objects.all()
        if each.can(Can.SUPERVISE_COMPLAINTS)
        and Complaint.objects.visible_to(each).filter(pk__among=released).exists()
    ]
    text = f"Cases that {user} had are now unassigned."
    notify(SYSTEM, supervisors, text, reverse("cases", args=["unassigned"]))

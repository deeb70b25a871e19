"""Who may see a case."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, cast

from django.core.exceptions import ValidationError

from accounts.models import User
from audit.models import Verb
from complaints.models import Complaint
from complaints.services.steps import may_work_on, record_step
from core import bulk
from core.permissions import SYSTEM, Actor, Can, require
from core.saving import save
from correspondence.notices import notify


class Staff(NamedTuple):
    assignee_id: int | None
    named_ids: list[int]


def set_access(
    actor: Actor, complaint: Complaint, *, restricted: bool | None, staff: Sequence[User] | None
) -> None:
    """Whoever works a case may restrict it. Lifting that, or naming staff, takes a supervisor."""
    restricted = complaint.restricted if restricted is None else restricted
    before = cast("list[User]", list(complaint.named_staff.all()))
    if staff is None or set(staff) == set(before):
        staff = before if restricted else []
    renamed = set(staff) != set(before)
    if renamed or (complaint.restricted and not restricted):
        require(actor, Can.SUPERVISE_COMPLAINTS)
    changes = save(complaint, {"restricted": restricted})
    names = sorted(user.username for user in staff)
    if renamed:
        complaint.named_staff.set(staff)
        _check_staff(complaint, staff)
        changes["named_staff"] = {"from": sorted(user.username for user in before), "to": names}
    if changes:
        title = (
            f"Restricted to {', '.join(names) or 'supervisors'}" if restricted else "Unrestricted"
        )
        record_step(actor, complaint, Verb.ACCESS_CHANGED, title, detail=changes)
    added = [user for user in staff if user not in before]
    notify(actor, added, "You were named on a restricted case.", complaint.get_absolute_url())
    release_unseen([complaint])


def _check_staff(complaint: Complaint, staff: Sequence[User]) -> None:
    if staff and not complaint.restricted:
        raise ValidationError({"named_staff": "Only a restricted case has named staff."})
    for user in staff:
        if not may_work_on(user, complaint):
            raise ValidationError(
                {"named_staff": f"{user} is no officer or supervisor, or has declared a conflict."}
            )
    if staff and not any(user.can(Can.SUPERVISE_COMPLAINTS) for user in staff):
        raise ValidationError({"named_staff": "Name a supervisor, to decide this case's flags."})


def release_unseen(complaints: Iterable[Complaint]) -> None:
    """A case that its assignee can no longer see goes back to the unassigned list."""
    for complaint in complaints:
        if complaint.restricted:
            _drop_conflicted_staff(complaint)
        if (assignee := complaint.assignee) and not may_work_on(assignee, complaint):
            complaint.assignee = None
            complaint.save(update_fields=["assignee"])
            title = f"Unassigned, as {assignee} may no longer see it"
            record_step(SYSTEM, complaint, Verb.COMPLAINT_ASSIGNED, title)


def _drop_conflicted_staff(complaint: Complaint) -> None:
    """Or a named supervisor who has stepped back would keep the case from all the others."""
    for user in cast("list[User]", list(complaint.named_staff.all())):
        if user.can(Can.WORK_COMPLAINTS) and not may_work_on(user, complaint):
            complaint.named_staff.remove(user)
            title = f"{user} is no longer named, as they may not see it"
            record_step(SYSTEM, complaint, Verb.ACCESS_CHANGED, title)


def staff_on(ids: Collection[int]) -> dict[int, Staff]:
    """Of the cases that have any."""
    staffed = Complaint.objects.filter(pk__among=ids).exclude(assignee=None, restricted=False)
    found: dict[int, Staff] = {}
    for pk, assignee, named in bulk.read(staffed, ["id", "assignee", "named_staff"]):
        found.setdefault(pk, Staff(assignee, [])).named_ids.extend([named] if named else [])
    return found


def give_back(earlier: dict[int, Staff]) -> None:
    """To those whom `release_unseen` dropped for an import, if its undoing lets them see it."""
    now = staff_on(earlier.keys())
    lost = [pk for pk, staff in earlier.items() if staff != now.get(pk)]
    for complaint in Complaint.objects.filter(pk__among=lost):
        staff = earlier[complaint.pk]
        dropped = User.objects.filter(pk__in=staff.named_ids).exclude(
            pk__in=complaint.named_staff.values("pk")
        )
        for user in dropped:
            complaint.named_staff.add(user)  # first, or the others' names would hide it
            if may_work_on(user, complaint):
                title = f"{user} is named again, as an import was undone"
                record_step(SYSTEM, complaint, Verb.ACCESS_CHANGED, title)
            else:
                complaint.named_staff.remove(user)
        if staff.assignee_id and not complaint.assignee_id:
            _assign_again(complaint, User.objects.get(pk=staff.assignee_id))


def _assign_again(complaint: Complaint, user: User) -> None:
    if may_work_on(user, complaint):
        complaint.assignee = user
        complaint.save(update_fields=["assignee"])
        title = f"Assigned to {user} again, as an import was undone"
        record_step(SYSTEM, complaint, Verb.COMPLAINT_ASSIGNED, title)

"""What the daily digest says about cases."""

from django.db.models import Count, Q
from django.utils import timezone

from accounts.models import Agency, User
from complaints.filters import WORKLISTS
from complaints.models import Complaint
from core.permissions import Can

SOON = 3  # working days


def count_work(user: User) -> dict[str, int]:
    holds = {name: worklist.holds(user) for name, worklist in WORKLISTS.items()}
    today, mine = timezone.localdate(), holds["mine"]
    soon = Agency.objects.get().calendar.after(today, SOON)
    tests = {
        "Your open cases": mine,
        "Your overdue cases": mine & holds["overdue"],
        f"Your cases due within {SOON} working days": mine & Q(due__range=(today, soon)),
    }
    if user.can(Can.SUPERVISE_COMPLAINTS):
        tests |= {"Urgent cases": holds["urgent"], "Unassigned cases": holds["unassigned"]}
    counts = {f"n{n}": Count("pk", filter=test) for n, test in enumerate(tests.values())}
    found = Complaint.objects.visible_to(user).open().aggregate(**counts)
    return {label: found[name] for label, name in zip(tests, counts, strict=True)}

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from core.permissions import SYSTEM
from correspondence.notices import notify
from exchange.models.imports import Import, State
from exchange.models.uploads import Upload

WORKING = {State.CHECKING, State.LOADING, State.UNDOING}
# Whoever waited less than this for a check is still looking at its page.
WATCHED_FOR = timedelta(seconds=20)
NEWS: dict[str, str] = {
    State.ASKING: "needs your answers",
    State.READY: "is checked, and nothing is loaded yet",
    State.LOADED: "is loaded",
    State.UNDONE: "is undone",
    State.FAILED: "failed, and nothing was loaded",
}


class ImportJob(Import):
    """An import in a worker's hands, who tells the person that asked how each stage ends."""

    class Meta:
        proxy = True

    @property
    def name_in_home(self) -> str:
        return Import(pk=self.pk).name_in_home

    @transaction.atomic
    def finish(self, problem: str = "") -> None:
        asker = self.undone_by or self.asked_by
        if self.state == State.UNDOING:
            self.state, self.undone_by, news = State.LOADED, "", "could not be undone"
        else:
            self.state = State.FAILED if self.state in WORKING else self.state
            news = NEWS[self.state]
        super().finish(problem)
        if not self._is_watched():
            users = User.objects.filter(username=asker)
            notify(SYSTEM, users, f"{self} {news}.", self.get_absolute_url())

    def _is_watched(self) -> bool:
        just_now = timezone.now() - WATCHED_FOR
        quick = Upload.objects.filter(pk=self.pk, confirmed=False, touched_at__gt=just_now)
        return self.loaded_at is None and quick.exists()

"""The wards: a weekly file of stays, and the patients whom the coordinator enters."""

from datetime import date, timedelta
from itertools import count, cycle
from typing import Any

from django.utils import timezone

from episodes.models import Episode
from episodes.services import add_episode
from episodes.vocabulary import DEATH
from exchange.formats import FORMATS
from interventions.models import Flag
from interventions.models.flags import Outcome
from interventions.vocabulary import State
from operations.demo.courses import carry_out
from operations.demo.deciding import FOLLOWED_UP, decide, work_the_follow_ups
from operations.demo.diary import Story
from operations.demo.feeds import KNOWN_AT_DISCHARGE, Feeds
from operations.demo.office import Office
from operations.demo.rules import calibrate_pca
from operations.simulator.episodes import WARDS

WEEK = 5
LEAVING_TODAY, STILL_IN = 8, 5


class Hospital:
    def __init__(self, office: Office, feeds: Feeds) -> None:
        self.office, self.feeds = office, feeds
        self._numbers, self._wards = count(1), cycle(WARDS)
        self._used: list[int] = []  # each stay that was entered, and its model

    def plan(self) -> None:
        diary = self.office.diary
        diary.begin(self._import_weekly())
        diary.begin_on(diary.ago(25), self._die_after_discharge())
        for ago, stage in [(14, State.ARRANGED), (3, State.ARRANGED), (1, State.ARRANGING)]:
            diary.begin_on(diary.ago(ago), self._follow_up(stage))
        diary.begin_on(diary.ago(0), self._today())

    def _import_weekly(self) -> Story:
        imported, since = [row["episode_id"] for row in self.feeds.episodes], date.min
        while (today := timezone.localdate()) < self.office.diary.ago(0):
            self._import(since)
            if since == date.min:
                calibrate_pca(self.office)
            yield 1
            work_the_follow_ups(self.office, imported)
            since = today
            yield WEEK - 1

    def _import(self, since: date) -> None:
        stays = self.feeds.stays_between(since, timezone.localdate())
        self.feeds.send(self.office.administrator, "episodes", stays)

    def _today(self) -> Story:
        self._import(self.office.diary.ago(2 * WEEK))
        yield 0
        for place in range(LEAVING_TODAY):
            self._enter(self._earlier_stay(flagged=place % 2 == 0), judged_complex=None)
        for place in range(STILL_IN):
            stay = self._earlier_stay(flagged=place % 2 == 0)
            self._enter(stay, **dict.fromkeys(KNOWN_AT_DISCHARGE) | {"destination": ""})

    def _follow_up(self, stop_at: State, patient_id: str = "") -> Story:
        office, known = self.office, {"patient_id": patient_id} if patient_id else {}
        stay = self._enter(self._earlier_stay(flagged=True), **known)
        yield 0
        flag, reason = Flag.objects.get(episode=stay), office.chance.choice(FOLLOWED_UP)
        decision = decide(office, office.coordinator, flag, Outcome.ACCEPTED, reason)
        yield from carry_out(office, decision.interventions.get().pk, stop_at)

    def _die_after_discharge(self) -> Story:
        patient = "Q0000000"
        yield from self._follow_up(State.ARRANGED, patient)
        yield 3
        admitted = timezone.localdate() - timedelta(days=1)
        stay = self._earlier_stay(flagged=True)
        self._enter(stay, patient_id=patient, admitted=admitted, destination=DEATH)

    def _earlier_stay(self, *, flagged: bool) -> Episode:
        """One to model a new stay on."""
        in_tier = Flag.objects.filter(held_because="").exclude(episode=None).values("episode")
        stays = Episode.objects.filter(destination="home").exclude(pk__in=self._used).order_by("pk")
        found = stays.filter(pk__in=in_tier) if flagged else stays.exclude(pk__in=in_tier)
        return self.office.chance.choice(list(found))

    def _enter(self, like: Episode, **changes: Any) -> Episode:
        """As long a stay, ending today."""
        today, number = timezone.localdate(), next(self._numbers)
        values = {name: getattr(like, name) for name in FORMATS["episodes"].fields} | {
            "episode_id": f"W{number:07}",
            "patient_id": f"Q{number:07}",
            "ward": next(self._wards),
            "admitted": today - ((like.discharged or today) - like.admitted),
            "discharged": today,
        }
        stay = add_episode(actor=self.office.coordinator, values=values | changes)
        self._used += [like.pk, stay.pk]
        return stay

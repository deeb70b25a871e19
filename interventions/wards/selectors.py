"""A stay as a coordinator reads it. The ward list, the episode page and the API all use this."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from core.permissions import Actor
from episodes.models import Episode
from interventions.models import Flag
from interventions.wards.decisive import Missing, decisive_inputs, unset_cutoffs
from scoring.engine.card import Kind
from scoring.selectors import Score, ScoreSheet, score_sheets


@dataclass(frozen=True)
class Stay:
    episode: Episode
    sheet: ScoreSheet
    flag: Flag | None = None

    @property
    def provisional(self) -> bool:
        return self.episode.discharged is None

    @cached_property
    def pca(self) -> Score | None:
        return self.sheet.leading

    @cached_property
    def charlson(self) -> Score | None:
        return next((s for s in self.sheet.scores if s.version.card.slug == "charlson"), None)

    @property
    def disagrees(self) -> bool:
        """The physician's judgement differs from the tier, as the tier stands."""
        judged = self.episode.judged_complex
        return judged is not None and self.pca is not None and judged != bool(self.pca.points.tier)

    @cached_property
    def missing(self) -> list[Missing]:
        """Nothing while a rescore is owed, since the value may just have been given."""
        pca = self.pca
        if not (pca and pca.points.may_reach and pca.moment) or pca.pending:
            return []
        return decisive_inputs(pca.version.card, json.loads(pca.moment.pattern.facts))

    @cached_property
    def unset_cutoffs(self) -> list[str]:
        pca = self.pca
        return unset_cutoffs(pca.version.card) if pca and pca.points.may_reach else []


def stays(actor: Actor, episodes: Sequence[Episode]) -> list[Stay]:
    ids = [episode.pk for episode in episodes]
    sheets = score_sheets(actor, Kind.EPISODE, ids)
    # Asked for the open ones, SQLite would walk the whole queue.
    theirs = Flag.objects.visible_to(actor).filter(episode__in=ids).order_by()
    flags = {flag.episode_id: flag for flag in theirs if flag.is_open}
    return [Stay(episode, sheets[episode.pk], flags.get(episode.pk)) for episode in episodes]

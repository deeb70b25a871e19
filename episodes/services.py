from collections.abc import Mapping
from typing import Any

from django.db import transaction

from audit import services as audit
from audit.models import About, Verb
from core.permissions import Actor, Can, require
from core.saving import save
from episodes.models import Episode


@transaction.atomic
def add_episode(*, actor: Actor, values: Mapping[str, Any]) -> Episode:
    return _save(actor, Episode(), values, Verb.EPISODE_ADDED)


@transaction.atomic
def change_episode(*, actor: Actor, episode_pk: int, values: Mapping[str, Any]) -> Episode:
    episode = Episode.objects.visible_to(actor).select_for_update(no_key=True).get(pk=episode_pk)
    return _save(actor, episode, values, Verb.EPISODE_CHANGED)


def _save(actor: Actor, episode: Episode, values: Mapping[str, Any], verb: Verb) -> Episode:
    require(actor, Can.CHANGE_EPISODES)
    if changes := save(episode, values, key="episode_id"):
        audit.record(actor, verb, About.EPISODE, episode.episode_id, changes)
    return episode

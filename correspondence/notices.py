from collections.abc import Iterable

from accounts.models import User
from core.permissions import Actor
from correspondence.models import Notice


def notify(actor: Actor, users: Iterable[User | None], text: str, url: str) -> None:
    """Nobody is told of what they did themselves."""
    Notice.objects.bulk_create(
        Notice(user=user, text=text, url=url)
        for user in users
        if user and user.username != actor.username
    )

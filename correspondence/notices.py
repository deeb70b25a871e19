from collections.abc import Iterable

from accounts.models import User
from core.permissions import Actor
from correspondence import cases
from correspondence.models import Notice


def notify(actor: Actor, users: Iterable[User | None], text: str, url: str) -> None:
    """Nobody is told of what they did themselves."""
    case_id = cases.source().at(url)
    Notice.objects.bulk_create(
        Notice(user=user, text=text, url=url, case_id=case_id)
        for user in users
        if user and user.username != actor.username
    )

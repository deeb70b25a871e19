from dataclasses import dataclass

from core.permissions import Actor, Can


@dataclass(frozen=True)
class Rights:
    """All that a rule of access can ask of an actor, so it can be the key to a compiled query.

    A user cannot, because they stay equal to themselves when their roles change.
    """

    username: str
    permissions: frozenset[Can]

    def can(self, permission: Can) -> bool:
        return permission in self.permissions


def rights_of(actor: Actor) -> Rights:
    if isinstance(actor, Rights):
        return actor
    return Rights(actor.username, frozenset(filter(actor.can, Can)))

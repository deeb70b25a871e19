from core.errors import Refused
from core.permissions import Actor
from core.validators import not_one_of
from governance.selectors import ACTIVE, versions_of, versions_open_to
from scoring.models import Version


def version_named(actor: Actor, slug: str, number: int | None) -> Version:
    """With no number, the active version, or else the latest of a card that has yet to start."""
    slugs = sorted(set(versions_open_to(actor).values_list("scorecard__slug", flat=True)))
    if slug not in slugs:
        raise Refused(not_one_of(slug, slugs))
    versions = {version.number: version for version in versions_of(actor, slug)}
    if number is None:
        return versions_of(actor, slug).filter(status=ACTIVE).first() or versions[max(versions)]  # type: ignore[misc]
    if number not in versions:
        raise Refused(f"{slug} has no version {number}. Its latest is {max(versions)}.")
    return versions[number]

from core.errors import Refused
from core.permissions import Actor
from core.validators import not_one_of
from governance.models import Proposal
from governance.selectors import active_version, versions_of, versions_open_to
from scoring.models import Version


def card_named(
    actor: Actor, slug: str, number: int | None = None, draft: int | None = None
) -> Version | Proposal:
    if draft is None:
        return _version(actor, slug, number)
    if number is not None:
        raise Refused("Give a version or a draft, and not both.")
    if found := Proposal.objects.visible_to(actor).filter(pk=draft, slug=slug).first():
        return found
    raise Refused(f"{slug} has no draft {draft}.")


def _version(actor: Actor, slug: str, number: int | None) -> Version:
    """With no number, the active version, or else the latest of a card that has yet to start."""
    slugs = sorted(set(versions_open_to(actor).values_list("scorecard__slug", flat=True)))
    if slug not in slugs:
        raise Refused(not_one_of(slug, slugs))
    versions = {version.number: version for version in versions_of(actor, slug)}
    if number is None:
        return active_version(slug) or versions[max(versions)]
    if number not in versions:
        raise Refused(f"{slug} has no version {number}. Its latest is {max(versions)}.")
    return versions[number]

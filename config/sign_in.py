"""The operator's choices about signing in."""

from django.core.exceptions import ImproperlyConfigured

from accounts.roles import Role

LONGEST_SESSION_MINUTES = 12 * 60


def idle_minutes(text: str) -> int:
    if not text:
        return 30
    if text not in map(str, range(1, LONGEST_SESSION_MINUTES + 1)):
        raise ImproperlyConfigured(
            f"FOREWARN_IDLE_MINUTES must be a whole number from 1 to {LONGEST_SESSION_MINUTES}."
        )
    return int(text)


def second_factor_roles(text: str) -> frozenset[str]:
    if text == "none":
        return frozenset()
    roles = frozenset(role.strip() for role in (text or "supervisor,administrator").split(","))
    if not roles <= set(Role.values):
        raise ImproperlyConfigured(
            "FOREWARN_TOTP_ROLES must be none, or roles with commas between them:"
            f" {', '.join(Role.values)}."
        )
    return roles

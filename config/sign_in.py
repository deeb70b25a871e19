"""The operator's choices about signing in."""

from django.core.exceptions import ImproperlyConfigured

LONGEST_SESSION_MINUTES = 12 * 60


def idle_minutes(text: str) -> int:
    if not text:
        return 30
    if text not in map(str, range(1, LONGEST_SESSION_MINUTES + 1)):
        raise ImproperlyConfigured(
            f"FOREWARN_IDLE_MINUTES must be a whole number from 1 to {LONGEST_SESSION_MINUTES}."
        )
    return int(text)

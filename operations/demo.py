"""Fills a demo's home with a simulated agency."""

import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.utils import timezone

from accounts.models import Agency, User
from accounts.roles import Role
from accounts.services import add_user
from core.errors import Refused
from core.permissions import OPERATOR
from exchange.formats import FORMATS
from exchange.services import ingest
from operations.demo_casework import work_some_cases
from operations.simulator import simulate
from scoring.services import rescore_all_pending

# Referrals and reviews are rare, and it takes an agency this large to fill those queues.
PRACTITIONERS, EPISODES, SEED = 40_000, 3_000, 4
PASSWORD_FILE = "demo-password"  # noqa: S105


def populate() -> str:
    """Picks up where an interrupted run stopped. Returns the password of every login."""
    if not settings.HOME.read(PASSWORD_FILE):
        _load_agency()
        settings.HOME.write(PASSWORD_FILE, secrets.token_hex(8))
    password: str = settings.HOME.read(PASSWORD_FILE)
    for role in Role:
        if not User.objects.filter(username=role).exists():
            add_user(actor=OPERATOR, username=role.value, roles=[role], password=password)
    if not Agency.objects.get().name:
        work_some_cases()
        rescore_all_pending()
    return password


def _load_agency() -> None:
    with TemporaryDirectory() as name:
        folder, today = Path(name), timezone.localdate()
        simulate(folder, practitioners=PRACTITIONERS, episodes=EPISODES, seed=SEED, until=today)
        for kind in FORMATS:
            if problems := ingest(actor=OPERATOR, kind=kind, path=folder / f"{kind}.csv").problems:
                raise Refused(f"The simulated {kind} were refused. {problems[0]}")
    rescore_all_pending()

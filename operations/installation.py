import secrets

from django.conf import settings
from django.core.management import call_command
from filelock import FileLock

from accounts.models import Agency
from audit import chain
from audit.models import Event
from core.errors import Refused
from core.permissions import OPERATOR
from operations.backups.taking import Backup, before_upgrade
from scoring.services import install_published_cards


def install() -> Backup | None:
    """Make or upgrade the home. Safe to repeat. Gives the backup, if it took one first."""
    home = settings.HOME
    home.create()
    with FileLock(home.path / "init.lock"):
        home.require_whole()
        backup = before_upgrade()
        call_command("migrate", verbosity=0)
        if not home.read(chain.KEY_FILE) and Event.objects.exists():
            raise Refused(
                f"The database has an audit trail, and {home.path} lacks its key."
                " Set FOREWARN_HOME to the home that goes with this database."
            )
        for name, value in {
            "time-zone": settings.TIME_ZONE,
            "secret-key": secrets.token_urlsafe(50),
            chain.KEY_FILE: secrets.token_urlsafe(50),
        }.items():
            if not home.read(name):
                home.write(name, value)
        if chain.read_head() is None and not Event.objects.exists():
            chain.write_head(chain.Head())
        Agency.objects.get_or_create(pk=1)
        install_published_cards(actor=OPERATOR)
        if backup:
            backup.record(OPERATOR)
    return backup

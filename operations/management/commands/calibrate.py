from typing import Any

from django.core.management import CommandParser

from audit.services import seal
from core.errors import Refused
from core.permissions import OPERATOR
from governance.calibration import percentiles, services
from operations.command import ForewarnCommand
from scoring.models import Version
from scoring.services import rescore_all_pending


class Command(ForewarnCommand):
    help = "Draft a version with local percentiles: PCA's cut-offs, or PRONE-HP's thresholds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("card", metavar="CARD")
        parser.add_argument(
            "--activate", action="store_true", help="start it now, and rescore everyone"
        )
        parser.add_argument(
            "--include",
            action="append",
            choices=list(percentiles.weakly_predicted()),
            metavar="PROFESSION",
            help="give a tier to this profession of low predictive value; may be repeated",
        )

    def handle(self, *, card: str, activate: bool, include: list[str] | None, **_: Any) -> None:
        versions = {version.card.slug: version for version in Version.objects.active()}
        if card not in versions:
            raise Refused(f"There is no scorecard {card}. Choose from: {', '.join(versions)}.")
        draft = services.calibrate(actor=OPERATOR, version=versions[card], include=include).proposal
        self.stdout.write(draft.note)
        if activate:
            started = services.start_as_operator(draft)
            rescore_all_pending()
            outcome = f"{started} is active, and everyone is rescored."
        else:
            outcome = f"{draft} is at {draft.get_absolute_url()}. No score has changed."
        seal()
        self.stdout.write(outcome)

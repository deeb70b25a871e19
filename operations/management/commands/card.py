from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from audit.services import seal
from core.errors import Refused
from core.permissions import OPERATOR
from core.validators import not_one_of
from exchange.writing import write_csv
from governance import approval, drafts, selectors
from governance.documents import read_card
from governance.files import card_file
from governance.leads import Handover
from governance.models import Proposal
from operations.command import ForewarnCommand
from scoring.models import Scorecard, Version
from scoring.services import rescore_all_pending


class Command(ForewarnCommand):
    help = "List, export, import or roll back scorecard versions."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="print every version, and each draft under way, as CSV")
        export = actions.add_parser("export", help="print a version as JSON")
        export.add_argument("slug")
        export.add_argument("--number", type=int, metavar="N", help="default: the active version")
        load = actions.add_parser("import", help="make a draft from a JSON file")
        load.add_argument("file", type=Path)
        load.add_argument("--activate", action="store_true", help="approve and start it as well")
        load.add_argument("--reason", metavar="TEXT", default="Imported from a file.")
        back = actions.add_parser("rollback", help="go back to the version before the active one")
        back.add_argument("slug")
        back.add_argument("--reason", metavar="TEXT", required=True)

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _list(self, **_: Any) -> None:
        rows: list[list[Any]] = [["card", "version", "draft", "status", "name"]]
        for slug in Scorecard.objects.order_by("pk").values_list("slug", flat=True):
            versions: Any = selectors.versions_of(OPERATOR, slug).reverse()
            rows += [[slug, each.number, "", each.status, each.card.name] for each in versions]
        unapproved = Proposal.objects.under_way().filter(version=None).order_by("pk")
        rows += [[each.slug, "", each.pk, each.stage, each.card.name] for each in unapproved]
        write_csv(rows, self.stdout.write)

    def _export(self, *, slug: str, number: int | None, **_: Any) -> None:
        self.stdout.write(card_file(_version(slug, number).card))

    def _import(self, *, file: Path, activate: bool, reason: str, **_: Any) -> None:
        card = read_card(file.read_bytes())
        if activate:
            handovers = selectors.effect_of(card).handovers
            self._finish(card.slug, str(approval.impose(card=card, reason=reason)), handovers)
        else:
            draft = drafts.import_card(actor=OPERATOR, card=card, note=reason)
            self.stdout.write(f"{draft} is at {draft.get_absolute_url()}. No score has changed.")

    def _rollback(self, *, slug: str, reason: str, **_: Any) -> None:
        version = _version(slug, None)
        handovers = selectors.rollback_from(version).effect.handovers
        activation = approval.roll_back(actor=OPERATOR, version=version, reason=reason)
        self._finish(slug, str(activation.version), handovers)

    def _finish(self, slug: str, version: str, handovers: list[Handover]) -> None:
        self.note(f"{version} is active. Rescoring…")
        rescore_all_pending()
        seal()
        self.stdout.write(f"{version} is active, and every score and flag is up to date.")
        for handover in handovers:
            self.stdout.write(handover.text)
        if scheduled := selectors.scheduled_for(slug):
            self.stdout.write(selectors.still_to_start(scheduled))


def _version(slug: str, number: int | None) -> Version:
    slugs = list(Scorecard.objects.order_by("pk").values_list("slug", flat=True))
    if slug not in slugs:
        raise Refused(not_one_of(slug, slugs))
    versions = Version.objects.active() if number is None else Version.objects.filter(number=number)
    version = versions.filter(scorecard__slug=slug).first()
    if version is None:
        which = "active version" if number is None else f"version {number}"
        raise Refused(f"{slug} has no {which}. `forewarn card list` shows those that it has.")
    return version

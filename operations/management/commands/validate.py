from typing import Any

from django.core.management import CommandParser

from core.permissions import OPERATOR
from operations.studying import StudyCommand
from studies import services
from studies.options import options_of, plan_from
from studies.selectors import card_named


class Command(StudyCommand):
    help = "Report how a card performs on this agency's records."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("card", metavar="CARD")
        parser.add_argument(
            "--card-version", type=int, metavar="N", help="default: the active version"
        )
        parser.add_argument("--draft", type=int, metavar="N", help="a draft, before its approval")
        self.add_options(parser, options_of(""))

    def handle(
        self, *, card: str, card_version: int | None, draft: int | None, as_json: bool, **given: Any
    ) -> None:
        tested = card_named(OPERATOR, card, card_version, draft)
        self.carry_out(services.validation(tested, plan_from(given, "")), as_json)

from typing import Any

from django.core.management import CommandParser

from operations.studying import StudyCommand
from studies import services
from studies.options import EVERY_OPTION, plan_from
from studies.recipes import RECIPES


class Command(StudyCommand):
    help = "Fit a card to this agency's records, and save it as a draft."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("recipe", choices=list(RECIPES), metavar="RECIPE", help="%(choices)s")
        self.add_options(parser, EVERY_OPTION)

    def handle(self, *, recipe: str, as_json: bool, **given: Any) -> None:
        self.carry_out(services.derivation(recipe, plan_from(given, recipe)), as_json)

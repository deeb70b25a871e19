from typing import Any

from audit.services import seal
from governance.approval import start_those_due
from operations.command import ForewarnCommand
from scoring.services import rescore_everyone


class Command(ForewarnCommand):
    help = "Start any scorecard version that is due, and bring every score and flag up to date."

    def handle(self, **_: Any) -> None:
        start_those_due()
        corrected = rescore_everyone()
        seal()
        self.stdout.write("Every score and flag is up to date.")
        if corrected:
            self.note(f"Subjects whose records had changed unnoticed: {corrected:,}.")

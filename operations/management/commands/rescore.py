from typing import Any

from audit.services import seal
from operations.command import ForewarnCommand
from scoring.services import rescore_everyone


class Command(ForewarnCommand):
    help = "Bring every stored score and flag up to date."

    def handle(self, **_: Any) -> None:
        corrected = rescore_everyone()
        seal()
        self.stdout.write("Every score and flag is up to date.")
        if corrected:
            self.note(f"Subjects whose records had changed unnoticed: {corrected:,}.")

from typing import Any

from core.errors import Refused
from operations.command import ForewarnCommand
from operations.verification import verify


class Command(ForewarnCommand):
    help = (
        "Check the audit chain, and that stored scores, flags and decisions agree with the records."
    )

    def handle(self, **_: Any) -> None:
        findings = verify()
        if findings.problems:
            raise Refused("\n".join([*findings.problems, f"Problems: {len(findings.problems):,}."]))
        self.stdout.write(
            f"The audit chain is whole ({findings.events:,} events), and the scores and flags of"
            f" {findings.subjects:,} subjects agree with the records."
        )
        if findings.waiting:
            self.note(f"Not judged, as their rescore is still to come: {findings.waiting:,}.")

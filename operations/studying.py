"""What `validate` and `derive` share."""

import json
from collections.abc import Iterable
from datetime import date
from typing import Any

from django.core.management import CommandParser
from django.core.serializers.json import DjangoJSONEncoder

from audit.services import seal
from core.permissions import OPERATOR
from core.progress import progress_bar
from operations.command import ForewarnCommand, day
from studies import services
from studies.models import Study
from studies.options import Option, settings_of
from studies.report import document, terminal


class StudyCommand(ForewarnCommand):
    def add_options(self, parser: CommandParser, options: Iterable[Option]) -> None:
        for option in options:
            scope = f"({', '.join(option.only_for)}) " if option.only_for else ""
            hint = f"{scope}{option.label}. {option.hint}".replace("%", "%%")
            parser.add_argument(option.flag, dest=option.name, help=hint, **_reading(option))
        parser.add_argument(
            "--json", action="store_true", dest="as_json", help="print the figures as JSON"
        )

    def carry_out(self, study: Study, as_json: bool) -> None:
        with progress_bar() as progress:
            findings = services.run_now(actor=OPERATOR, study=study, progress=progress)
        seal()
        if as_json:
            about = {
                "study": study.pk,
                "draft": study.draft_id,
                "verdict": findings.verdict,
                "left_out": findings.left_out,
                "settings": settings_of(findings.plan, study.recipe),
                "data": findings.data.model_dump(),
            }
            text = json.dumps({**findings.results, **about}, indent=2, cls=DjangoJSONEncoder)
        else:
            text = terminal.as_text(document.report_of(study, findings))
        self.stdout.write(text)
        self.note(f"{study} is kept under Studies, with its charts and a PDF.")


def _reading(option: Option) -> dict[str, Any]:
    if option.choices:
        return {"choices": list(option.choices), "metavar": option.name.upper()}
    if option.kind is bool:
        return {"action": "store_const", "const": not option.default}
    return (
        {"type": day, "metavar": "DATE"} if option.kind is date else {"type": int, "metavar": "N"}
    )

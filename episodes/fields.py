"""Lists of clinical codes, each stored in one spelling."""

import re
from typing import Any

from django.core.exceptions import ValidationError

from core.fields import CodeListField
from core.validators import quoted

NO_DRUGS = "none"


class DiagnosesField(CodeListField):
    def clean_code(self, code: str) -> str:
        if re.fullmatch(r"[0-9]{3}\.?[0-9]{0,2}", code):
            raise ValidationError(f"{quoted(code)} is not an ICD-10 code. It looks like ICD-9.")
        code = code.rstrip("†*") or code  # these mark a cause and its manifestation
        if not re.fullmatch(r"[A-Za-z][0-9][A-Za-z0-9](\.?[A-Za-z0-9]{1,4}|\.)?", code):
            raise ValidationError(f"{quoted(code)} is not an ICD-10 code.")
        return code.replace(".", "").upper()

    def to_python(self, value: Any) -> list[str] | None:
        # Every stay has a diagnosis, so an empty list is a missing one and never a healthy patient.
        return super().to_python(value) or None


class DrugsField(CodeListField):
    """Null is missing, and an empty list, which may be spelt `none`, is no drugs."""

    def clean_code(self, code: str) -> str:
        if not re.fullmatch(
            r"[ABCDGHJLMNPRSV]([0-9]{2}([A-Z]([A-Z]([0-9]{2})?)?)?)?", code.upper()
        ):
            raise ValidationError(f"{quoted(code)} is not an ATC code.")
        return code.upper()

    def to_python(self, value: Any) -> list[str] | None:
        typed = [value] if isinstance(value, str) else value or []
        if [code.strip().lower() for code in typed] == [NO_DRUGS]:
            return []
        return super().to_python(value)

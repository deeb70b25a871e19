"""`{name}` in a template. There are no expressions, so a template reaches only what it is given."""

import re
from collections.abc import Collection, Mapping

from core.validators import quoted

PLACEHOLDER = re.compile(r"\{(\w+)\}")
# Anything with a brace, and enough round it for its author to find it.
ATTEMPT = re.compile(r"\{+[^{}\n]{0,40}\}+|\{\w*|\w{0,40}\}")


def problem(text: str, fields: Collection[str]) -> str | None:
    known = [f"{{{name}}}" for name in fields]
    wrong = [each for each in dict.fromkeys(ATTEMPT.findall(text)) if each not in known]
    if not wrong:
        return None
    named = ", ".join(map(quoted, wrong[:10]))
    return f"This letter has no field {named}. Its fields are {', '.join(known)}."


def fill(text: str, values: Mapping[str, str]) -> str:
    """One pass, so a value that looks like a placeholder stays as it is."""
    return PLACEHOLDER.sub(lambda match: values[match[1]], text)

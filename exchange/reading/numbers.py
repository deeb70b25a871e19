"""Numbers as people and programs write them."""

import re

from exchange.unpacking.unpacker import NUMBER_MARK

MARKS = {"point": "A decimal point: 1,234.5", "comma": "A decimal comma: 1.234,5"}
SPACERS = " '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
CURRENCIES = "$€£"


def _form(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}([{thousands}{SPACERS}]\d{{3}})+|\d+"
    digits = rf"({whole})([{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+]?({digits})([eE][-+]?\d+)?", re.ASCII)


FORMS = {
    "point": (_form(".", ","), str.maketrans("", "", f",{SPACERS}")),
    "comma": (_form(",", "."), str.maketrans(",", ".", f".{SPACERS}")),
}


def readings(cell: str) -> dict[str, float]:
    """The number under each decimal mark that gives one."""
    text = cell.strip().strip(CURRENCIES).strip().replace("\N{MINUS SIGN}", "-")
    found = {
        mark: float(text.translate(cleaning))
        for mark, (form, cleaning) in FORMS.items()
        if form.fullmatch(text)
    }
    if cell.endswith(NUMBER_MARK) and "point" in found:  # a workbook's number, and not text
        return dict.fromkeys(MARKS, found["point"])
    return found

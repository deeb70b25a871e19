"""How large a file may be. Each limit is above any national register."""

from core.errors import Refused

MB = 2**20
MAX_BYTES = 500 * MB  # also once a gzip file is unpacked
MAX_ROWS = 3_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_ROW_LENGTH = 1_000_000  # characters
MAX_CELLS = 100_000_000
# A workbook's XML is about five times the size of the same table as text, and is read whole.
MAX_WORKBOOK_BYTES = 1_000 * MB
MAX_WORKBOOK_CELLS = 30_000_000
MAX_WORKBOOK_MEMORY = 2_000 * MB
MAX_WORKBOOK_SECONDS = 180


def too_large(what: str) -> Refused:
    return Refused(f"The file {what}, which is the limit. Split it into smaller files.")


def too_wide(number: int) -> Refused:
    return Refused(
        f"Row {number} has more than {MAX_COLUMNS:,} columns or {MAX_ROW_LENGTH:,} characters,"
        " which is the limit."
    )


def megabytes(size: int) -> str:
    return f"{size / MB:,g} MB"

"""How large a file may be. Each limit is above any national register."""

from core.errors import Refused

MAX_BYTES = 500_000_000  # also once a gzip file is unpacked
MAX_ROWS = 3_000_000
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 100_000_000
# A workbook's XML is about five times the size of the same table as text, and is read whole.
MAX_WORKBOOK_BYTES = 1_000_000_000
MAX_WORKBOOK_CELLS = 30_000_000
MAX_WORKBOOK_MEMORY = 2_000_000_000
MAX_WORKBOOK_SECONDS = 180


def too_large(what: str) -> Refused:
    return Refused(f"The file {what}, which is the limit. Split it into smaller files.")


def megabytes(size: int) -> str:
    return f"{size / 1e6:,g} MB"

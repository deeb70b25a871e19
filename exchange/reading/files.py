"""Opens a file by what it holds, since its name may say anything."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.errors import Refused
from core.progress import Progress
from exchange.reading import limits, text, workbooks
from exchange.reading.header import Headings
from exchange.reading.options import Options
from exchange.reading.table import Table

GZIP, ZIP, OLD_OFFICE = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
LOCKED_XLSX = "EncryptedPackage".encode("utf-16-le")  # it is kept in the old kind of container
NO_TABLES = {
    (b"%PDF",): "a PDF",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0"): "a picture",
    (b"{\\rtf",): "a word processor's document",
    (b"SQLite format",): "a SQLite database",
    (b"7z\xbc\xaf", b"Rar!", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", GZIP): "an archive",
}


@contextmanager
def open_table(
    path: Path, headings: Headings, options: Options, progress: Progress
) -> Iterator[Table]:
    content = _content(path)
    for signatures, kind in NO_TABLES.items():
        if content.startswith(signatures):
            raise text.not_a_table(kind)
    if content.startswith(OLD_OFFICE) and LOCKED_XLSX in content:
        raise Refused("The workbook has a password. Save a copy without one.")
    if content.startswith(ZIP):
        _check_archive(content)
    if content.startswith((ZIP, OLD_OFFICE)):
        with workbooks.open_sheet(content, headings, options.sheet, progress) as table:
            yield table
    elif options.sheet:
        raise Refused("The file is plain text, and has no sheets to choose from.")
    else:
        yield text.table(content, headings, options.encoding, progress)


def _content(path: Path) -> bytes:
    limit = limits.megabytes(limits.MAX_BYTES)
    if path.stat().st_size > limits.MAX_BYTES:
        raise limits.too_large(f"is larger than {limit}")
    with path.open("rb") as file:
        content = file.read(limits.MAX_BYTES + 1)  # a pipe has no size
    if len(content) > limits.MAX_BYTES:
        raise limits.too_large(f"is larger than {limit}")
    if not content.startswith(GZIP):
        return content
    try:
        with gzip.open(io.BytesIO(content)) as packed:
            size = packed.seek(limits.MAX_BYTES + 1)  # measures, and keeps nothing
            if size > limits.MAX_BYTES:
                raise limits.too_large(f"unpacks to more than {limit}")
            packed.seek(0)
            return packed.read(size)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refused(f"The file is not a whole gzip file: {error}.") from None


def _check_archive(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {part.filename.lower(): part.file_size for part in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Refused("The file is a workbook or zip archive that is damaged or cut off.") from None
    if "word/document.xml" in sizes:
        raise text.not_a_table("a Word document")
    if WORKBOOK_PARTS.isdisjoint(sizes):
        raise text.not_a_table("a zip archive")
    if sum(sizes.values()) > limits.MAX_WORKBOOK_BYTES:
        limit = limits.megabytes(limits.MAX_WORKBOOK_BYTES)
        raise limits.too_large(f"unpacks to more than {limit}")

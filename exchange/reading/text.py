"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import charset_normalizer

from core.errors import Refused
from core.progress import Progress
from core.validators import quoted
from exchange.reading import limits
from exchange.reading.header import Headings
from exchange.reading.options import Question, Unanswered
from exchange.reading.table import CHUNK_ROWS, HEAD_ROWS, Row, Table, take_head

# Guesses among more code pages than this go wrong on a short file, and on a list of names.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SEPARATORS = "\t;|,"  # where a header has several, the first here is the likeliest
SAMPLE_LENGTH = 200_000
CODE_PAGES = {
    "utf-8": "UTF-8",
    "cp1252": "Windows, Western",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp1253": "Windows, Greek",
    "cp1254": "Windows, Turkish",
    "mac_roman": "Mac, Western",
}
# No Western word is spelt like Èâàíîâ, Wa³êsa, £ukasz, Micha³ or ZoÃ«.
GARBLED = re.compile(
    r"[À-ÿ]{4}|[A-Za-zÀ-ÿ][³¹¿£¯¥][A-Za-zÀ-ÿ]|[³£¯][a-zà-ÿ]{2}|[a-zà-ÿ]{3}[³¹]|Ã[¡-¿]"
)
ACCENTED_WORD = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]{0,20}")
WORDS_CHECKED = 1_000
NO_TABLES = {
    r"<.*urn:schemas-microsoft-com:office:spreadsheet": "an Excel 2003 XML spreadsheet",
    r"<(.*<)?(!doctype html|html|table)\b": "a web page (HTML)",
    r"<\?xml": "XML",
    r'\{\s*"|\[\s*[\[{]': "JSON",
}


def not_a_table(kind: str) -> Refused:
    return Refused(
        f"The file is {kind}, which Forewarn does not read. Save the table as xlsx or CSV."
    )


def table(content: bytes, headings: Headings, encoding: str, progress: Progress) -> Table:
    codec = encoding or _encoding(content)
    try:
        sample = _opened(content, codec).read(SAMPLE_LENGTH)
    except LookupError:
        raise Refused(f"{quoted(codec)} is not an encoding, such as windows-1250.") from None
    except UnicodeError:
        raise _not_in(codec) from None
    _check_is_a_table(sample.strip())
    notes = _check_is_western(content) if codec == "cp1252" and not encoding else []
    separator = _separator(sample, headings)
    _check_size(content, codec, separator)
    head, rest = take_head(_chunks(content, codec, separator, progress))
    return Table(head, rest, separator, notes=notes)


def _encoding(content: bytes) -> str:
    # With so small a sample nothing is judged by its looks: the first that fits every byte wins.
    match = charset_normalizer.from_bytes(
        content, steps=1, chunk_size=1, cp_isolation=ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _which_encoding("The file is neither a workbook nor text in UTF-8 or Windows-1252.")
    return match.encoding


def _check_is_western(content: bytes) -> list[str]:
    """Nearly any bytes decode as Windows-1252, so what comes out must be checked."""
    words = [m[0].decode("cp1252") for m in islice(ACCENTED_WORD.finditer(content), WORDS_CHECKED)]
    said = "The file is not UTF-8, and in Windows-1252 it reads"
    if garbled := next(filter(GARBLED.search, words), ""):
        raise _which_encoding(f"{said} {quoted(garbled)}.")
    way_out = "If that looks wrong, name its encoding or save it as “CSV UTF-8”."
    return [f"{said} {quoted(word)}. {way_out}" for word in words[:1]]


def _which_encoding(why: str) -> Unanswered:
    return Unanswered([Question("encoding", f"{why} Which encoding is it in?", CODE_PAGES)])


def _not_in(encoding: str) -> Refused:
    return Refused(
        f"The file is neither a workbook nor text in {encoding}."
        " Name its encoding, or save it as “CSV UTF-8”."
    )


def _opened(content: bytes, encoding: str) -> "io.TextIOWrapper[io.BytesIO]":
    lines = io.TextIOWrapper(io.BytesIO(content), encoding, newline="")
    if lines.read(1) != "\N{BYTE ORDER MARK}":
        lines.seek(0)
    return lines


def _check_is_a_table(sample: str) -> None:
    for pattern, kind in NO_TABLES.items():
        if re.match(pattern, sample[:4_000], re.IGNORECASE | re.DOTALL):
            raise not_a_table(kind)
    if "\0" in sample[:10]:
        raise _not_in("UTF-8, UTF-16 with a byte-order mark, or Windows-1252")


def _separator(sample: str, headings: Headings) -> str:
    """Sniffed from the header alone: titles, lists and decimal commas would mislead."""
    lines = [line for line in sample.splitlines() if line.strip(f' "{SEPARATORS}')]
    words = [re.split(f"[{SEPARATORS}]", line) for line in lines[:HEAD_ROWS]]
    if not words:
        return ","
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    header = lines[headings.likeliest(words)]
    try:
        return sniffer.sniff(header, SEPARATORS).delimiter
    except csv.Error:
        raise Refused(
            "The file has no commas, semicolons or tabs between its columns, or only one column:"
            f" {quoted(header)}."
        ) from None


def _check_size(content: bytes, encoding: str, separator: str) -> None:
    if content.count(separator.encode()) > limits.MAX_CELLS:
        raise limits.too_large(f"has more than {limits.MAX_CELLS:,} cells")
    # A cell may have several lines, so only a file with too many lines has its rows counted.
    most = limits.MAX_ROWS + HEAD_ROWS
    if max(content.count(b"\n"), content.count(b"\r")) > most:
        rows = _rows(_opened(content, encoding), separator)
        if next(islice(rows, most, None), None):
            raise limits.too_large(f"has more than {limits.MAX_ROWS:,} rows")


def _chunks(
    content: bytes, encoding: str, separator: str, progress: Progress
) -> Iterator[list[Row]]:
    lines = _opened(content, encoding)
    rows = _rows(lines, separator)
    while chunk := list(islice(rows, CHUNK_ROWS)):
        progress("Reading", lines.buffer.tell() / len(content))
        yield [row for row in chunk if any(map(str.strip, row[1]))]


def _rows(lines: "io.TextIOWrapper[io.BytesIO]", separator: str) -> Iterator[Row]:
    number = length = 0

    def measured() -> Iterator[str]:
        """The csv module would build a row of any size."""
        nonlocal length
        while line := lines.readline(limits.MAX_ROW_LENGTH + 1):
            if (length := length + len(line)) > limits.MAX_ROW_LENGTH:
                raise limits.too_wide(number + 1)
            yield line

    try:
        rows = csv.reader(measured(), delimiter=separator, skipinitialspace=True, strict=True)
        for number, cells in enumerate(rows, 1):
            if len(cells) > limits.MAX_COLUMNS:
                raise limits.too_wide(number)
            length = 0
            yield number, cells
    except UnicodeError:
        raise _not_in(lines.encoding) from None
    except csv.Error as error:
        raise Refused(f"Row {number + 1} is not CSV, perhaps for a stray quote: {error}.") from None

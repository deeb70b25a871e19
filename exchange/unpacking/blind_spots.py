"""Cells that calamine gives as blank though they are not, found in the workbook's XML.

They are formulas that no spreadsheet has worked out, and in ods, cells that are merged.
"""

# ruff: noqa: S314 - expat bounds entities and fetches none, and this process has limits of its own

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import IO
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

Cell = tuple[int, int]  # its row and column, from 0
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


@dataclass
class BlindSpots:
    formulas: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # by row
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)


def find(archive: ZipFile, sheet: str) -> BlindSpots:
    if "content.xml" in archive.namelist():
        return _in_ods(archive, sheet)
    found = BlindSpots()
    if "xl/workbook.xml" in archive.namelist():
        for row, column in _in_xlsx(archive, sheet):
            found.formulas[row].append(column)
    return found


def _in_xlsx(archive: ZipFile, sheet: str) -> Iterator[Cell]:
    book = fromstring(archive.read("xl/workbook.xml"))
    ids = {each.get("name"): each.get(RELATION) for each in book.iterfind(".//{*}sheet")}
    relations = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.attrib["Target"] for each in relations}.get(ids.get(sheet), "")
    part = target[1:] if target.startswith("/") else f"xl/{target}"
    if part not in archive.namelist():
        return
    # A program that cannot work formulas out asks for that on opening, and may save 0 for each.
    stale = any(c.get("fullCalcOnLoad") in {"1", "true"} for c in book.iterfind("{*}calcPr"))
    row = -1
    for element in _elements(archive, part, rb"[<:]f[ >]"):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                column = _column(cell.attrib["r"]) if "r" in cell.attrib else column + 1
                if cell.find("{*}f") is not None:
                    result = cell.findtext("{*}v")
                    is_blank_text = result == "" and cell.get("t") == "str"
                    if not (result or is_blank_text) or (stale and result == "0"):
                        yield row, column
            element.clear()


def _column(address: str) -> int:
    letters = address.upper().rstrip("0123456789")
    return reduce(lambda total, letter: total * 26 + ord(letter) - ord("A") + 1, letters, 0) - 1


def _in_ods(archive: ZipFile, sheet: str) -> BlindSpots:
    found, row = BlindSpots(), 0
    for element in _elements(archive, "content.xml", rb':formula=|rows-spanned="(?!1")'):
        if element.tag == f"{TABLE}table":
            if element.get(f"{TABLE}name") == sheet:
                break
            found, row = BlindSpots(), 0
        elif element.tag == f"{TABLE}table-row":
            column = 0
            for cell in element:
                if (rows := _count(cell, "rows-spanned")) > 1:
                    found.merged.append(((row, column), (row + rows - 1, column)))
                if cell.get(f"{TABLE}formula") and not (
                    cell.get(f"{OFFICE}value-type") or len(cell)
                ):
                    found.formulas[row].append(column)
                column += _count(cell, "columns-repeated")
            row += _count(element, "rows-repeated")
            element.clear()
    return found


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


def _elements(archive: ZipFile, part: str, sign: bytes) -> Iterator[Element]:
    """None unless the part has the sign, since to search is far quicker than to parse."""
    with archive.open(part) as file:
        if _has(file, sign):
            file.seek(0)
            yield from (element for _, element in iterparse(file))


def _has(file: IO[bytes], sign: bytes) -> bool:
    before = b""
    for block in iter(partial(file.read, 2**20), b""):
        if re.search(sign, before + block):
            return True
        before = block[-50:]
    return False

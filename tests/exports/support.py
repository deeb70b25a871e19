import html
import io
import re

from python_calamine import CalamineWorkbook

from tests.helpers import csv_rows


def sheets(content):
    """Each sheet's cells, by its name."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def downloaded(client, address):
    response = client.get(address)
    assert response.status_code == 200, response.getvalue()
    if ".csv" in address:
        return csv_rows(response.getvalue().decode("utf-8-sig"))
    ((header, *rows),) = sheets(response.getvalue()).values()
    return [dict(zip(header, row, strict=True)) for row in rows]


def buttons(client, address):
    """The addresses that a page offers to download."""
    found = re.findall(r'href="([^"]*\.(?:csv|xlsx)[^"]*)" download', client.get(address).text)
    return [html.unescape(each) for each in found]

"""An administrator's steps, on pages and by the API."""

import html
import io
import json
import re

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from practitioners.models import Practitioner

HEADER = "registration_number,profession"


def file_of(content, name="register.csv"):
    """Bytes, or a list of lines."""
    data = content if isinstance(content, bytes) else "\n".join(content).encode()
    return SimpleUploadedFile(name, data)


def workbook(**sheets):
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


def cells_of(content, sheet=0):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book.get_sheet_by_index(sheet, load_merged_cells=False).to_python()


def upload(browser, content, kind="practitioners", name="register.csv"):
    sent = {"kind": kind, "file": file_of(content, name)}
    return browser.post("/imports/new/", sent, follow=True)


def address(page):
    """Of the import that the page is about."""
    return re.match(r"/imports/\d+/", page.request["PATH_INFO"])[0]


def filled_in(page):
    """What a browser would send, if nothing on the page were touched."""
    sent = {"revision": re.search(r'name="revision" value="(\d+)"', page.text)[1]}
    for name, options in re.findall(r'<select name="(\w+)"(.*?)</select>', page.text, re.S):
        chosen = re.search(r'value="([^"]*)" selected', options)
        sent[name] = html.unescape(chosen[1]) if chosen else ""
    return sent


def answer(browser, page, choices=(), **named):
    """`choices` has an answer for each label."""
    labels = re.findall(r'<label for="id_(\w+)">(.*?)</label>', page.text)
    names = {html.unescape(label): name for name, label in labels}
    sent = filled_in(page) | {names[label]: value for label, value in dict(choices).items()}
    return browser.post(f"{address(page)}answers/", sent | named, follow=True)


def confirm(browser, page, **sent):
    return browser.post(f"{address(page)}confirm/", filled_in(page) | sent, follow=True)


def send_file(script, content, kind="practitioners", options=None, **fields):
    sent = {"kind": kind, "file": file_of(content), **fields}
    if options is not None:
        sent["options"] = json.dumps(options)
    return script.post("/api/v1/imports/", sent, format="multipart")


def step(script, job, name, **body):
    return script.post(f"/api/v1/imports/{job['id']}/{name}/", body)


def current(script, job):
    return script.get(f"/api/v1/imports/{job['id']}/").json()


def register():
    return dict(Practitioner.objects.values_list("registration_number", "profession"))


def files_on_disk():
    return sorted(file.name for file in (settings.HOME.path / "uploads").glob("*/*"))

import json
import subprocess
import sys

import pytest

from audit.models import Event, Verb
from correspondence.models import LetterTemplate
from tests.correspondence.support import case, issue, pdf_pages

TEMPLATES = "/api/v1/letter-templates/"


def test_only_the_administrator_edits_and_the_next_letter_follows(api):
    case(complainant_name="<b>{reference}</b> & {{ x }}")
    administrator, officer = api("administrator"), api("officer")
    for row in administrator.get(TEMPLATES).json()["results"]:
        every = " ".join(f"{{{name}}}" for name in row["placeholders"])
        assert administrator.patch(f"{TEMPLATES}{row['kind']}/", {"body": every}).status_code == 200
    assert officer.patch(f"{TEMPLATES}notice/", {"body": "x"}).status_code == 403
    assert Event.objects.filter(verb=Verb.TEMPLATE_CHANGED).count() == 8
    for template in ["acknowledgement", "notice"]:
        text = pdf_pages(issue(officer, template, "preview/").content)[0]
        assert "<b>{reference}</b> & {{ x }}" in text


@pytest.mark.parametrize(
    "wrong",
    ["{outcomes}", "{reference.x}", "{{ reference }}", "{% debug %}", "{agency", "{}", "王"],
)
def test_a_bad_placeholder_or_character_is_refused_by_name(api, wrong):
    answer = api("administrator").patch(f"{TEMPLATES}notice/", {"body": f"Dear {wrong} {{agency}}"})
    assert answer.status_code == 400
    assert wrong in str(answer.json())
    assert "Yours sincerely" in LetterTemplate.objects.get(kind="notice").body


def test_the_page_previews_without_saving_and_shows_a_clash(pages):
    client, row = pages("administrator"), LetterTemplate.objects.get(kind="notice")
    url = row.get_absolute_url()
    assert url in client.get("/letter-templates/").text
    seen = json.dumps(client.get(url).context["form"].stored)
    typed = {"seen": seen, "subject": "About {reference}", "body": "Dear {practitioner}"}
    assert "Dear Eleni Papadopoulou" in client.post(url, typed | {"preview": "page"}).text
    assert "PREVIEW" in pdf_pages(client.post(url, typed | {"preview": "pdf"}).content)[0]
    assert "no field" in client.post(url, typed | {"body": "{x}", "preview": "page"}).text
    assert "no field" in client.post(url, typed | {"body": "{x}"}).text
    assert LetterTemplate.objects.get(pk=row.pk).body == row.body
    assert client.post(url, typed).status_code == 302
    assert "someone else changed" in client.post(url, typed | {"body": "Mine"}).text


def test_starting_loads_neither_reportlab_nor_matplotlib():
    code = (
        "import django, sys; django.setup(); import config.urls;"
        " assert not {'reportlab', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)

"""The page and the command both ask for a code page that the file leaves open."""

import pytest

from practitioners.models import Practitioner
from tests.uploads.support import answer, confirm, upload

POLISH = "registration_number,name,profession\nN1,Lech Wałęsa,doctor".encode("cp1250")


def test_the_command_names_the_option(forewarn, saved):
    assert "Pass --encoding NAME" in forewarn("ingest", "practitioners", saved(POLISH)).err
    assert forewarn("ingest", "practitioners", saved(POLISH), "--encoding", "windows-1250").ok
    assert Practitioner.objects.get().name == "Lech Wałęsa"


@pytest.mark.slow
def test_the_page_offers_a_choice(pages):
    ada = pages("administrator")
    page = upload(ada, POLISH)
    assert 'type="radio" name="encoding" value="cp1250"' in page.text
    confirm(ada, answer(ada, page, encoding="cp1250"))
    assert Practitioner.objects.get().name == "Lech Wałęsa"

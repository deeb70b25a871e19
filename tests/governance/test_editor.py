"""Changing a draft in forms."""

import pytest
from django.http import QueryDict

from core.permissions import OPERATOR
from governance.drafts import start_draft
from governance.editor.factors import FactorSection
from governance.editor.sections import SECTIONS
from governance.models import Proposal
from governance.vetting import attributed
from scoring import cards
from scoring.services import document_of

pytestmark = pytest.mark.usefixtures("agency")


def draft_of(slug):
    return start_draft(actor=OPERATOR, card=cards.published(slug))


def sent(form, **changes):
    """What a browser posts for a form as it was shown."""
    rows = getattr(form, "rows", None)
    parts = [form, *([rows.management_form, *rows] if rows else [])]
    values = {field.html_name: field.value() for part in parts for field in part} | changes
    return {name: value for name, value in values.items() if value is not None}


def posted(form):
    data = QueryDict(mutable=True)
    for name, value in sent(form, revision=1).items():
        data.setlist(name, [str(each) for each in (value if isinstance(value, list) else [value])])
    return data


@pytest.mark.parametrize("slug", cards.SLUGS)
def test_saving_any_section_unchanged_changes_nothing(slug):
    card = cards.published(slug)
    sections = [(each, {}) for each in SECTIONS.values() if each.suits(card)]
    sections += [(FactorSection, {"name": each.name, "fact": ""}) for each in card.factors]
    for section, options in sections:
        form = section(card, posted(section(card, **options)), **options)
        assert form.is_valid()
        assert document_of(attributed(form.edited())) == document_of(card), (section, options)


def test_a_factor_is_dropped_in_one_click_unless_it_strands_a_threshold(pages):
    client, draft = pages("administrator"), draft_of("prone")
    address = f"/drafts/{draft.pk}/edit/factor/drop/"
    client.post(address, {"name": "Sex", "revision": 1})
    page = client.post(address, {"name": "Complaint number", "revision": 2}, follow=True)
    assert "no score reaches 12, where referral starts. The highest is 8." in page.text
    assert Proposal.objects.get().card.maximum == 19


def test_what_was_typed_outlives_a_fault_and_a_colleagues_change(pages):
    client, draft = pages("administrator"), draft_of("prone")
    address = f"/drafts/{draft.pk}/edit/factor/?name=Sex"
    typed = sent(client.get(address).context["form"], **{"rows-1-points": 1, "rows-1-label": "Man"})
    page = client.post(address, typed | {"rows-2-drop": "on"})
    assert "Sex: no level covers sex other." in page.text

    client.post(f"/drafts/{draft.pk}/edit/factor/drop/", {"name": "Specialty", "revision": 1})
    page = client.post(address, typed)
    assert "Someone has changed" in page.text
    assert 'value="Man"' in page.text

    client.post(address, sent(page.context["form"]))
    female, male, _ = Proposal.objects.get().card.factors[-1].levels
    assert (female.provenance, male.provenance, male.points) == ("printed", "local", 1)


def test_a_new_card_gains_a_level_that_tests_a_second_fact(pages):
    client = pages("administrator")
    texts = dict.fromkeys(["name", "slug", "summary", "citation"], "own")
    address = client.post("/drafts/new/", texts | {"first_fact": "episode:age"}).url
    form = client.get(address).context["form"]
    form = client.post(address, sent(form, more="", another="diagnoses")).context["form"]
    client.post(address, sent(form, **{"rows-0-diagnoses": "i50, c77-c80", "rows-0-points": 3}))
    card = Proposal.objects.get().card
    assert (card.origin, card.maximum) == ("local", 3)
    assert card.factors[0].levels[0].when["diagnoses"].includes == ("I50", "C77-C80")


def test_the_editor_says_what_a_change_has_left_behind(pages):
    client, draft = pages("administrator"), draft_of("prone")

    def saved(part, **changes):
        address = f"/drafts/{draft.pk}/edit/{part}"
        typed = sent(client.get(address).context["form"], **changes)
        return client.post(address, typed, follow=True).text

    assert "The paper&#x27;s outcome is “drew another" in saved("risks/", outcome="were sued")
    page = saved("factor/?name=Sex", **{"rows-1-points": 5})
    assert "“Other” gives 0–2, and the other levels now span 0–5." in page
    assert "Sex: Male</small>" in page


def test_saving_sheds_the_anchor_that_adding_a_row_left_in_the_address(pages):
    address = f"/drafts/{draft_of('prone').pk}/edit/factor/?name=Sex"
    assert f'method="post" action="{address}"' in pages("administrator").get(address).text

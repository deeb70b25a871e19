"""Validating a draft before anyone approves it."""

import json

import pytest

from core.permissions import OPERATOR
from governance import approval, drafts
from governance.selectors import effect_of
from scoring import cards
from studies import tasks
from studies.models import LocalRisks, Study
from tests.config.support import nothing_written, results, text_of
from tests.studies.canned import finding, findings, finished, messages_lost


@pytest.fixture
def draft(agency):
    """Of a new card, which has no version at all."""
    card = cards.published("prone").but(slug="ours", name="Ours", leads=())
    return drafts.start_draft(actor=OPERATOR, card=card)


def edit(draft):
    card = draft.card.but(factors=draft.card.factors[:-1])
    drafts.change_draft(actor=OPERATOR, proposal_id=draft.pk, revision=1, card=card)


def test_a_draft_is_tested_as_it_stood_and_its_page_says_if_it_has_changed(pages, draft):
    ada, address, tested = pages("administrator"), draft.get_absolute_url(), []
    assert f"{address}validate/" in ada.get(address).text
    with messages_lost():
        (report,) = {ada.post(f"{address}validate/").url for _ in range(2)}
    edit(draft)
    with finding(lambda study, _: tested.append(study.card) or findings()):
        tasks.sweep()
        ada.post(f"{report}repeat/")
        assert tested == [draft.card] * 2
        assert "so validate it again" in text_of(ada.get(address))
        ada.post(f"{address}validate/")
    page = text_of(ada.get(f"{address}steps/submit/"))
    assert ("a c-statistic of 0.681" in page, "validate it again" in page) == (True, False)
    page = text_of(ada.get(report))
    assert f"Validation of Ours draft {draft.pk}" in page
    assert f"forewarn validate ours --draft {draft.pk}" in page
    assert not LocalRisks.objects.exists()


def test_the_command_and_the_api_take_a_draft(api, forewarn, draft):
    client = api("administrator")
    with finding(findings()):
        printed = json.loads(forewarn("validate", "ours", "--draft", draft.pk, "--json").out)
        study = client.post("/api/v1/studies/", {"card": "ours", "draft": draft.pk}).json()
    assert (study["card"], study["version"]) == ("ours", None)
    assert study["draft"] == printed["draft"] == draft.pk
    assert [len(results(client, "studies/", card=card)) for card in ["ours", "prone"]] == [2, 0]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("prone --draft {}", "prone has no draft"),
        (f"ours --draft {10**30}", "ours has no draft"),
        ("ours --draft {} --card-version 1", "not both"),
    ],
)
def test_a_draft_that_is_not_the_cards_is_refused(forewarn, draft, asked, cause):
    with nothing_written():
        assert cause in forewarn("validate", *asked.format(draft.pk).split()).err


def test_an_approved_draft_is_validated_as_its_version(forewarn, draft):
    approval.submit(actor=OPERATOR, proposal_id=draft.pk, revision=1, reason="It is ours.")
    approved = approval.approve(actor=OPERATOR, proposal_id=draft.pk, revision=2)
    with finding(findings()):
        assert forewarn("validate", "ours", "--draft", draft.pk, "--json").ok
    assert Study.objects.get().version == LocalRisks.objects.get().version == approved.version


def test_a_card_that_is_derived_again_keeps_its_lead(pages, draft):
    approval.impose(card=draft.card, reason="To watch it in shadow.")
    approval.impose(card=draft.card.but(leads=["doctor"]), reason="It did better.")
    again = finished(findings(card=draft.card, local_risks=())).draft
    assert (again.card.leads, effect_of(again.card).handovers) == (("doctor",), [])
    assert "edited since" not in pages("administrator").get(again.get_absolute_url()).text

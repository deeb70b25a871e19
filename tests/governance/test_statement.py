from core.permissions import OPERATOR
from governance.vetting import vet
from scoring import cards
from scoring.services import activate_card
from tests.challenges.support import text_of as text_of_pdf
from tests.config.support import text_of


def test_the_statement_follows_the_rules_in_force(pages, api):
    browser, script = pages("coordinator"), api("officer")

    def stated():
        return {c["card"]: c for c in script.get("/api/v1/scoring-statement/").json()["cards"]}

    before = stated()
    assert (before["prone"]["leads_for"], before["charlson"]["leads"]) == (["doctor"], False)
    assert before["prone"]["uses"] == {"sex": True, "age": False, "training": False}
    assert before["prone-hp"]["thresholds"][0]["at_least"] == 30
    assert "midwife" in before["prone-hp"]["never_flagged"]
    assert "Letter 3 Doctor" in text_of(browser.get("/scorecards/statement/"))

    prone, pca = cards.published("prone"), cards.published("pca")
    factors = [each for each in prone.factors if each.name != "Sex"]
    for card in [
        prone.but(factors=factors, summary="<b>Without sex</b>"),
        cards.published("prone-hp").but(leads=["doctor"]),
        pca.but(cutoffs={"imaging_cost": 312.5}),
    ]:
        activate_card(actor=OPERATOR, card=vet(card, None))

    after = stated()["prone"]
    assert (after["version"], after["uses"]["sex"], after["thresholds"]) == (2, False, [])
    page = text_of(browser.get("/scorecards/statement/"))
    printed = text_of_pdf(browser.get("/scorecards/statement.pdf").content)
    for words in [page, printed]:
        assert "PRONE Not used Not used Not used" in words
        assert "Review 30 Doctor, Dentist" in words
        assert "Letter 3 Doctor" not in words
        assert "<b>Without sex</b>" in words
        assert "The card departs from the paper" in words
        assert "312.5" in words
        assert "may dispute their score" in words

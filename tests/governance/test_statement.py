from core.permissions import OPERATOR
from governance.documents import read_card
from governance.vetting import vet
from scoring import cards
from scoring.services import activate_card
from tests.challenges.support import text_of as text_of_pdf
from tests.config.support import text_of
from tests.scoring.support import document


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


def test_the_statement_gives_each_levels_condition_whatever_its_label_says(pages, api):
    pca = document("pca")
    young, older = (level["when"]["age"] for level in pca["factors"][0]["levels"][:2])
    young["below"] = older["at_least"] = 65
    activate_card(actor=OPERATOR, card=vet(read_card(pca), None))

    page = text_of(pages("officer").get("/scorecards/statement/"))
    assert "Under 60 Age: under 65" in page
    assert "Age: 18 or more. It also applies where this is not recorded: Age." in page
    assert "Liver disease (the first level that fits, or else 0)" in page
    stated = {
        c["card"]: c for c in api("officer").get("/api/v1/scoring-statement/").json()["cards"]
    }
    assert stated["pca"]["factors"][0]["levels"][0]["condition"] == "Age: under 65"
    assert "Age: 18 or more" in stated["pca"]["applies_to"]

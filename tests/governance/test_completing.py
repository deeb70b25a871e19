"""Closing the bounds of PRONE-HP and PRONE-Pharm."""

from governance.models import Proposal
from tests.governance.test_editor import draft_of, sent


def test_ratios_and_points_complete_a_card_which_keeps_its_published_figures(api):
    client, draft = api("administrator"), draft_of("prone-pharm")
    address = f"/api/v1/drafts/{draft.pk}/completion/"
    figures = {c["cell"]: {"points": c["at_least"]} for c in client.get(address).json()["cells"]}

    def complete(ratio):
        body = {"revision": 1, "figures": figures | {"4-3": {"hazard_ratio": ratio}}}
        return client.post(address, body, format="json").json()

    assert "gives 33, which is outside this cell's bounds of 15–27" in complete(9)["4-3"][0]
    assert "is the published maximum of 98" in complete(4.5)["verdict"]
    card = Proposal.objects.get().card
    two = card.factors[3].levels[2]
    assert (two.points, two.provenance) == (22, "derived")
    assert (card.risk_bands, card.thresholds) == (draft.card.risk_bands, draft.card.thresholds)


def test_a_table_must_reach_the_maximum_and_other_sex_follows_the_rest(pages):
    client, draft = pages("administrator"), draft_of("prone-hp")
    address = f"/drafts/{draft.pk}/complete/"
    form = client.get(address).context["form"]
    typed = sent(form, **{name: cell.bound.low for name, cell in form.table.cells.items()})
    assert "add up to 71, and the published maximum is 100: 29 too few" in (
        client.post(address, typed).text
    )

    client.post(address, typed | {"despite_maximum": "on"})
    card = Proposal.objects.get().card
    other = card.factors[0].levels[2]
    assert (other.points, other.provenance, card.risk_bands) == ((0, 2), "bounded", ())

"""Taking a draft through its stages, as administrators do."""

from core.permissions import OPERATOR
from governance import approval, drafts
from governance.models import Proposal
from governance.selectors import active_version
from scoring.engine.card import Card
from tests.scoring.support import document


def without_sex():
    prone = document("prone")
    return prone | {"factors": [each for each in prone["factors"] if each["name"] != "Sex"]}


def drafted(client, edited=None):
    card = Card.model_validate(edited or without_sex())
    return drafts.start_draft(actor=client.user, card=card, based_on=active_version(card.slug))


def step(client, draft, name, **values):
    """Through the API, at the draft's present revision unless another is given."""
    body = {"revision": Proposal.objects.get(pk=draft.pk).revision, **values}
    return client.post(f"/api/v1/drafts/{draft.pk}/steps/{name}/", body)


def approved(author, approver, edited=None):
    draft = drafted(author, edited)
    assert step(author, draft, "submit", reason="Fairer.").status_code == 200
    assert step(approver, draft, "approve").status_code == 200
    return Proposal.objects.get(pk=draft.pk)


def impose(edited):
    return approval.impose(card=Card.model_validate(edited), reason="Agreed.").version


def roll_back(slug):
    return approval.roll_back(actor=OPERATOR, version=active_version(slug), reason="Undone.")

"""A change to the rules, which waits for the second administrator."""

from governance import approval, drafts
from operations.demo.office import Office
from scoring.models import Version

REASON = "The board asked that a doctor's sex play no part in who is flagged."


def propose_prone_without_sex(office: Office) -> None:
    prone = Version.objects.active().get(scorecard__slug="prone")
    factors = [factor for factor in prone.card.factors if "sex" not in factor.facts]
    card = prone.card.but(factors=factors)
    draft = drafts.start_draft(actor=office.administrator, card=card, based_on=prone)
    approval.submit(
        actor=office.administrator, proposal_id=draft.pk, revision=draft.revision, reason=REASON
    )

"""Changes to the rules: one that is in force, and one that waits for the second administrator."""

from governance import approval, drafts
from governance.calibration.services import calibrate
from operations.demo.office import Office
from scoring.models import Version

REASON = "The board asked that a doctor's sex play no part in who is flagged."


def calibrate_pca(office: Office) -> None:
    author, approver = office.administrator, office.second_administrator
    pca = Version.objects.active().get(scorecard__slug="pca")
    draft = calibrate(actor=author, version=pca).proposal
    pk = draft.pk
    draft = approval.submit(
        actor=author, proposal_id=pk, revision=draft.revision, reason=draft.note
    )
    draft = approval.approve(actor=approver, proposal_id=pk, revision=draft.revision)
    approval.start(actor=approver, proposal_id=pk, revision=draft.revision)


def propose_prone_without_sex(office: Office) -> None:
    prone = Version.objects.active().get(scorecard__slug="prone")
    factors = [factor for factor in prone.card.factors if "sex" not in factor.facts]
    card = prone.card.but(factors=factors)
    draft = drafts.start_draft(actor=office.administrator, card=card, based_on=prone)
    approval.submit(
        actor=office.administrator, proposal_id=draft.pk, revision=draft.revision, reason=REASON
    )

from django.db import transaction

from accounts.models import User
from audit import services as audit
from audit.models import About, Verb
from core.errors import Conflict
from core.permissions import require
from core.saving import save
from interventions.models.flags import DECIDED_BY, EVIDENCE_FIELDS, Decision, Flag
from scoring.subjects import TABLES


@transaction.atomic
def decide_flag(*, actor: User, flag_id: int, revision: int, outcome: str, reason: str) -> Flag:
    """`revision` is that of the flag as the person saw it."""
    flag = Flag.objects.visible_to(actor).get(pk=flag_id)
    require(actor, DECIDED_BY[flag.kind])
    # The lock that a rescore takes, so that the flag stands still from here on.
    TABLES[flag.kind].model.objects.select_for_update(no_key=True).get(pk=flag.subject.pk)
    flag.refresh_from_db()
    if not flag.is_open:
        raise Conflict(f"This flag has already been {flag.status}.")
    if flag.revision != revision:
        raise Conflict("This flag has changed since you opened it. Look again, and then decide.")
    evidence = {name: getattr(flag, name) for name in EVIDENCE_FIELDS}
    decision = Decision(flag=flag, decided_by=actor, queue=flag.tier, **evidence)
    detail = save(decision, {"outcome": outcome, "reason": reason})
    flag.status = outcome
    flag.save(update_fields=["status"])
    detail |= {"flag": flag.pk, "queue": flag.tier, str(flag.version): flag.score_in_words}
    detail["digest"] = decision.digest
    audit.record(actor, Verb.FLAG_DECIDED, About(flag.kind), flag.subject_key, detail)
    return flag

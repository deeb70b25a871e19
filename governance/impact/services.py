"""What the pages and the API ask of a preview."""

from collections.abc import Mapping
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from audit.models import About, Verb
from audit.reads import record_read
from core import bulk
from core.errors import Conflict
from core.permissions import Actor, require
from core.spreadsheets import Rows
from exchange.exports.work import EXPORTED_BY
from governance.impact.cells import numbers, ranks_after
from governance.impact.change import Change
from governance.impact.keeping import kept
from governance.impact.preview import Preview
from governance.impact.survey import Roll, Summary, out_of_sight
from governance.models import Proposal, Stage
from scoring.engine.card import Card, Kind
from scoring.engine.tiers import BY_RANK
from scoring.subjects import TABLES, Subject, key_of

OVER = {
    Stage.STARTED.value: "It has started, so there is nothing left to preview.",
    Stage.DISCARDED.value: "It was discarded, so there is nothing to preview.",
}


def proposal_for(actor: Actor, pk: int) -> Proposal:
    return get_object_or_404(Proposal.objects.visible_to(actor), pk=pk)


def _change(proposal: Proposal) -> Change:
    if proposal.stage in OVER:
        raise Conflict(OVER[proposal.stage])
    return Change.to(proposal.card)


def preview(actor: Actor, proposal: Proposal, tried: Card, *, afresh: bool = False) -> Preview:
    """`tried` is the proposal's card, with any thresholds."""
    change = _change(proposal)
    return Preview(change, kept(Summary, actor, change, afresh=afresh), tried)


class Mover(NamedTuple):
    subject: Subject
    before: str
    after: str

    @property
    def key(self) -> str:
        return key_of(self.subject)


class Movers(NamedTuple):
    subjects: QuerySet[Any]
    ranks: Mapping[int, tuple[int, int]]
    at: datetime

    def among(self, subjects: list[Subject]) -> list[Mover]:
        return [Mover(each, *(BY_RANK[n] for n in self.ranks[each.pk])) for each in subjects]


def movers(actor: Actor, proposal: Proposal, tried: Card) -> Movers:
    """Those whose tier would change, for someone whose roles may see them."""
    table = TABLES[tried.subject]
    require(actor, table.permission)
    roll = kept(Roll, actor, _change(proposal))
    before, after = numbers(roll.places.columns["before"]), ranks_after(tried, roll.places)
    # Asked again, as a case may have been restricted since the roll was taken.
    hidden = out_of_sight(actor) if tried.subject is Kind.PRACTITIONER else set()
    moves = (before != after) & ~np.isin(roll.ids, list(hidden))
    rows = zip(*(column[moves].tolist() for column in (roll.ids, before, after)), strict=True)
    ranks = {pk: (was, becomes) for pk, was, becomes in rows}
    subjects = table.model.objects.visible_to(actor).filter(pk__among=list(ranks))
    return Movers(subjects, ranks, roll.at)


def export_movers(actor: Actor, proposal: Proposal, tried: Card, file_type: str) -> Rows:
    found = movers(actor, proposal, tried)
    require(actor, EXPORTED_BY[tried.subject])
    listed = bulk.read(found.subjects, ["id", TABLES[tried.subject].key])
    detail = {
        "list": "movers",
        "format": file_type,
        "records": len(listed),
        "filters": {"draft": proposal.pk, "thresholds": [t.at_least for t in tried.thresholds]},
    }
    record_read(actor, Verb.FILE_EXPORTED, About(tried.subject.value), detail=detail)
    rows = ([key, *(BY_RANK[n] for n in found.ranks[pk])] for pk, key in listed)
    return chain([["subject", "before", "after"]], rows)

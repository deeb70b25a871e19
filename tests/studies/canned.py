"""Studies with made-up findings, for the tests of what surrounds the statistics."""

from contextlib import contextmanager
from datetime import date
from unittest.mock import patch

from core.permissions import OPERATOR
from core.progress import unwatched
from governance.selectors import active_version
from reports.report import Figure, share
from scoring import cards
from scoring.engine.card import RiskBand
from studies import services
from studies.findings import Findings, Section, Seen, Table
from studies.plan import Plan

PLAN = Plan(start=date(2015, 1, 1), end=date(2024, 12, 31))


def local_risks(percent=41.5, bands=2):
    return tuple(
        RiskBand(scores=band.scores, percent=percent, interval=(35.0, 48.0), local=True)
        for band in cards.published("prone").risk_bands[:bands]
    )


def findings(label="Doctors", **changes):
    table = Table.of("Risk by group", ["Group", share("Risk")], [[label, 12.5], ["Others", None]])
    values = {
        "title": "Made up",
        "plan": PLAN,
        "verdict": ("It ranks fairly well.", "Keep it."),
        "figures": (Figure("c-statistic", 0.681, detail="0.66 to 0.70"),),
        "sections": (
            Section(
                title="Who is at risk?",
                text=("Some more than others.",),
                tables=(table.charted("BARS", "Per cent", ["Risk"]), table),
            ),
        ),
        "left_out": ("Those over 65.",),
        "data": Seen(counts={"rows": 1234}, digest="ab" * 32),
        "results": {"c_statistic": 0.681},
        "local_risks": local_risks(),
    }
    return Findings(**values | changes)


def derived(recommended=False):
    prone = cards.published("prone")
    card = prone.but(factors=[factor for factor in prone.factors if "sex" not in factor.facts])
    results = {"c_statistic": 0.69, "recommended": recommended, "factors": ["complaints"]}
    return findings(card=card, results=results, local_risks=())


@contextmanager
def finding(found):
    """Every study finds this. A function is called in place of the statistics."""
    with patch.object(services, "_find", found if callable(found) else lambda *_: found):
        yield


def raising(error):
    def work(*_):
        raise error

    return work


def finished(found=None, actor=OPERATOR, **values):
    found = found or findings()
    if found.card:
        study = services.derivation("prone", Plan(), **values)
    else:
        study = services.validation(active_version("prone"), Plan(), **values)
    with finding(found):
        services.run_now(actor=actor, study=study, progress=unwatched)
    return study


@contextmanager
def messages_lost():
    with patch("studies.tasks.run.apply_async"):
        yield

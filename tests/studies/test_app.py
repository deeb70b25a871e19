"""Asking for a study, reading its report, and what it leaves on other pages."""

import io
import json
import shlex
from datetime import date
from pathlib import Path

import pytest
from pypdf import PdfReader

from audit.models import About, Event
from core.charts import Chart, Series, Shape, picture
from core.errors import Refused
from core.permissions import OPERATOR
from governance import drafts
from governance.models import Proposal
from interventions.models import Flag
from studies.findings import Section, Seen, Table
from studies.models import LocalRisks, Study
from studies.plan import Plan
from studies.recipes import RECIPES
from studies.report.provenance import command
from tests.config.support import (
    NOT_CHOICES,
    NOT_DATES,
    each_of,
    misjudged,
    nothing_written,
    results,
    text_of,
)
from tests.config.test_query_counts import count
from tests.helpers import complaint, practitioner
from tests.studies.canned import (
    PLAN,
    derived,
    finding,
    findings,
    finished,
    local_risks,
    messages_lost,
)

STORED = Path(__file__).with_name("stored")
MARKUP = '<i>"[bold]$x$'
ORDER = ["It ranks fairly well.", "0.681", "Who is at risk?", "12.5%", "Those over 65.", "Seed"]


@pytest.fixture
def ada(pages):
    return pages("administrator", name="ada")


def test_the_form_starts_one_study_however_often_it_is_sent(ada):
    sent = {"from": "2015-01-01", "profession": "midwife", "seed": "7"}
    with messages_lost():
        addresses = {ada.post("/studies/derive/fair/", sent).url for _ in range(2)}
    study = Study.objects.get()
    assert addresses == {study.get_absolute_url()}
    asked = Plan(start=date(2015, 1, 1), profession="midwife", seed=7, years_registered=False)
    assert (study.plan, study.asked_by, study.version.card.slug) == (asked, "ada", "prone-hp")


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.slow
def test_each_form_explains_its_fields_and_starts_at_the_defaults(ada, recipe):
    form = ada.get(f"/studies/derive/{recipe}/").context["form"]
    assert all(field.help_text for field in form)
    with messages_lost():
        ada.post(f"/studies/derive/{recipe}/", {f.name: f.initial or "" for f in form})
    assert Study.objects.get().plan == Plan()


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"from": "2020-01-01", "to": "2019-01-01"}, "before it starts on 2020-01-01"),
        ({"to": "2019-01-01", "test_from": "2020-01-01"}, "Testing must start by 2019-01-01"),
        ({"seed": "-1"}, "“Seed” should be greater than or equal to 0."),
    ],
)
def test_bad_settings_are_named_and_start_nothing(ada, forewarn, sent, error):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in sent.items()]
    with nothing_written():
        assert error in text_of(ada.post("/studies/validate/prone/1/", sent))
        assert error in forewarn("validate", "prone", *flags).err


def test_the_api_refuses_bad_values_by_field(api):
    bad = [
        *each_of("from", NOT_DATES),
        *each_of("recipe", NOT_CHOICES),
        *each_of("seed", [-1, 2**32, 1.5, "many"]),
        *[("bootstraps", 10**6), ("bounded_only", True), ("version", 1), ("form", "2020-01-01")],
    ]
    client = api("administrator")
    assert misjudged(client, "POST", "studies/", {"recipe": "fair"}, bad) == []
    for body, cause in [
        ({}, "Give a card"),
        ({"card": "prone", "recipe": "fair"}, "not both"),
        ({"card": "prone", "version": 9}, "prone has no version 9"),
        ({"card": "wizard"}, "prone-hp"),
    ]:
        answer = client.post("/api/v1/studies/", body)
        assert (answer.status_code, cause in answer.text) == (400, True)


def test_the_api_starts_a_study_and_gives_its_findings_and_draft(api):
    client = api("administrator")
    with finding(derived(recommended=True)):
        started = client.post("/api/v1/studies/", {"recipe": "prone", "to": "2024-12-31"})
    assert (started.status_code, started.json()["status"]) == (202, "running")
    study = client.get(started.headers["Location"]).json()
    assert (study["status"], study["recommended"]) == ("finished", True)
    assert study["findings"]["results"]["factors"] == ["complaints"]
    assert study["settings"]["from"] == "2015-01-01"
    finished()
    assert [each["id"] for each in results(client, "studies/", draft=study["draft"])] == [
        study["id"]
    ]
    with messages_lost():
        again = client.post("/api/v1/studies/", {"recipe": "prone", **study["settings"]}).json()
    assert (again["settings"], again["findings"]) == (study["settings"], None)
    assert client.get(f"/api/v1/studies/{again['id']}/pdf/").status_code == 404


@pytest.mark.slow
def test_page_pdf_and_terminal_tell_it_in_one_order_with_text_as_text(ada, forewarn):
    with finding(findings(label=MARKUP)):
        ran = forewarn("validate", "prone")
    address = Study.objects.get().get_absolute_url()
    pages = PdfReader(io.BytesIO(ada.get(f"{address}pdf/").content)).pages
    for text in [text_of(ada.get(address)), "".join(p.extract_text() for p in pages), ran.out]:
        places = [text.index(part) for part in ORDER]
        assert (places, MARKUP in text) == (sorted(places), True)
    assert sum(len(page.images) for page in pages) == 1
    assert [ada.get(f"{address}charts/{n}.svg").status_code for n in range(3)] == [404, 200, 404]


@pytest.mark.slow
def test_a_very_wide_table_and_a_very_tall_chart_reach_the_pdf_whole(ada):
    cells = [f"{n}.5% (1{n}.25 to 2{n}.75)" for n in range(9)]
    wide = Table.of("Wide", ["Group", *"abcdefghi"], [["Everyone", *cells]])
    tall = Table.of("Tall", ["Level", "Ratio"], [[f"L{n}", n] for n in range(60)])
    section = Section(title="Large", tables=(wide, tall.charted("ROWS", "Ratio", ["Ratio"])))
    pdf = ada.get(f"{finished(findings(sections=(section,))).get_absolute_url()}pdf/").content
    text = " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(pdf)).pages).split())
    assert [cell for cell in cells if cell not in text] == []


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_findings_that_an_earlier_release_stored_still_open(ada, api, path):
    """Add files when the form changes, and never edit one."""
    study, stored = finished(), json.loads(path.read_text())
    Study.objects.update(document=path.read_text(), recipe=path.stem.partition("derive-")[2])
    address, verdict = study.get_absolute_url(), stored["verdict"][0]
    assert verdict in text_of(ada.get(address))
    pages = PdfReader(io.BytesIO(ada.get(f"{address}pdf/").content)).pages
    text = "\n".join(page.extract_text() for page in pages)
    assert (verdict in " ".join(text.split()), "\n%" in text) == (True, False)
    served = api("auditor").get(f"/api/v1/studies/{study.pk}/").json()
    assert served["findings"]["results"] == stored["results"]


def test_a_figure_that_rounds_to_nothing_has_no_sign():
    table = Table.of("Benefit", ["Risk", "Net"], [["1%", 0.25], ["2%", round(-0.001, 2)]])
    assert table.shown.column("Net") == ("0.25", "0.00")


def test_json_is_all_that_a_command_prints_and_the_trail_has_the_study(forewarn):
    with finding(derived()):
        printed = json.loads(forewarn("derive", "prone", "--seed", 5, "--json").out)
    assert (printed["c_statistic"], printed["recommended"]) == (0.69, False)
    assert printed["draft"] == Proposal.objects.get().pk
    events = Event.objects.filter(about=About.SCORECARD).exclude(verb="version.activated")
    started, drafted, ended = events.order_by("pk")
    assert (started.actor, started.detail.values["seed"]) == ("(operator)", 5)
    assert drafted.detail.values["proposal"] == ended.detail.values["draft"] == printed["draft"]
    assert forewarn("verify").ok


@pytest.mark.parametrize("stop", [Refused("Too few."), KeyboardInterrupt()])
def test_a_command_that_stops_leaves_nothing_for_a_worker(forewarn, stop):
    def work(*_):
        raise stop

    with finding(work), nothing_written():
        assert forewarn("derive", "fair")[:2] == (False, "")


@pytest.mark.parametrize(
    "asked",
    [
        "validate pca --from 2015-01-01 --test-from 2020-02-02 --seed 0",
        "derive fair --profession midwife --no-years-registered --bootstraps 200",
        "derive prone-hp --bounded-only --to 2024-12-31",
    ],
)
@pytest.mark.slow
def test_the_reports_command_asks_for_the_same_study(forewarn, asked):
    with finding(lambda study, _: findings(plan=study.plan, local_risks=())):
        assert forewarn(*asked.split(), "--json").ok
        assert forewarn(*shlex.split(command(Study.objects.get()))[1:], "--json").ok
    first, second = Study.objects.values("recipe", "version", "settings")
    assert first == second
    assert Plan(**first["settings"]) != Plan()


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({}, "The records are the same, and so are the results."),
        ({"results": {"c_statistic": 0.5}}, "The records are the same, but not the results."),
        ({"data": Seen(counts={}, digest="other")}, "The records have changed since."),
    ],
)
@pytest.mark.slow
def test_a_repeat_takes_the_dates_that_were_used_and_says_how_it_compares(ada, changes, told):
    with finding(findings(**changes)):
        page = ada.post(f"{finished().get_absolute_url()}repeat/", follow=True)
    assert Plan(**Study.objects.latest("pk").settings) == PLAN
    assert told in text_of(page)


@pytest.mark.parametrize("recommended", [True, False])
def test_the_approver_sees_the_studys_advice_whatever_the_author_writes(ada, pages, recommended):
    study, bea = finished(derived(recommended), ada.user), pages("administrator")
    draft, advice = study.draft, "Recommended by" if recommended else "Not recommended by"
    address = draft.get_absolute_url()
    assert address in ada.get(study.get_absolute_url()).text
    assert study.get_absolute_url() in ada.get(address).text
    assert ("does not recommend" in draft.note) != recommended
    assert "edited since" not in ada.get(address).text
    card = draft.card.but(factors=draft.card.factors[:-1])
    drafts.change_draft(actor=OPERATOR, proposal_id=draft.pk, revision=1, card=card)
    ada.post(f"{address}steps/submit/", {"revision": 2, "reason": "It is splendid."})
    page = text_of(bea.get(f"{address}steps/approve/"))
    assert (advice in page, "edited since" in page) == (True, True)
    ada.post(f"{address}steps/approve/", {"revision": Proposal.objects.get().revision})
    assert Proposal.objects.get().stage == "submitted"


def test_local_risks_are_shown_to_everyone_beside_the_published_ones(pages):
    complaint(practitioner())
    sam, addresses = (
        pages("supervisor"),
        ["/scorecards/prone/", Flag.objects.get().get_absolute_url()],
    )
    costs = [count(sam, address) for address in addresses]
    assert not any("41.5%" in sam.get(address).text for address in addresses)
    finished(), finished()
    card, flag = (text_of(sam.get(address)) for address in addresses)
    assert (card.count("41.5% (35–48)"), "Too few" in card) == (2, True)
    assert "31 Dec 2024, 41.5% did (95% interval 35–48%)" in flag
    assert "/studies/" not in sam.get(addresses[0]).text
    assert [count(sam, address) for address in addresses] == costs


@pytest.mark.parametrize(
    ("end", "bands", "replaces"),
    [
        (date(2024, 12, 31), 2, True),
        (date(2020, 1, 1), 3, False),
        (date(2025, 6, 30), 1, False),
        (date(2026, 6, 30), 1, True),
        (date(2026, 6, 30), 0, False),
    ],
)
@pytest.mark.slow
def test_local_risks_give_way_only_to_better_ones(agency, end, bands, replaces):
    first = finished()
    plan = Plan(start=PLAN.start, end=end)
    second = finished(findings(plan=plan, local_risks=local_risks(40, bands)))
    assert LocalRisks.objects.get().study == (second if replaces else first)


def test_query_counts_do_not_grow_with_the_studies(ada, api):
    script, study = api("auditor"), finished(derived())

    def counts():
        pages = ["/studies/", study.get_absolute_url(), study.draft.get_absolute_url()]
        routes = ["/api/v1/studies/", f"/api/v1/studies/{study.pk}/"]
        return [count(ada, each) for each in pages] + [count(script, each) for each in routes]

    few = counts()
    for _ in range(3):
        finished(repeats=finished(derived()))
    assert counts() == few == [4, 5, 8, 3, 3]


@pytest.mark.slow
@pytest.mark.parametrize("shape", [Shape.CURVE, Shape.BARS])
@pytest.mark.parametrize("values", [(30, 5, -500), (None, None, None), (-1, -2, -3)])
def test_a_chart_over_numbers_is_drawn_whatever_its_values(shape, values):
    chart = Chart("Net benefit", shape, "Risk", "Benefit", (1, 2, 3), (Series("Card", values),))
    assert b">Benefit<" in picture(chart, "svg")

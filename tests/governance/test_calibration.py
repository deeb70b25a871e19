import pytest

from audit.models import Event, Verb
from governance.models import Proposal
from scoring.models import Pending, Version
from tests.config.support import text_of
from tests.governance.steps import impose
from tests.helpers import days_ago, episode
from tests.scoring.support import document

STAY = "episode_id,patient_id,age,admitted,discharged,imaging_cost,laboratory_cost,nursing_hours"
PERSON = "registration_number,name,profession,specialty,sex,birth_date,location,registered_to"


@pytest.fixture
def load(forewarn, tmp_path):
    def ingest(kind, header, rows):
        file = tmp_path / f"{kind}.csv"
        file.write_text("\n".join([header, *rows]))
        assert (ran := forewarn("ingest", kind, file)).ok, ran.err

    return ingest


def stays(count, *, with_hours):
    """Imaging costs 1 to `count`, and a child and an inpatient who would each shift them."""
    day = days_ago(60)
    return [
        *(
            f"E{n},P{n},40,{day},{day},{n},{2 * n},{n if n <= with_hours else ''}"
            for n in range(1, count + 1)
        ),
        f"CHILD,CHILD,17,{day},{day},9000,9000,900",
        f"IN,IN,40,{day},,9000,9000,900",
    ]


def test_activating_pca_sets_its_cutoffs_and_rescores_with_no_worker(
    forewarn, load, pages, no_worker
):
    load("episodes", STAY, stays(100, with_hours=100))
    stay = episode(leucocytes_discharge=8).get_absolute_url()
    assert forewarn("rescore").ok
    coordinator = pages("coordinator")
    assert "cut-offs are not set" in text_of(coordinator.get(stay))

    ran = forewarn("calibrate", "pca", "--activate")

    assert "PCA version 2 is active" in ran.out
    cutoffs = Version.objects.active().get(scorecard__slug="pca").card.cutoffs
    assert cutoffs == {"imaging_cost": 75.25, "laboratory_cost": 150.5, "nursing_hours": 75.25}
    assert not Pending.objects.exists()
    assert "cut-offs are not set" not in text_of(coordinator.get(stay))
    steps = Event.objects.filter(verb=Verb.PROPOSAL_MOVED).values_list("actor", flat=True)
    assert list(steps) == ["(operator)"] * 3
    assert forewarn("verify").ok


def test_too_little_to_go_on_is_refused_or_named(forewarn, load, pages):
    load("episodes", STAY, stays(99, with_hours=40))
    assert "Imaging cost has 99" in forewarn("calibrate", "pca", "--activate").err
    assert "Doctor has 0" in text_of(pages("administrator").post("/scorecards/prone-hp/calibrate/"))
    assert "no cut-off or threshold" in forewarn("calibrate", "prone").err
    assert "Choose from: prone" in forewarn("calibrate", "nonsense").err
    assert not Proposal.objects.exists()

    episode(imaging_cost=1, laboratory_cost=1)
    assert "Nursing hours: not set (40 to go on" in forewarn("calibrate", "pca").out
    assert Proposal.objects.get().stage == "draft"
    assert set(Proposal.objects.get().card.cutoffs) == {"imaging_cost", "laboratory_cost"}


def test_prone_hp_takes_each_professions_90th_percentile(load, api, pages):
    born, too_old = days_ago(24 * 365).year, days_ago(80 * 365).year
    groups = [
        (90, f"doctor,general_practice,female,{born},major_city,"),  # 14
        (10, f"doctor,psychiatry,male,{born},major_city,"),  # 19
        (20, f"doctor,psychiatry,male,{too_old},major_city,"),
        (20, f"doctor,psychiatry,male,{born},major_city,{days_ago(9)}"),
        (100, f"physiotherapist,,male,{born},major_city,"),  # 5
        (99, f"dentist,,male,{born},major_city,"),
    ]
    people = [details for count, details in groups for _ in range(count)]
    load("practitioners", PERSON, [f"R{n},A Name,{each}" for n, each in enumerate(people)])

    def thresholds():
        return {t.professions[0]: t.at_least for t in Proposal.objects.latest("pk").card.thresholds}

    done = api("administrator").post("/api/v1/scorecards/prone-hp/calibrate/", {}, format="json")
    why_not = {each["name"]: each["why_not"] for each in done.json()["findings"]}
    assert thresholds() == {"doctor": 15, "dentist": 30}  # 14.5, rounded up
    assert why_not["dentist"] == "99 to go on, and it takes 100"
    assert why_not["physiotherapist"] == "the paper's predictive value is 7.3%"
    assert "Doctor: 15, in place of 30" in Proposal.objects.get().note

    pages("administrator").post("/scorecards/prone-hp/calibrate/", {"include": "physiotherapist"})
    assert thresholds() == {"doctor": 15, "dentist": 30, "physiotherapist": 5}


def test_calibrating_takes_back_no_lead_and_a_second_click_makes_no_second_draft(load, api):
    load("practitioners", PERSON, [f"R{n},A Name,dentist,,male,1980,remote," for n in range(100)])
    for slug in ["prone-hp", "prone"]:
        impose(document(slug) | {"leads": ["doctor"]})
    client = api("administrator")
    first, second = (client.post("/api/v1/scorecards/prone-hp/calibrate/").json() for _ in "12")
    assert client.get(f"/api/v1/drafts/{first['draft']}/").json()["review"]["handovers"] == []
    assert first == second


def test_any_card_with_cutoffs_offers_calibration(pages):
    impose(document("pca") | {"slug": "own"})
    assert "/scorecards/own/calibrate/" in pages("administrator").get("/scorecards/own/").text

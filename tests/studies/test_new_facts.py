import numpy as np

from scoring.cards import published
from scoring.engine.episodes import EpisodeTimeline
from studies.levels import with_a_level_for_blanks
from tests.governance.steps import impose
from tests.helpers import complaint, csv_rows, practitioner
from tests.studies.support import person, register, stay, stays


def test_years_registered_turn_on_the_anniversary_and_a_blank_is_missing():
    people = [person(registered_from="2016-02-29"), person(registered_from=None)]
    days = np.array(["2019-02-27", "2019-02-28", "2019-02-28"], "datetime64[D]")

    timeline = register(people).timeline.at(np.array([0, 0, 1]), days)

    facts = timeline.facts(["years_registered", "years_registered_recorded"])
    assert list(facts.rows()) == [(2, "yes"), (3, "yes"), (None, "no")]
    changes = timeline.next_change(["years_registered"]).astype(str).tolist()
    assert changes == ["2019-02-28", "2020-02-29", "NaT"]


def test_no_drugs_count_as_none_and_a_blank_as_missing():
    rows = [stay(n, admission_drugs=drugs) for n, drugs in enumerate(["A10;N02", "", None])]

    timeline = EpisodeTimeline(stays(rows).columns, np.datetime64("2020-02-01"))

    assert timeline.facts(["drug_count"]).columns["drug_count"].cells() == [2, 0, None]


def test_a_card_that_asks_about_blanks_runs_and_gives_them_exact_points(forewarn, pages):
    prone = published("prone")
    factors = [with_a_level_for_blanks(each) or each for each in prone.factors]
    blank = practitioner(sex="", specialty="")
    for each in (blank, practitioner()):
        complaint(each)

    impose(prone.but(factors=factors).model_dump())

    scores = csv_rows(forewarn("scores", "prone").out)
    assert sorted((row["score"], row["score_max"]) for row in scores) == [("0", "0"), ("4", "4")]
    assert pages("supervisor").get(blank.get_absolute_url()).status_code == 200

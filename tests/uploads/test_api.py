import pytest

from exchange.models import Import
from tests.config.support import NOT_TEXT, each_of, misjudged, nothing_written, results
from tests.uploads.support import HEADER, current, files_on_disk, register, send_file, step

UNTIDY = ["Badge,Craft,registered_from", "007,Tooth puller,03/04/2020"]
READING = {
    "date_order": "dmy",
    "columns": {"Badge": "registration_number", "Craft": "profession"},
    "values": {"profession": {"Tooth puller": "dentist"}},
}


def test_one_call_loads_a_file(script):
    response = send_file(script, UNTIDY, options=READING, confirm=True)
    job = script.get(response["Location"]).json()
    assert (response.status_code, job["state"], job["new"]) == (202, "loaded", 1)
    assert (register(), job["upload"], files_on_disk()) == ({"007": "dentist"}, None, [])


def test_a_program_can_go_step_by_step(script):
    job = send_file(script, UNTIDY).json()
    survey = job["upload"]["survey"]
    assert (job["state"], survey["missing"]) == ("asking", ["registration_number", "profession"])
    assert [each["option"] for each in survey["questions"]] == ["date_order"]
    assert step(script, job, "confirm").status_code == 409
    step(script, job, "answers", date_order="dmy")
    job = step(script, job, "answers", columns=READING["columns"]).json()
    unknown = {"field": "profession", "value": "Tooth puller", "rows": 1}
    assert (job["state"], job["refused"]) == ("ready", 1)
    assert job["upload"]["survey"]["unknown"] == [unknown]
    step(script, job, "answers", values=READING["values"])
    assert step(script, job, "confirm", revision=job["upload"]["revision"]).status_code == 409
    assert step(script, job, "undo").status_code == 409
    assert step(script, job, "confirm").json()["state"] == "loaded"
    assert step(script, job, "answers").status_code == 409
    assert step(script, job, "undo").json()["state"] == "undone"
    assert register() == {}


def test_confirming_at_once_still_stops_at_refused_rows(script):
    lines = [HEADER, "D1,doctor", "D2,"]
    job = send_file(script, lines, confirm=True).json()
    assert (job["state"], job["refused"], register()) == ("ready", 1, {})
    again = send_file(script, lines, confirm=True, skip_invalid=True).json()
    assert (again["id"], again["state"], register()) == (job["id"], "loaded", {"D1": "doctor"})


def test_a_wrong_sheet_or_encoding_can_be_put_right_without_another_upload(script):
    lines = f"{HEADER},name\nD1,doctor,Zoë".encode("cp1252")
    job = send_file(script, lines, options={"encoding": "utf-8"}, confirm=True).json()
    assert (job["state"], bool(job["problem"])) == ("failed", True)
    job = step(script, job, "answers", encoding="cp1252").json()
    assert (job["state"], job["problem"]) == ("ready", "")
    assert job["upload"]["survey"]["columns"][2]["samples"] == ["Zoë"]


@pytest.mark.parametrize(
    "sent",
    [
        {"kind": "wizards"},
        {"options": {"order": "dmy"}},
        {"options": ["dmy"]},
        {"options": {"columns": {"Badge": "wizard"}}},
        {"options": {"columns": {"half \ud83d": "name"}}},
        {"options": {"values": {"name": {"a": "b"}}}},
        {"options": {"every_row": {"profession": "wizard"}}},
        {"options": {"every_row": {"half \ud83d": "doctor"}}},
        {"comfirm": True},
    ],
    ids=ascii,
)
def test_a_bad_upload_is_a_400_and_leaves_nothing(script, sent):
    with nothing_written():
        assert send_file(script, [HEADER, "D1,doctor"], **sent).status_code == 400
    assert files_on_disk() == []


def test_a_bad_answer_or_mapping_is_refused_by_field(script):
    job = send_file(script, UNTIDY).json()
    texts = ["", " ", "x" * 201, "nul\0", "half \ud83d"]
    bad = [
        *each_of("columns", [[], {"a": "wizard"}, {"a": []}], ({text: "name"} for text in texts)),
        *each_of("values", [{"sex": "male"}, {"sex": {"1": "wizard"}}, {"": {"a": "name"}}]),
        *each_of("values", [{"wizard": {"a": "b"}}, {"profession": {"a": ""}}]),
    ]
    assert misjudged(script, "POST", "imports/mappings/", {"kind": "practitioners"}, bad) == []
    bad += [*each_of("date_order", ["ymd"], NOT_TEXT), *each_of("sheet", NOT_TEXT)]
    assert misjudged(script, "POST", f"imports/{job['id']}/answers/", {}, bad) == []
    assert current(script, job) == job


def test_the_mapping_is_listed_changed_and_forgotten(script):
    def change(**body):
        assert (
            script.post("/api/v1/imports/mappings/", {"kind": "episodes", **body}).status_code
            == 204
        )
        return [tuple(each.values())[1:] for each in results(script, "imports/mappings/")]

    both = change(columns={"Bed": "ward"}, values={"sex": {"9": ""}})
    assert both == [("", "Bed", "ward"), ("sex", "9", "")]
    assert change(columns={"BED ": "ignore"}, values={"sex": {"9": None}}) == [
        ("", "Bed", "ignore")
    ]
    assert results(script, "imports/mappings/", kind="complaints") == []
    assert not Import.objects.exists()

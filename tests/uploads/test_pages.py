"""An administrator brings a file in, from upload to undo."""

from datetime import date

import pytest

from audit.models import Event, Verb
from complaints.models import Complaint
from core.permissions import OPERATOR
from correspondence.models import Notice
from episodes.models import Episode
from exchange.models import Import, Mapping
from interventions.models import Flag
from practitioners.models import Practitioner
from practitioners.services import change_practitioner
from tests.config.support import text_of
from tests.helpers import REFERENCE_DATA, days_ago, needs_reference_data, practitioner
from tests.uploads.support import (
    HEADER,
    address,
    answer,
    confirm,
    files_on_disk,
    register,
    upload,
    workbook,
)

UNTIDY = ["Badge;Craft;Shoe size", "004512;Tooth puller;41", "7;Doctor;38"]
COLUMNS = {"Badge": "registration_number", "Craft": "profession"}


def mapped(ada):
    page = answer(ada, upload(ada, UNTIDY), COLUMNS)
    return answer(ada, page, {"Tooth puller": "dentist"})


def test_a_tidy_file_goes_straight_to_a_dry_run_that_writes_no_record(ada):
    practitioner(registration_number="D1"), practitioner(registration_number="D2")
    page = upload(ada, [HEADER, "D1,doctor", "D2,dentist", "D3,midwife", "D4,midwife", "D5,"])
    assert "New rows 2 Changed 1 Unchanged 1 Refused 1" in text_of(page)
    assert register() == {"D1": "doctor", "D2": "doctor"}


def test_columns_and_then_categories_are_asked_once_and_kept(ada):
    page = upload(ada, UNTIDY)
    assert "Badge Not recognised 004512 7" in text_of(page)
    assert "Choose the column that holds profession." in text_of(answer(ada, page))
    assert not Mapping.objects.exists()
    page = answer(ada, page, COLUMNS)
    assert "Tooth puller profession, 1 row" in text_of(page)
    page = confirm(ada, answer(ada, page, {"Tooth puller": "dentist"}))
    assert "Loaded by ada" in text_of(page)
    assert register() == {"004512": "dentist", "7": "doctor"}

    next_month = upload(ada, ["BADGE,craft,Shoe Size", "8,TOOTH PULLER,40"])
    assert "Load 1 row" in text_of(next_month)


def test_the_command_uses_the_kept_mapping_and_its_import_is_listed(ada, forewarn, tmp_path):
    mapped(ada)
    (file := tmp_path / "nightly.csv").write_text("\n".join(UNTIDY))
    assert forewarn("ingest", "practitioners", file).ok
    assert register() == {"004512": "dentist", "7": "doctor"}
    assert "nightly.csv Practitioners Loaded 2 0 0" in text_of(ada.get("/imports/"))


def test_a_category_that_is_left_unmapped_refuses_its_rows(ada):
    page = answer(ada, upload(ada, [HEADER, "D1,Wizard", "D2,doctor"]))
    assert "New rows 1 Changed 0 Unchanged 0 Refused 1" in text_of(page)


def test_the_kept_mapping_can_be_changed_and_forgotten_and_is_audited(ada, pages):
    page = mapped(ada)
    kept = Mapping.objects.get(theirs="Tooth puller")
    change = f"/imports/mappings/{kept.pk}/"
    assert "is not one of" in text_of(ada.post(change, {"ours": "wizard"}, follow=True))
    ada.post(change, {"ours": "other_dental"})

    page = confirm(ada, page)  # on a dry run that the change has outdated
    assert "nothing was loaded. This is a new dry run" in text_of(page)
    confirm(ada, page)
    assert register()["004512"] == "other_dental"

    for _ in range(2):
        listed = ada.post(change, {"forget": ""}, follow=True)
    assert "Tooth puller Practitioners" not in text_of(listed)
    assert "Your own categories" in text_of(upload(ada, UNTIDY))
    trail = text_of(pages("auditor").get("/audit/", {"verb": Verb.MAPPING_CHANGED}))
    for words in ["none → dentist", "dentist → other_dental", "other_dental → none"]:
        assert f"“Tooth puller” {words}" in trail


def test_a_board_of_one_profession_needs_no_column_for_it(ada):
    page = upload(ada, ["Licence number,email", "D1,", "D2,nobody"])
    page = confirm(ada, answer(ada, page, every_profession="dentist"), skip_invalid="on")
    refused = ada.get(f"{address(page)}refused.csv").getvalue()
    confirm(ada, upload(ada, refused.replace(b",nobody", b",")))
    assert register() == {"D1": "dentist", "D2": "dentist"}
    assert "There is no profession column." in text_of(upload(ada, ["Licence number,name", "D3,"]))


def test_a_column_with_no_heading_is_mapped_for_its_own_file_alone(ada):
    page = upload(ada, ["registration_number,,profession", "D1,Ann,doctor", "D2,Bo,Healer"])
    page = confirm(ada, answer(ada, page, {"Column B": "name"}), skip_invalid="on")
    refused = ada.get(f"{address(page)}refused.csv").getvalue()
    confirm(ada, upload(ada, refused.replace(b",Healer", b",other")))
    confirm(ada, upload(ada, ["registration_number,,profession", "D1,,dentist"]))
    stored = Practitioner.objects.values_list("name", "profession")
    assert set(stored) == {("Ann", "dentist"), ("Bo", "other")}


def test_the_sheet_and_the_order_of_dates_are_asked_for_each_file(ada):
    rows = [["reference", "received"], ["C1", "03/04/2024"]]
    page = upload(ada, workbook(North=[rows[0], ["C9", "2024-01-01"]], South=rows), "complaints")
    assert 'role="alert"' in answer(ada, page).text
    page = answer(ada, page, sheet="South")
    confirm(ada, answer(ada, page, date_order="mdy"))
    assert list(Complaint.objects.values_list("reference", "received")) == [
        ("C1", date(2024, 3, 4))
    ]
    assert 'name="date_order" value="dmy"' in upload(ada, workbook(S=rows), "complaints").text


def test_the_dry_run_counts_the_flags_that_then_open(ada):
    practitioner(registration_number="D1")
    lines = ["reference,registration_number,received", f"C1,D1,{days_ago(1)}"]
    page = upload(ada, lines, "complaints")
    assert "Flags that would open Letter 1" in text_of(page)
    assert not Flag.objects.exists()
    confirm(ada, page)
    assert Flag.objects.get().tier == "letter"


def test_it_is_all_or_nothing_unless_refused_rows_are_skipped(ada):
    page = upload(ada, [HEADER, "D1,doctor", "D2,"])
    assert "Nothing was loaded. Correct or skip" in text_of(confirm(ada, page))
    assert register() == {}
    confirm(ada, page, skip_invalid="on")
    assert register() == {"D1": "doctor"}


def test_records_that_change_after_the_dry_run_are_not_overwritten_unseen(ada):
    page = upload(ada, [HEADER, "D1,dentist"])
    practitioner(registration_number="D1")
    again = confirm(ada, page)
    assert "New rows 0 Changed 1" in text_of(again)
    assert "checked again since you looked" in text_of(confirm(ada, page))
    assert register() == {"D1": "doctor"}
    confirm(ada, again)
    assert register() == {"D1": "dentist"}


def test_a_second_click_at_any_step_makes_no_second_import(ada):
    upload(ada, UNTIDY)
    page = upload(ada, UNTIDY)
    answer(ada, page, COLUMNS)
    page = answer(ada, answer(ada, page, COLUMNS), {"Tooth puller": "dentist"})
    assert files_on_disk() == ["file"]
    for _ in range(2):
        assert 'role="alert"' not in confirm(ada, page).text
    for _ in range(2):
        assert "Undone by ada" in text_of(ada.post(f"{address(page)}undo/", follow=True))
    assert Import.objects.count() == 1
    for verb in [Verb.FILE_UPLOADED, Verb.FILE_IMPORTED, Verb.IMPORT_UNDONE]:
        assert Event.objects.filter(verb=verb, subject="").count() == 1


def test_any_administrator_can_undo_and_each_is_told_of_their_own_step(ada, pages):
    page = confirm(ada, upload(ada, [HEADER, "D1,doctor"]))
    pages("administrator", name="bo").post(f"{address(page)}undo/")
    assert register() == {}
    job = Import.objects.get()
    told = Notice.objects.order_by("pk").values_list("user__username", "text", "url")
    assert list(told) == [
        ("ada", f"{job} is loaded.", address(page)),
        ("bo", f"{job} is undone.", address(page)),
    ]


def test_an_undo_that_is_refused_says_why_and_leaves_the_import_loaded(ada):
    page = confirm(ada, upload(ada, [HEADER, "D1,doctor"]))
    edit = {"practitioner_id": Practitioner.objects.get().pk, "values": {"name": "Ann"}}
    change_practitioner(actor=OPERATOR, **edit)
    assert "cannot be undone" in text_of(ada.post(f"{address(page)}undo/", follow=True))
    job = Import.objects.get()
    assert (job.state, job.undone_by, register()) == ("loaded", "", {"D1": "doctor"})
    assert Notice.objects.latest("pk").text == f"{job} could not be undone."


@pytest.mark.parametrize(
    ("kind", "model", "lines"),
    [
        ("practitioners", Practitioner, [HEADER, "D1,doctor"]),
        ("complaints", Complaint, ["reference,received", "C1,2024-01-02"]),
        ("episodes", Episode, ["episode_id,patient_id,admitted", "E1,P1,2024-01-02"]),
    ],
)
def test_a_records_page_names_its_last_import(ada, pages, kind, model, lines):
    link = address(confirm(ada, upload(ada, lines, kind)))
    record = model.objects.get().get_absolute_url()
    page = pages("auditor").get(record)
    assert f"was import {Import.objects.get().pk}, by ada" in text_of(page)
    assert link not in page.text
    assert link in pages("auditor", "administrator").get(record).text


def test_a_file_that_is_no_table_is_named_and_deleted_at_once(ada):
    assert "PDF" in text_of(upload(ada, b"%PDF-1.7\n1 0 obj", name="register.xlsx"))
    assert (Import.objects.get().state, files_on_disk()) == ("failed", [])
    assert "empty" in text_of(upload(ada, b""))


def test_what_a_file_holds_stays_text_on_every_page(ada):
    page = upload(ada, [f"{HEADER},<i>h", "D1,<i>v,<i>s", "D2,<i>w,"], name="<i>n.csv")
    seen = [page, answer(ada, page, {"<i>v": "doctor"})]
    seen.append(confirm(ada, seen[-1], skip_invalid="on"))
    seen += map(ada.get, ["/imports/", "/imports/mappings/", f"{address(page)}undo/"])
    assert [("<i>" in each.text, "&lt;i&gt;" in each.text) for each in seen] == [(False, True)] * 6


@pytest.mark.slow
def test_a_column_of_free_text_gives_a_form_that_can_still_be_sent(ada):
    page = upload(ada, [HEADER, *(f"D{n},Craft {n}" for n in range(1_500))])
    assert "These are the commonest." in text_of(page)
    assert "Refused 1,500" in text_of(answer(ada, page))


@needs_reference_data
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("br_ans_register_cp1252.csv", "Razão Social"),
        ("br_ans_register_excel_resaved.csv", "Sample values"),
        ("ca_medical_board_alerts_2023.xlsx", "Sample values"),
        ("ny_opmc_spreadsheetml.xls", "2003 XML"),
    ],
)
def test_a_real_export_shows_its_columns_or_the_true_reason(ada, name, words):
    content = (REFERENCE_DATA / "agency-exports" / name).read_bytes()
    assert words in text_of(upload(ada, content, name=name))

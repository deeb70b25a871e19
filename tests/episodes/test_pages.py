"""Entering, editing and discharging on pages."""

import pytest

from audit.models import Event, Verb
from episodes.forms import FIELDS
from episodes.models import Episode
from interventions.models import Flag
from tests.config.support import nothing_written, text_of
from tests.episodes.support import form_on
from tests.helpers import days_ago, episode

ADD = "/episodes/add/"
LEAST = {"episode_id": "E1", "patient_id": "P1", "admitted": "2024-01-02"}


@pytest.fixture
def coordinator(pages):
    return pages("coordinator")


def submit(client, address, **typed):
    return client.post(address, form_on(client.get(address)) | typed)


def test_the_form_has_every_field_of_an_episode():
    assert set(FIELDS) == {field.name for field in Episode._meta.fields} - {"id"}


@pytest.mark.parametrize(
    ("field", "typed", "kept"),
    [
        ("diagnoses", " i50.0, E43;n18.3\r\nI500  J44,", ["I500", "E43", "N183", "J44"]),
        ("diagnoses", " , ", None),
        ("admission_drugs", "n02be01 L04", ["N02BE01", "L04"]),
        ("admission_drugs", "None", []),
        ("admission_drugs", "", None),
    ],
)
def test_codes_are_read_as_typed_and_survive_an_edit(coordinator, field, typed, kept):
    page = submit(coordinator, ADD, **LEAST, **{field: typed}).url
    assert getattr(Episode.objects.get(), field) == kept
    with nothing_written():
        assert submit(coordinator, f"{page}edit/").status_code == 302


def test_a_second_submit_makes_no_second_episode_and_a_taken_number_is_refused(coordinator):
    typed = LEAST | {"diagnoses": "I50 E43", "admission_drugs": "none", "nursing_hours": "1.5"}
    first = submit(coordinator, ADD, **typed)
    with nothing_written():
        assert submit(coordinator, ADD, **typed).url == first.url
        other = submit(coordinator, ADD, **typed | {"patient_id": "P2"})
    assert "already a record of episode 'E1'" in text_of(other)


def test_every_error_is_listed_at_the_top_and_nothing_typed_is_lost(coordinator):
    bad = {
        "age": "sixty",
        "discharged": "2024-01-01",
        "diagnoses": "I50 heart",
        "admission_drugs": "none, N02",
        "creatinine_admission": "1.1",
        "leucocytes_admission": "1,2",
    }
    with nothing_written():
        page = submit(coordinator, ADD, **LEAST, **bad)
    assert [name for name in bad if f'href="#id_{name}"' not in page.text] == []
    assert form_on(page).items() >= (LEAST | bad).items()


def test_two_people_editing_at_once_lose_nothing(coordinator, pages):
    stay = episode(judged_complex=False)
    address = f"{stay.get_absolute_url()}edit/"
    mine = form_on(coordinator.get(address)) | {"diagnoses": "I50 E43"}
    submit(pages("coordinator"), address, admission_drugs="L04", judged_complex="true")
    warned = coordinator.post(address, mine)
    assert "Drugs at admission is now “L04”" in text_of(warned)
    coordinator.post(address, form_on(warned))
    stay.refresh_from_db()
    assert (stay.diagnoses, stay.admission_drugs) == (["I50", "E43"], ["L04"])
    assert stay.judged_complex is True


def test_a_discharge_is_today_by_default_and_needs_a_destination(coordinator):
    stay = episode(discharged=None, destination="", leucocytes_discharge=None)
    address = f"{stay.get_absolute_url()}discharge/?next=/wards/%3Fshow%3Din"
    assert 'href="#id_destination"' in submit(coordinator, address).text
    done = submit(coordinator, address, destination="home", leucocytes_discharge="22")
    stay.refresh_from_db()
    assert (done.url, stay.discharged, stay.age) == ("/wards/?show=in", days_ago(0), 50)
    assert Flag.objects.get().episode == stay


@pytest.mark.parametrize("back", ["https://example.org/", "//example.org/", "wards", ""])
def test_a_save_returns_only_to_a_page_of_ours(coordinator, back):
    page = episode().get_absolute_url()
    done = coordinator.post(f"{page}judgement/?next={back}", {"judged_complex": "true"})
    assert done.url == page


def test_a_judgement_is_one_audited_click_and_a_disagreement_shows(coordinator):
    stay = episode()
    page = stay.get_absolute_url()
    for click, kept in [("false", False), ("false", False), ("true", True), ("unknown", None)]:
        shown = coordinator.post(f"{page}judgement/", {"judged_complex": click}, follow=True)
        stay.refresh_from_db()
        assert (stay.judged_complex, "Differs from PCA" in shown.text) == (kept, kept is False)
    events = Event.objects.filter(verb=Verb.EPISODE_CHANGED)
    assert [event.actor for event in events] == [coordinator.user.username] * 3
    assert coordinator.post(f"{page}judgement/", {"judged_complex": "maybe"}).status_code == 400


def test_the_missing_value_is_typed_on_the_episodes_page(coordinator):
    page = episode(leucocytes_discharge=None).get_absolute_url()
    action = f"{page}values/leucocytes_discharge/"
    asked = form_on(coordinator.get(page), action)
    refused = coordinator.post(action, asked | {"leucocytes_discharge": "-1"})
    assert "not a number of zero or more" in text_of(refused)
    after = coordinator.post(action, asked | {"leucocytes_discharge": "22"}, follow=True)
    assert "May cross" not in after.text
    assert Flag.objects.get().score == 25
    assert coordinator.get(f"{page}values/episode_id/").status_code == 404


def test_a_range_that_only_calibration_can_close_says_so(coordinator):
    shown = text_of(coordinator.get(episode(leucocytes_discharge=8).get_absolute_url()))
    assert "No missing value can change the tier." in shown
    assert "not set for imaging cost, laboratory cost and nursing hours" in shown


def test_the_page_lists_the_patients_other_stays(coordinator):
    earlier, stranger, stay = (episode(patient_id=patient) for patient in ["P1", "P2", "P1"])
    shown = text_of(coordinator.get(stay.get_absolute_url()))
    assert (str(earlier) in shown, str(stranger) in shown) == (True, False)

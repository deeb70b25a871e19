import pytest

from accounts.models import Agency
from audit.models import Event
from tests.complaints.support import Form
from tests.config.support import NOT_CHOICES, NOT_TEXT, each_of, misjudged, nothing_written, send

PAGE, ROUTE = "/settings/", "/api/v1/settings/"
BAD_VALUES = [
    *each_of("name", ["x" * 201, "nul\0"]),
    *each_of("address", ["x" * 501, "nul\0"]),
    *each_of("working_week", [[], ["someday"]]),
    *each_of("holiday_region", ["XX", "AU-XX", "Australia", "-", "nul\0"]),
    *each_of("closed_on", [["2023-02-29"], ["01/02/2024"], ["nul\0"]]),
    *each_of("assess_within", [0, -1, 1001, 10**30, "soon", ""]),
    *each_of("close_unit", ["years", ""]),
    *each_of("longest_extension", [-1, 1001]),
]


def test_an_administrator_changes_the_settings_and_that_is_audited(pages):
    form = Form.at(pages("administrator"), PAGE)
    with nothing_written():
        assert not form.submit().has_errors
    form.submit(holiday_region="au-vic", closed_on="9999-12-31\r\n2024-12-27, 2024-12-27")
    agency = Agency.objects.get()
    assert (agency.holiday_region, agency.closed_on) == ("AU-VIC", ["2024-12-27", "9999-12-31"])
    changed = Event.objects.get(verb="settings.changed").detail.values
    assert set(changed) == {"holiday_region", "closed_on"}


@pytest.mark.parametrize("role", ["supervisor", "auditor"])
def test_others_may_only_read_them(pages, api, role):
    client = api(role)
    assert client.get(ROUTE).json()["acknowledge_within"] == 3
    assert send(client, "PATCH", "settings/", {"name": "Mine"}).status_code == 403
    assert pages(role).post(PAGE).status_code == 403


def test_a_bad_value_is_refused_on_the_page_and_in_the_api(pages, api):
    form = Form.at(pages("administrator"), PAGE)
    with nothing_written():
        assert [bad for bad in BAD_VALUES if not form.submit(**dict([bad])).has_errors] == []
    wrong_types = [
        *each_of("holiday_region", NOT_TEXT),
        *each_of("close_unit", NOT_CHOICES),
        *each_of("closed_on", [None, "2024-12-27", [None]]),
        ("pauses_allowed", "perhaps"),
    ]
    assert misjudged(api("administrator"), "PATCH", "settings/", {}, BAD_VALUES + wrong_types) == []


def test_the_later_of_two_administrators_loses_nothing(pages, api):
    program = api("administrator")
    tag = program.get(ROUTE)["ETag"]
    hers, his = (Form.at(pages("administrator"), PAGE) for _ in range(2))
    hers.submit(closed_on="2024-12-27\r\n2024-12-30", working_week=["mon", "tue"])
    with nothing_written():
        again = his.submit(assess_within=30, pauses_allowed="")
        assert program.patch(ROUTE, {"name": "X"}, headers={"If-Match": tag}).status_code == 412
    assert "Working week is now “Monday, Tuesday”" in again.text
    again.submit()
    agency = Agency.objects.get()
    assert (agency.working_week, len(agency.closed_on)) == (["mon", "tue"], 2)
    assert (agency.assess_within, agency.pauses_allowed) == (30, False)

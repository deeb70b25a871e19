from datetime import timedelta

import time_machine
from django.utils import timezone

from complaints.tasks import send_digests
from core.permissions import SYSTEM
from correspondence.notices import notify
from tests.correspondence.support import case
from tests.helpers import complaint, days_ago


def test_notices_are_one_s_own_and_opening_marks_one_read(pages, api):
    client, other = pages("officer"), api("coordinator")
    assert "You have no notices" in client.get("/notices/").text
    notify(SYSTEM, [client.user] * 100 + [other.user], "Look.", "/there/")
    assert '99+<span class="unseen"> unread' in client.get("/scorecards/").text
    pk = client.user.notices.first().pk
    assert other.post(f"/api/v1/notices/{pk}/read/").status_code == 404
    assert client.post(f"/notices/{pk}/").url == "/there/"
    assert "99 unread" in client.get("/notices/").text
    assert "None unread" in client.post("/notices/", follow=True).text
    assert len(other.get("/api/v1/notices/?read=false").json()["results"]) == 1
    assert other.post("/api/v1/notices/read/").status_code == 204
    assert other.get("/api/v1/notices/?read=false").json()["results"] == []


def run_at(days, hour):
    with time_machine.travel(timezone.localtime().replace(hour=hour) + timedelta(days=days)):
        send_digests()
        send_digests()


def test_the_digest_goes_once_a_day_with_counts_alone(smtp, pages, api):
    officer, supervisor, idle = pages("officer"), api("supervisor"), api("officer")
    assert "valid email" in officer.post("/notices/digest/", {"email": "x"}).text
    officer.post("/notices/digest/", {"email": "officer@example.org"})
    for client in [supervisor, idle]:
        client.patch("/api/v1/notices/digest/", {"email": f"{client.user}@example.org"})
    case(assignee=officer.user, received=days_ago(30))
    complaint(None, concerns=["crime"])
    complaint(None, concerns=["crime"], restricted=True, named_staff=[api("supervisor").user])
    run_at(0, 6)
    smtp.answer = "451 Later"
    run_at(0, 7)
    assert smtp.messages == []
    smtp.answer = "250 OK"
    run_at(0, 15)
    counts = {each["To"]: each.get_content().split("\r\n\r\n")[0] for each in smtp.messages}
    assert {to: text.splitlines() for to, text in counts.items()} == {
        "officer@example.org": ["Unread notices: 1", "Your open cases: 1", "Your overdue cases: 1"],
        f"{supervisor.user}@example.org": [
            "Unread notices: 1",
            "Urgent cases: 1",
            "Unassigned cases: 1",
        ],
    }
    assert len(smtp.messages) == 2
    run_at(1, 7)
    assert len(smtp.messages) == 4

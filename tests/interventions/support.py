"""Working flags and interventions through the API, as staff would."""

from datetime import date

from django.utils import timezone

from complaints.services.records import lodge_complaint
from core.permissions import OPERATOR
from tests.helpers import days_ago, practitioner
from tests.scoring.support import flags


def told(doctor, days=0, issues=("treatment",), **values):
    """A complaint of which the practitioner knows."""
    part = {"practitioner": doctor, "issues": issues, "notified": days_ago(days)}
    return lodge_complaint(actor=OPERATOR, received=days_ago(days), respondents=[part], **values)


def flagged(**values):
    """A male GP in the letter queue, and the complaint that put him there."""
    doctor = practitioner(address="1 High Street", **values)
    return doctor, told(doctor)


def decide(client, subject, outcome="accepted", **values):
    (flag,) = flags(subject, status="open")
    body = {"revision": flag["revision"], "outcome": outcome, "reason": "Read the file.", **values}
    return client.post(f"/api/v1/flags/{flag['id']}/decisions/", body)


def ok(response):
    assert response.status_code < 300, response.text
    return response.json()


def refusal(response):
    assert response.status_code in {400, 403, 409}, response.text
    return response.text


class Course:
    """One intervention, in one person's hands."""

    def __init__(self, client, pk):
        self.client, self.pk, self.url = client, pk, f"/api/v1/interventions/{pk}/"

    @classmethod
    def start(cls, client, subject, outcome="accepted", **values):
        flag = ok(decide(client, subject, outcome, **values))
        return cls(client, flag["decisions"][-1]["interventions"][0])

    def by(self, client):
        return Course(client, self.pk)

    def read(self):
        return ok(self.client.get(self.url))

    @property
    def state(self):
        return self.read()["state"]

    @property
    def now(self):
        return self.read()["now"]

    def step(self, action, **values):
        body = {"action": action, "revision": self.now["revision"], **values}
        body = {name: str(each) if isinstance(each, date) else each for name, each in body.items()}
        return self.client.post(
            f"{self.url}steps/", body, "multipart" if "file" in body else "json"
        )

    def approve_letter(self, **values):
        return self.client.post(f"{self.url}letter/", {"revision": self.now["revision"], **values})

    def letter(self, action="", **body):
        """Reads its latest letter, or does something to it."""
        url = f"/api/v1/intervention-letters/{self.now['letters'][0]['id']}/"
        return self.client.post(f"{url}{action}/", body) if action else ok(self.client.get(url))

    def post_letter(self):
        return self.letter("posted", on=str(timezone.localdate()))

    def write(self):
        ok(self.approve_letter())
        ok(self.post_letter())


def referral(proposer, doctor):
    """One that has had its reply, and awaits the second supervisor."""
    course = Course.start(proposer, doctor, "raised", tier="referral")
    ok(course.step("wellbeing", on=days_ago(0), text="Spoke by phone; has a counsellor."))
    course.write()
    ok(course.step("reply", on=days_ago(0), text="I have changed my practice."))
    return course

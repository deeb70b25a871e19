"""Whatever a person asks for, the answer is the same as if a hidden case did not exist."""

import re
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from complaints.models import Attachment
from complaints.services import timeline, workflow
from core.permissions import OPERATOR
from exchange.exports import EXPORTS
from interventions.challenges.disputes import record_dispute
from interventions.filters import WORKLISTS
from interventions.models import Flag
from interventions.services.courses import take_step
from interventions.services.decisions import decide_flag
from interventions.services.letters import approve_letter
from practitioners.models import DeclaredConflict
from tests.complaints.support import notices, post
from tests.config.support import routes, send
from tests.correspondence.support import pdf_pages
from tests.helpers import complaint, days_ago, practitioner, then_undone

SECRETS = ["HUSH-1", "whispered", "Quentin", "Quill", "secret.txt"]
LISTS = ["mine", "urgent", "overdue", "unassigned", "open", "all"]
FILTERS = [
    *(f"words={word}" for word in ["whispered", "quentin", "rude"]),
    *("practitioner=D1", "practitioner=D2", "issue=honesty", "status=received", "assignee=sid"),
    f"received_to={days_ago(50)}",
]
SEARCHES = [f"search={word}" for word in ["hush", "HUSH-1", "whisper", "quentin", "quill", "rude"]]
QUERIES = {
    "/complaints/all/": FILTERS,
    "/api/v1/complaints/": [*FILTERS, "reference=HUSH-1", *(f"list={name}" for name in LISTS)],
    "/exports/cases.csv": FILTERS,
    "/exports/complaints.csv": FILTERS,
    "/search/": SEARCHES,
    "/api/v1/search/": SEARCHES,
    "/api/v1/duplicates/": [f"received={days_ago(80)}&practitioner=D1&patient_name=Pat+Quill"],
}
# They end the session, describe the API, or offer a new secret each time, and read no record.
SKIPPED = {"sign-out/", "api/v1/schema/", "authenticator/"}
# A score that a hidden case feeds still shows its total and tier.
SCORES = re.compile(
    r"/practitioners/\d+/(statement/|past-score/|course\.svg)?"
    r"|/api/v1/((practitioners/D1|complaints/C1)/scores|(explanations|past-scores)/D1)/"
)
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")
SIGNED = re.compile(r'name="(csrfmiddlewaretoken|ticket)" value="[^"]*"')


def addresses(route, values):
    """A parameter that this does not know is given the hidden case's id."""
    kinds = {"attachments": "attachment", "practitioners": "practitioner_id"}
    kinds |= {name: name for name in values}
    kind = kinds.get(route.removeprefix("api/v1/").partition("/")[0], "pk")
    names = [kind if name == "pk" else name for name in PARAMETER.findall(route)]
    for chosen in product(*(values.get(name, values["pk"][:1]) for name in names)):
        yield "/" + PARAMETER.sub("{}", route).format(*chosen)


def content(response):
    if response.get("Content-Type") == "application/pdf":
        return " ".join(pdf_pages(response.content))
    return " ".join(SIGNED.sub("", response.getvalue().decode()).split())


def answers(client, values):
    found = {}
    for route in set(routes()) - SKIPPED:
        for address in addresses(route, values):
            for query in ["", *QUERIES.get(address, [])]:
                found["GET", address, query] = client.get(f"{address}?{query}")
            if "HUSH-1" in address or address.startswith(f"/complaints/{values['pk'][0]}/"):
                found["POST", address, ""] = post(client, address, {})
    typed = {
        "form-TOTAL_FORMS": 1,
        "form-INITIAL_FORMS": 0,
        "patient_name": "Pat Quill",
        "form-0-practitioner": values["practitioner_id"][0],
        "received": days_ago(80),
    }
    for address in ["/complaints/lodge/duplicates/", f"/complaints/{values['pk'][1]}/link/"]:
        found["POST", address, ""] = post(client, address, typed | {"reference": "HUSH-1"})
    for method, path, body in [
        ("PATCH", "complaints/HUSH-1/", {"restricted": False}),
        ("POST", "complaints/C1/links/", {"reference": "HUSH-1", "linked": False}),
    ]:
        found[method, path, ""] = send(client, method, path, body)
    seen = {key: (r.status_code, content(r)) for key, r in found.items()}
    return seen | {("notices", "", ""): (200, str(notices(client)))}


def acted_on(doctor, supervisor):
    """A decision, a letter, a file and a dispute that rest on the hidden case, by their routes."""
    flag = Flag.objects.get(practitioner=doctor)
    choice = {"revision": flag.revision, "outcome": "accepted", "reason": "It was whispered."}
    started = decide_flag(actor=supervisor, flag_id=flag.pk, **choice).interventions.get()
    about = {"actor": supervisor, "intervention_id": started.pk}
    letter = approve_letter(**about, revision=started.revision)
    take_step(**about, action="note", text="Noted.", file=SimpleUploadedFile("secret.txt", b"x"))
    about = {"actor": supervisor, "practitioner_id": doctor.pk, "received": days_ago(0)}
    return {
        "flags": [flag.pk],
        "interventions": [started.pk],
        "intervention-letters": [letter.pk],
        "intervention-files": [started.steps.latest("pk").pk],
        "disputes": [record_dispute(**about, text="HUSH-1 is untrue.")[0].pk],
        "worklist": list(WORKLISTS),
    }


@pytest.mark.parametrize(
    ("role", "why"),
    [("officer", "restricted"), ("supervisor", "restricted"), ("supervisor", "conflict")],
)
def test_no_route_or_export_tells_of_a_hidden_case(member, user, role, why):
    viewer, sid = member(role, "viewer"), user("supervisor", name="sid")
    # Her one complaint raises no flag, so any flag comes of the hidden case.
    shared = practitioner(registration_number="D1", sex="female")
    friend = practitioner(registration_number="D2")
    plain = complaint(shared, reference="C1", summary="Rude.", assignee=viewer.user)
    plain.respondents.update(notified=days_ago(0))
    if why == "conflict":
        DeclaredConflict.objects.create(user=viewer.user, practitioner=friend, reason="A friend.")
    with then_undone():
        hidden = complaint(
            *([shared, friend] if why == "conflict" else [shared]),
            reference="HUSH-1",
            summary="Rude, and whispered.",
            issues=["honesty"],
            complainant_name="Quentin",
            patient_name="Pat Quill",
            concerns=["crime"],
            **({"restricted": True, "named_staff": [sid]} if why == "restricted" else {}),
            received=days_ago(80),
            assignee=None if role == "supervisor" else sid,
        )
        hidden.respondents.update(notified=days_ago(0))
        case = {"actor": OPERATOR, "complaint_id": hidden.pk}
        timeline.add_note(**case, file=SimpleUploadedFile("secret.txt", b"whispered"))
        workflow.link_cases(**case, reference="C1")
        values = {
            **acted_on(friend if why == "conflict" else shared, sid),
            "pk": [hidden.pk, plain.pk],
            "reference": ["HUSH-1", "C1"],
            "respondent_id": [hidden.respondents.first().pk],
            "attachment": [Attachment.objects.get().pk],
            "practitioner_id": [shared.pk],
            "registration_number": ["D1"],
            "name": LISTS,
            "report": ["board"],
            "listing": list(EXPORTS),
            "file_type": ["csv"],
            "table": ["volumes-by-issue"],
            "tier": ["letter", "cme", "referral"],
        }
        with_it = answers(viewer, values)
    without = answers(viewer, values)
    assert "C1" in without["GET", "/complaints/all/", "words=rude"][1]
    for key, (status, text) in with_it.items():
        assert status < 500, key
        assert not (SCORES.fullmatch(key[1]) and any(secret in text for secret in SECRETS)), key
    assert [k for k in with_it if with_it[k] != without[k] and not SCORES.fullmatch(k[1])] == []

"""One of everything that has an address, for the tests that visit every route."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.services import add_user
from complaints.letters import services as letters
from complaints.models import Attachment
from complaints.services import records, timeline, timing, workflow
from core.permissions import OPERATOR, Can
from correspondence.models import LetterTemplate, Notice
from correspondence.notices import notify
from exchange import mappings
from exchange.models import Mapping
from exchange.reading import Options
from exchange.uploads import services as uploads
from governance.drafts import clone
from governance.selectors import active_version
from interventions.challenges.disputes import record_dispute
from interventions.challenges.statements import issue_statement
from interventions.models import Flag
from interventions.services.batches import start_batch
from interventions.services.courses import take_step
from interventions.services.decisions import decide_flag
from interventions.services.letters import approve_letter
from practitioners.services import declare_conflict, merge
from scoring.services import activate_card
from staff.invitations import invite
from tests.challenges.support import told
from tests.config.support import routes
from tests.helpers import complaint, days_ago, episode, practitioner
from tests.studies.canned import finished


def furnish(reader=None, **doctor_values):
    """Gives the records' ids. `notice` is the reader's, and the colleague is an officer."""
    colleague = add_user(
        actor=OPERATOR, username="colleague", roles=["officer"], password="a long test password"
    )
    activate_card(actor=OPERATOR, card=active_version("charlson").card)  # one to roll back
    newcomer = {"username": "newcomer", "roles": ["coordinator"]}
    invited = invite(actor=OPERATOR, values=newcomer, site="http://localhost/")
    doctor = practitioner(registration_number="D1", **doctor_values)
    other, duplicate, kept, friend = (practitioner(registration_number=f"D{n}") for n in "3456")
    merge(actor=OPERATOR, duplicate_id=duplicate.pk, kept_id=kept.pk, reason="One person.")
    conflict = declare_conflict(actor=colleague, practitioner_id=friend.pk, reason="A cousin.")

    paused = complaint(other, reference="C3", assignee=colleague, concerns=["ongoing_risk"])
    excluded = {"practitioner": other, "excluded": "duplicate", "reason": "Lodged twice."}
    records.change_complaint(actor=OPERATOR, complaint_id=paused.pk, respondents=[excluded])
    timing.pause_clocks(actor=OPERATOR, complaint_id=paused.pk, reason="With the coroner.")
    case, letter = _worked_case(colleague, doctor)
    complaint(practitioner(registration_number="D8", sex=""), reference="C8")  # may cross
    notify(OPERATOR, [colleague, reader], "A case was assigned to you.", "/notices/")
    return {
        **_challenged(colleague),
        **_intervened(reader),
        **_imported(reader),
        "proposal": clone(actor=OPERATOR, version=active_version("prone")).pk,
        "bounded": clone(actor=OPERATOR, version=active_version("prone-hp")).pk,
        "study": finished().pk,
        "doctor": doctor.pk,
        "other": other.pk,
        "duplicate": duplicate.pk,
        "conflict": conflict.pk,
        "case": case.pk,
        "respondent": case.respondents.get(practitioner=doctor).pk,
        "unidentified": case.respondents.get(practitioner=None).pk,
        "paused": paused.pk,
        "excluded": paused.respondents.get().pk,
        "closed": complaint(None, reference="C4", closed=days_ago(0)).pk,
        "restricted": complaint(None, reference="C5", restricted=True).pk,
        "file": Attachment.objects.get().pk,
        "letter": letter.pk,
        "template": LetterTemplate.objects.get(kind="notice").pk,
        "notice": Notice.objects.filter(user=reader or colleague).latest("pk").pk,
        "their_notice": Notice.objects.filter(user=colleague).latest("pk").pk,
        "colleague": colleague.pk,
        "newcomer": invited.user.pk,
        "secret": invited.link.split("/")[-2],
        "stay": episode(episode_id="E1", discharged=days_ago(0)).pk,
        "flag": Flag.objects.get(practitioner=doctor).pk,
        "follow_up": Flag.objects.get(tier="follow_up").pk,
        "today": str(timezone.localdate()),
    }


def _challenged(officer):
    doctor = practitioner(registration_number="D7", sex="female")
    told(doctor, reference="C7")
    about = {"actor": officer, "practitioner_id": doctor.pk}
    return {
        "stated": doctor.pk,
        "statement": issue_statement(**about)[0].pk,
        "dispute": record_dispute(**about, received=days_ago(0), text="Not mine.")[0].pk,
    }


def _intervened(reader):
    """A letter to write, a referral whose notice is approved, and a batch that is the reader's."""
    chief = add_user(
        actor=OPERATOR, username="chief", roles=["supervisor"], password="a long test password"
    )
    warned, referred, waiting = (
        practitioner(registration_number=number, email="doctor@example.org")
        for number in ["D9", "D10", "D11"]
    )
    flags = []
    for doctor in [warned, referred, waiting]:
        told(doctor, reference=f"C-{doctor.registration_number}")
        flags.append(Flag.objects.get(practitioner=doctor))
    asker = reader if reader and reader.can(Can.DECIDE_PRACTITIONER_FLAGS) else chief
    batch = start_batch(actor=asker, seen={flags[0].pk: flags[0].revision}, reason="Policy.")
    raising = {"revision": 1, "outcome": "raised", "tier": "referral", "reason": "Grave."}
    referral = decide_flag(actor=chief, flag_id=flags[1].pk, **raising).interventions.get()
    about = {"actor": chief, "intervention_id": referral.pk}
    take_step(**about, action="note", text="Rang.", file=SimpleUploadedFile("call.txt", b"Clear"))
    take_step(**about, action="wellbeing", on=days_ago(0), text="Supported.")
    return {
        "batch": batch.pk,
        "warning": batch.items.get().intervention_id,
        "referral": referral.pk,
        "step_file": referral.steps.get(action="note").pk,
        "missive": approve_letter(**about, revision=referral.revision).pk,
        "waiting": flags[2].pk,
    }


def _imported(reader):
    """A dry run and a load that are the reader's, if they may import, and someone else's."""
    clerk = add_user(
        actor=OPERATOR, username="clerk", roles=["administrator"], password="a long test password"
    )

    def upload(actor, row, **wishes):
        file = SimpleUploadedFile("register.csv", f"Licence,Job\n{row}\nD22,Wizard".encode())
        columns = {"Licence": "registration_number", "Job": "profession"}
        given = {"kind": "practitioners", "file": file, "options": Options(columns=columns)}
        return uploads.receive(actor=actor, **given, **wishes).pk

    sender = reader if reader and reader.can(Can.IMPORT) else clerk
    healer = Options(values={"profession": {"Healer": "other"}})
    mappings.keep(actor=clerk, kind="practitioners", options=healer)
    return {
        "checked": upload(sender, "D20,Healer"),
        "their_import": upload(clerk, "D21,Healer"),
        "loaded": upload(sender, "D23,Healer", confirmed=True, skip_invalid=True),
        "mapping": Mapping.objects.get(theirs="Healer").pk,
    }


def _worked_case(officer, doctor):
    case = complaint(
        doctor,
        None,
        reference="C1",
        received=days_ago(2),
        summary="A result was not passed on.",
        concerns=[],
        complainant_kind="patient",
        complainant_name="Nguyễn Thị Hương",
        complainant_email="nth@example.org",
    )
    about = {"actor": officer, "complaint_id": case.pk}
    timeline.add_note(**about, text="Rang her.", file=SimpleUploadedFile("result.txt", b"Clear"))
    workflow.link_cases(**about, reference="C3")
    offer = letters.offer_for(case, "acknowledgement", None)
    return case, letters.issue_letter(actor=officer, offer=offer)[0]


# What fills a route's blank: by its name, or for `pk` by the word before it.
BLANKS = {
    "practitioners": "{doctor}",
    "complaints": "{case}",
    "episodes": "{stay}",
    "statements": "{statement}",
    "disputes": "{dispute}",
    "flags": "{flag}",
    "batches": "{batch}",
    "interventions": "{warning}",
    "intervention-files": "{step_file}",
    "intervention-letters": "{missive}",
    "action": "cancel",
    "worklist": "live",
    "conflicts": "{conflict}",
    "attachments": "{file}",
    "letters": "{letter}",
    "letter-templates": "{template}",
    "notices": "{notice}",
    "respondent_id": "{respondent}",
    "practitioner_id": "{other}",
    "duplicate_pk": "{other}",
    "field": "age",
    "kind": "acknowledgement",
    "name": "all",
    "report": "board",
    "listing": "cases",
    "slug": "prone",
    "number": "1",
    "drafts": "{proposal}",
    "studies": "{study}",
    "recipe": "fair",
    "step": "submit",
    "section": "thresholds",
    "table": "volumes-by-month",
    "tier": "letter",
    "imports": "{checked}",
    "mappings": "{mapping}",
    "records": "episodes",
    "file_type": "csv",
    "users": "{newcomer}",
    "change": "disable",
    "secret": "{secret}",
}


def page_addresses(ids):
    """An address for each route outside the API. A blank of a new kind is a KeyError."""

    def fill(blank):
        before, name = blank.groups()
        return f"{before or ''}{BLANKS[before[:-1] if name == 'pk' else name].format(**ids)}"

    return {
        route: "/" + re.sub(r"([\w-]+/)?<\w+:(\w+)>", fill, route)
        for route in routes()
        if not route.startswith("api/")
    }

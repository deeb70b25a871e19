"""The evidence pack that goes to a regulator with a referral.

It has no chart of the score: that shows today's whole history, and the pack speaks only of the
complaints that were decided on.
"""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone

from core.permissions import Actor
from correspondence import pdf
from correspondence.report import (
    Block,
    Bullets,
    Caution,
    Column,
    Facts,
    Figures,
    Heading,
    NewPage,
    Quote,
    Report,
    Table,
    Text,
)
from correspondence.sheet import long_date
from interventions.documents.dossier import Dossier
from interventions.documents.scores import receipt_blocks, risk_blocks
from interventions.documents.wording import NOT_RECORDED, counted, day_of, issues_of, name_of
from interventions.models import Decision, Intervention
from interventions.models.challenges import Answerable
from interventions.telling import Part
from scoring.engine.receipt import span
from scoring.engine.tiers import TIERS

DRAFT = "DRAFT. Not approved, and not to be sent."
UNASKED = "†"
# In every pack, so that it is no sign of anything hidden.
IN_SIGHT = Text("As far as the person who prepared this pack may see.", small=True)
COMPLAINT_COLUMNS = [
    Column("Reference", 19),
    Column("Received", 22),
    Column("Issues", 22),
    Column("Outcome", 17),
    Column("Told", 22),
]
EARLIER_COLUMNS = [
    Column("Intervention", 20),
    Column("Started", 25),
    Column("Ended", 25),
    Column("Result", 30),
]
STEP_COLUMNS = [Column("Date", 24), Column("Step", 52), Column("By", 24)]


def render(actor: Actor, intervention: Intervention, *, final: bool) -> bytes:
    """The caller has checked that the actor may see all that the intervention rests on."""
    dossier = Dossier(actor, intervention)
    sections = {
        "The practitioner": _practitioner,
        "The decisions, and the score behind each": _decisions,
        "The risk, and its limits": _risk,
        "The complaints": _complaints,
        "The practitioner's reply": _reply,
        "Disputes and corrections": _challenges,
        "Earlier interventions": _earlier,
        "The steps taken": _steps,
        "The letters sent": _letters,
    }
    blocks = [*_cover(dossier), NewPage()]
    for number, (title, section) in enumerate(sections.items(), 1):
        blocks += [Heading(f"{number}. {title}"), *section(dossier)]
    today, registration = long_date(timezone.localdate()), dossier.person.registration_number
    report = Report(
        title="Referral: evidence pack",
        subtitle=f"Confidential. Prepared on {today}.",
        blocks=blocks,
        footer=f"{intervention}, about {registration}, {today}",
        stamp="" if final else DRAFT,
    )
    return pdf.render_report(report)


def _cover(dossier: Dossier) -> Iterator[Block]:
    referral, person, latest = dossier.intervention, dossier.person, dossier.decisions[-1]
    approved = name_of(referral.approved_by) or "Not approved yet"
    if dossier.approval:
        approved += f", on {day_of(dossier.approval.at)}"
    notice, wellbeing = dossier.notice, dossier.latest("wellbeing")
    yield Facts(
        [
            ("About", f"{person}, {person.registration_number}. {person.occupation}"),
            ("Proposed by", f"{name_of(referral.started_by)}, on {day_of(referral.started_at)}"),
            ("Wellbeing check", f"Done on {day_of(wellbeing.at)}" if wellbeing else "Not done"),
            ("Invited to reply", _day(notice.sent_on if notice else None, "Not yet")),
            ("Their reply", _reply_in_brief(dossier)),
            ("Approved by", approved),
        ]
    )
    yield Figures(
        [
            (f"{latest.version.card.name} score when decided", _total(latest)),
            ("The score's tier", TIERS.get(latest.score_tier, "None")),
            ("Complaints relied on", str(len(dossier.parts))),
        ]
    )
    if cautions := list(_cautions(dossier)):
        yield Caution(" ".join(cautions))
    yield Text(
        "A score prompted a supervisor to look at this history. It is not a finding about"
        " competence or conduct, and a referral is made only when two supervisors agree. The pack"
        " leaves out the complaints' narratives and the records of complainants and patients."
        " Reasons, letters and the practitioner's own words are given as they were written."
    )
    yield Heading("Why it was proposed", minor=True)
    proposal = dossier.steps[0]
    yield Quote(f"{proposal.author}, {day_of(proposal.at)}", proposal.text)
    if approval := dossier.approval:
        yield Heading("Why it was approved", minor=True)
        yield Quote(f"{approval.author}, {day_of(approval.at)}", approval.text)


def _cautions(dossier: Dossier) -> Iterator[str]:
    if unasked := len(dossier.unasked):
        complaints = counted(unasked, "complaint")
        yield f"The practitioner has not been asked about {complaints}: see section 4."
    challenges: list[Answerable] = [*dossier.disputes, *dossier.corrections]
    if any(each.answered_at is None for each in challenges):
        yield "A dispute or correction awaits an answer: see section 6."
    elif dossier.corrections:
        yield "What the referral rests on changed after it was proposed: see section 6."


def _reply_in_brief(dossier: Dossier) -> str:
    if reply := dossier.latest("reply"):
        return f"Recorded on {day_of(reply.at)}, and given in full in section 5"
    silence = dossier.latest("no_reply")
    return f"None had come by {day_of(silence.at)}" if silence else "None is recorded"


def _practitioner(dossier: Dossier) -> Iterator[Block]:
    person = dossier.person
    rows = [
        ("Name", person.name),
        ("Former names", ", ".join(person.former_names) or "None"),
        ("Registration number", person.registration_number),
        ("Profession", person.occupation),
        ("Sex", person.get_sex_display()),
        ("Born", long_date(born) if isinstance(born := person.born, date) else born),
        ("Location", person.get_location_display()),
        ("Training", person.get_training_display()),
        ("Registered from", _day(person.registered_from)),
    ]
    if person.registered_to:
        rows.append(("Registered to", long_date(person.registered_to)))
    yield Facts([(label, value or NOT_RECORDED) for label, value in rows])
    yield Text("This is the register's entry on the day that the pack was prepared.", small=True)


def _decisions(dossier: Dossier) -> Iterator[Block]:
    yield Text("Each score is the one that the supervisor saw. It may have changed since.")
    relied_on = {part.complaint.pk for part in dossier.parts}
    for decision in dossier.decisions:
        yield Heading(f"{day_of(decision.decided_at)}: {name_of(decision.decided_by)}", minor=True)
        complaints = str(len(decision.complaint_ids))
        if dropped := len(set(decision.complaint_ids) - relied_on):
            complaints += f", of which the referral no longer relies on {dropped}"
        outcome = f"{decision.outcome.capitalize()}, from the {TIERS[decision.queue]} queue"
        yield Facts(
            [
                ("Decision", outcome),
                ("Scorecard", str(decision.version)),
                ("Score", decision.score_in_words),
                ("Complaints counted", complaints),
            ]
        )
        if receipt := decision.version.receipt(decision.pattern):
            yield from receipt_blocks(receipt)
        yield _reason(decision)


def _reason(decision: Decision) -> Quote:
    source = f"{name_of(decision.decided_by)}, {day_of(decision.decided_at)}"
    return Quote(source, decision.reason)


def _total(decision: Decision) -> str:
    if decision.score is None or decision.score_max is None:
        return "Not scored"
    return span(decision.score, decision.score_max)


def _risk(dossier: Dossier) -> Iterator[Block]:
    latest = dossier.decisions[-1]
    if receipt := latest.version.receipt(latest.pattern):
        yield from risk_blocks(latest.version.card, receipt)
    else:
        yield Text("The scorecard did not apply at the latest decision, so it gives no risk.")


def _complaints(dossier: Dossier) -> Iterator[Block]:
    if not dossier.parts:
        yield Text("None of the complaints that were decided on still counts.")
        return
    rows = [
        [
            part.complaint.reference + (f" {UNASKED}" if part in dossier.unasked else ""),
            long_date(part.complaint.received),
            issues_of(part),
            _outcome(part),
            _day(part.respondent.notified, "Yes; no date is held" if part.told else "Not told"),
        ]
        for part in dossier.parts
    ]
    yield Table(COMPLAINT_COLUMNS, rows)
    if dossier.unasked:
        yield Caution(
            f"{UNASKED} Not in the notice of this referral, so the practitioner has not been"
            " asked about it."
            if dossier.notice
            else f"{UNASKED} No notice of this referral has been sent, so the practitioner has not"
            " been asked about it."
        )


def _outcome(part: Part) -> str:
    return part.respondent.get_outcome_display() or (
        NOT_RECORDED if part.complaint.closed else "Still open"
    )


def _reply(dossier: Dossier) -> Iterator[Block]:
    replies = [step for step in dossier.steps if step.action == "reply"]
    for reply in replies:
        source = f"Recorded by {reply.author} on {day_of(reply.at)}"
        if reply.file_name:
            source += f", with the file {reply.file_name}"
        yield Quote(source, reply.text or "The reply is in the attached file.")
    if not replies:
        yield Text(f"{_reply_in_brief(dossier)}.")


def _challenges(dossier: Dossier) -> Iterator[Block]:
    for dispute in dossier.disputes:
        yield Heading(f"Dispute received on {long_date(dispute.received)}", minor=True)
        yield Quote("What the practitioner disputed", dispute.text)
        yield _answer(dispute, dispute.standing)
    for correction in dossier.corrections:
        yield Heading(f"Correction found on {day_of(correction.found_at)}", minor=True)
        yield Text(correction.what)
        yield _answer(correction, "Reviewed")
    if not (dossier.disputes or dossier.corrections):
        yield Text("There are none to report.")
    yield IN_SIGHT


def _answer(challenge: Answerable, verdict: str) -> Block:
    if challenge.answered_at is None:
        return Caution("A supervisor has not answered this yet.")
    source = f"{verdict} by {name_of(challenge.answered_by)} on {day_of(challenge.answered_at)}"
    return Quote(source, challenge.answer)


def _earlier(dossier: Dossier) -> Iterator[Block]:
    rows = [
        [
            each.get_tier_display(),
            day_of(each.started_at),
            day_of(each.ended_at) if each.ended_at else "Not ended",
            each.get_result_display() or each.get_state_display(),
        ]
        for each in dossier.earlier
    ]
    yield Table(EARLIER_COLUMNS, rows) if rows else Text("There are none to report.")
    yield IN_SIGHT


def _steps(dossier: Dossier) -> Iterator[Block]:
    rows = [[day_of(step.at), step.title, step.author] for step in dossier.steps]
    yield Table(STEP_COLUMNS, rows) if rows else Text("None is recorded.")
    yield Text("Internal notes, and what the wellbeing check found, are left out.", small=True)
    if files := [f"{s.file_name}, added on {day_of(s.at)}" for s in dossier.steps if s.file_name]:
        yield Heading("Files that the agency holds", minor=True)
        yield Bullets(files)


def _letters(dossier: Dossier) -> Iterator[Block]:
    for letter in dossier.letters:
        yield Heading(letter.subject, minor=True)
        sent = f"{letter.get_delivery_display()} on {_day(letter.sent_on)}"
        yield Quote(f"{letter}. {sent}. Approved by {name_of(letter.approved_by)}.", letter.body)
    if not dossier.letters:
        yield Text("No letter about this referral has been sent.")


def _day(day: date | None, otherwise: str = NOT_RECORDED) -> str:
    return long_date(day) if day else otherwise

"""The supervisor's and the coordinator's days in Chromium, with real workers."""

import io
import re
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.correspondence.support import pdf_pages
from tests.helpers import days_ago

DOCTOR, NUMBER, EMAIL = "Tomás Whitlock", "MED900", "whitlock@example.org"
CERTIFICATE = b"Completed: clinical reasoning"
WELLBEING = "Spoke by phone, and he has a counsellor."
REPLY = "I have changed how I follow up results."


@pytest.fixture
def inbox(mailbox):
    """Left empty for the next test."""
    yield mailbox
    mailbox.messages.clear()
    mailbox.recipients.clear()


def complain(office, number, times=1):
    """Gives the references. The practitioner has been told of each."""
    today = str(days_ago(0))
    part = {"registration_number": number, "issues": ["treatment"], "notified": today}
    body = {"received": today, "respondents": [part], "concerns": []}
    return [office.api("complaints/", body)["reference"] for _ in range(times)]


def open_queue(visitor, tier):
    visitor.open(f"/queues/{tier}/")
    visitor.sees("link", DOCTOR)


def accept(visitor):
    visitor.main.get_by_label("Accept:").check()
    visitor.field("Reason").fill("I have read the file.")
    visitor.click("button", "Record the decision")


def follow_the_decision(visitor, stage):
    """Gives the intervention's address."""
    visitor.page.get_by_role("link", name=f": {stage}").click()
    visitor.sees("heading", stage)
    return visitor.page.url.removeprefix(visitor.url)


def hand_over(visitor, name, address):
    visitor.start_as(name)
    visitor.open(address)


def take_step(visitor, label, then, values, file=None):
    visitor.click("link", label)
    visitor.sees("heading", label)
    for name, value in values.items():
        field = visitor.field(name)
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(label=value)
        else:
            field.fill(value)
    if file:
        visitor.field("Attach a file").set_input_files(file)
    visitor.check()
    visitor.click("button", label)
    visitor.sees("heading", then)
    visitor.check()


def post_the_letter(visitor, address, then):
    """Gives its words."""
    visitor.click("link", "Write the letter")
    visitor.click("button", "Approve as PDF")
    _, content = visitor.download(visitor.find("link", "Download the PDF"))
    visitor.click("button", "Record as posted")
    visitor.reads("Posted")
    visitor.open(address)
    visitor.sees("heading", then)
    visitor.check()
    return words_of(content)


def words_of(pdf):
    return " ".join(" ".join(pdf_pages(pdf)).split())


def missing(text, *expected):
    return [each for each in expected if each not in text]


def warn_by_email(visitor, inbox, reference):
    open_queue(visitor, "letter")
    visitor.click("link", DOCTOR)
    visitor.reads(re.compile(r"\b4\s*PRONE"))
    accept(visitor)
    address = follow_the_decision(visitor, "letter to approve")
    assert EMAIL not in inbox.recipients
    visitor.click("link", "Write the letter")
    visitor.reads(reference)
    visitor.check()
    visitor.click("button", "Approve and email")
    visitor.reads(f"The mail server accepted it for {EMAIL}")
    visitor.check()
    (attached,) = inbox.messages[inbox.recipients.index(EMAIL)].iter_attachments()
    assert missing(words_of(attached.get_content()), DOCTOR, reference) == []
    visitor.open(address)
    visitor.sees("heading", "Letter sent")
    visitor.check()


def see_the_course_through(visitor):
    open_queue(visitor, "cme")
    visitor.click("link", DOCTOR)
    visitor.reads("Letter accepted")
    visitor.check()
    accept(visitor)
    address = follow_the_decision(visitor, "letter to approve")
    terms = {"Topic": "Following up results", "Evidence due by": str(days_ago(-60))}
    take_step(visitor, "Change the topic or date", "Letter to approve", terms)
    assert "Following up results" in post_the_letter(visitor, address, "Awaiting evidence")

    hand_over(visitor, "olive", address)
    file = {"name": "certificate.txt", "mimeType": "text/plain", "buffer": CERTIFICATE}
    done = {"What they completed": "A two-day course."}
    take_step(visitor, "Record their evidence", "Evidence to assess", done, file)
    expect(visitor.find("link", "Accept the evidence")).to_be_hidden()

    hand_over(visitor, "sam", address)
    assert visitor.download(visitor.find("link", "certificate.txt"))[1] == CERTIFICATE
    take_step(visitor, "Accept the evidence", "Course completed", {})


def propose_a_referral_by_keyboard(visitor):
    open_queue(visitor, "referral")
    keyboard = visitor.page.keyboard
    keyboard.press("j")
    expect(visitor.find("link", DOCTOR)).to_be_focused()
    keyboard.press("Enter")
    # An eighth complaint 6, a gap under six months 2, male 2, general practice 2.
    visitor.reads(re.compile(r"\b12\s*PRONE"))
    visitor.page.wait_for_load_state()
    keyboard.press("a")
    keyboard.type("Eight complaints, and a course made no difference.")
    keyboard.press("Control+Enter")
    address = follow_the_decision(visitor, "wellbeing check due")
    visitor.check()
    return address


def see_the_referral_through(visitor, address, references):
    take_step(visitor, "Confirm the wellbeing check", "Letter to approve", {"Who spoke": WELLBEING})
    assert missing(post_the_letter(visitor, address, "Awaiting their reply"), *references) == []
    take_step(visitor, "Record their reply", "Awaiting a second", {"What they said": REPLY})
    visitor.reads("another supervisor must approve it")
    expect(visitor.find("link", "Approve the referral")).to_be_hidden()

    hand_over(visitor, "kim", address)
    take_step(visitor, "Approve the referral", "Approved, to be sent", {"Reason": "I agree."})

    hand_over(visitor, "olive", address)
    pack = words_of(visitor.download(visitor.find("link", "Evidence pack"))[1])
    assert missing(pack, DOCTOR, NUMBER, REPLY, "sam", "kim", *references) == []
    assert "counsellor" not in pack
    take_step(visitor, "Record that it was sent", "With the regulator", {"Sent to": "The Board"})
    outcome = "Conditions on registration"
    take_step(visitor, "Record the regulator's outcome", outcome, {"Outcome": outcome})


def test_a_doctor_goes_from_a_first_complaint_through_letter_cme_and_referral(
    visitor, office, inbox
):
    office.add_doctor(NUMBER, name=DOCTOR, email=EMAIL, address="1 High Street")
    references = complain(office, NUMBER)
    visitor.start_as("sam")
    office.settled_scores(NUMBER)
    warn_by_email(visitor, inbox, *references)

    references += complain(office, NUMBER)
    office.settled_scores(NUMBER)
    see_the_course_through(visitor)

    references += complain(office, NUMBER, times=6)
    office.settled_scores(NUMBER)
    see_the_referral_through(visitor, propose_a_referral_by_keyboard(visitor), references)

    ended = [(row["tier"], row["result"]) for row in office.api(f"interventions/?subject={NUMBER}")]
    assert ended == [("referral", "conditions"), ("cme", "passed"), ("letter", "sent")]
    assert [flag["status"] for flag in office.api(f"flags/?subject={NUMBER}")] == ["accepted"] * 3
    assert inbox.recipients.count(EMAIL) == 1
    assert visitor.faults == []


def test_a_bulk_acceptance_shows_its_progress_and_finishes_without_a_reload(visitor, office):
    numbers, references = ["PHA901", "PHA902", "PHA903"], []
    for number in numbers:
        # Male 8, and a first complaint 15 about treatment 3, is a letter at any age.
        office.add_doctor(number, profession="pharmacist", specialty="", address="2 Low Road")
        references += complain(office, number)
    visitor.start_as("kim")
    for number in numbers:
        office.settled_scores(number)
    visitor.open("/queues/letter/?profession=pharmacist")
    visitor.click("link", "Accept in bulk")
    visitor.field("Reason").fill("A first complaint, and nothing unusual.")
    visitor.field("Approve the standard letter").check()
    visitor.check()
    with office.workers_held():
        visitor.click("button", "Accept them")
        visitor.reads("0 of 3 dealt with")
        visitor.check()
        visitor.page.evaluate("window.neverReloaded = true")
    visitor.reads("3 of 3 dealt with: 3 accepted, and 3 letters approved")
    visitor.sees("heading", "Finished")
    assert visitor.page.evaluate("window.neverReloaded")
    visitor.check()

    _, bundle = visitor.download(visitor.find("link", "Download the letters"))
    with ZipFile(io.BytesIO(bundle)) as files:
        letters = [words_of(files.read(name)) for name in files.namelist()]
    named = sorted([each for each in references if each in letter] for letter in letters)
    assert named == [[each] for each in sorted(references)]
    visitor.click("button", "Record as posted")
    expect(visitor.page.get_by_text("Recorded as posted: 3.")).to_be_visible()
    for number in numbers:
        assert [row["result"] for row in office.api(f"interventions/?subject={number}")] == ["sent"]
    assert visitor.faults == []


def test_a_patient_goes_from_discharge_to_a_confirmed_follow_up(visitor, office):
    hand_over(visitor, "cora", "/wards/")
    visitor.click("link", "Enter an episode")
    for label, text in {
        "Episode number": "E900",
        "Patient number": "P900",
        "Age": "50",
        "Admitted": str(days_ago(5)),
        "Ward": "4 North",
        "Diagnoses": "I50.0",
        "Leucocytes at admission": "8",
    }.items():
        visitor.field(label).fill(text)
    visitor.click("button", "Save episode")
    visitor.sees("heading", "E900")
    visitor.open("/wards/")
    visitor.click("link", "Discharge E900")
    assert office.api("flags/?subject=E900") == []
    visitor.field("Destination").select_option("home")
    visitor.field("Leucocytes at discharge").fill("22")
    visitor.click("button", "Record discharge")
    visitor.sees("link", "Open flag on E900")
    visitor.check()
    visitor.click("link", "Open flag on E900")
    accept(visitor)
    follow_the_decision(visitor, "to be arranged")
    visitor.check()
    plan = {"With": "General practitioner", "Owner": "cora", "Contact due by": str(days_ago(-7))}
    take_step(visitor, "Arrange the follow-up", "Awaiting contact", plan)
    take_step(visitor, "Confirm contact", "Contact confirmed", {})
    assert [row["result"] for row in office.api("interventions/?subject=E900")] == ["contacted"]
    assert visitor.faults == []

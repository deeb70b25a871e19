"""The staff's work in Chromium, with real workers and a real mail server."""

import re

from playwright.sync_api import expect

from tests.correspondence.support import pdf_pages
from tests.end_to_end.installation import wait_for
from tests.helpers import days_ago

STORY = "He did not listen."
COMPLAINANT = "Zoë Costa"
SCAN = b"<html><script>document.title = 'ran'</script>\x00\xff"


def lodge(office, reference, number, days, **values):
    body = {
        "reference": reference,
        "received": str(days_ago(days)),
        "respondents": [{"registration_number": number, "issues": ["treatment"]}],
        "concerns": [],
        "assignee": "olive",
    }
    office.api("complaints/", body | values)


def open_my_cases(visitor):
    visitor.start_as("olive")
    visitor.sees("heading", "My cases")
    listed = visitor.main.get_by_role("rowheader").get_by_role("link")
    expect(listed).to_have_text(["GRAVE", "OLDER", "EARLIER"])


def fill_in_by_keyboard(visitor):
    visitor.press("Enter", visitor.find("link", "Lodge a complaint"))
    visitor.sees("heading", "Lodge a complaint")
    expect(visitor.field("Find a practitioner")).to_be_focused()
    visitor.type_in("Find a practitioner", "Jose Nunze")
    visitor.sees("button", re.compile("José Núñez.*MED002.*1955"))  # his namesake
    visitor.press("Enter", visitor.find("button", re.compile("José Núñez.*MED001.*1999")))
    expect(visitor.field("Primary issue")).to_be_focused()
    for label, text in {
        "Primary issue": "Treat",
        "How it came": "Phone",
        "What happened": STORY,
        "The complainant is": "The patient's",
        "Complainant's name": COMPLAINANT,
        "Complainant's email": "zoe@example.org",
        "Patient's name": "Maria Costa",
    }.items():
        visitor.type_in(label, text)
    visitor.press("Space", visitor.field("None of these"))
    visitor.reads("Is it one of these already?")
    visitor.sees("link", "EARLIER")
    expect(visitor.main).not_to_contain_text("PRONE")
    visitor.check()


def lodge_and_see_the_score(visitor, office):
    scored = visitor.panel("Practitioners")
    flag = scored.get_by_role("link", name="CME")
    with office.workers_held():
        visitor.press("Enter", visitor.find("button", "Lodge the complaint"))
        expect(scored).to_contain_text("A change is being scored")
        expect(scored).to_contain_text(re.compile(r"\b4\s*PRONE"))
        expect(flag).to_be_hidden()
        visitor.page.evaluate("window.neverReloaded = true")
    # A second complaint 1, a gap under six months 2, male 2, general practice 2.
    expect(scored).to_contain_text(re.compile(r"\b7\s*PRONE"))
    expect(scored).to_contain_text(
        re.compile(r"Last change: Complaint number \(\+1\spoint\), .*\+2")
    )
    expect(flag).to_be_visible()
    expect(scored).not_to_contain_text("A change is being scored")
    expect(visitor.panel("Timeline")).to_contain_text("José Núñez: PRONE 7")
    assert visitor.page.evaluate("window.neverReloaded")
    visitor.reads(STORY)
    return re.search(r"Case (\S+)", visitor.find("heading").inner_text())[1]


def acknowledge_by_email(visitor, mailbox, reference):
    clock = visitor.panel("Clocks").get_by_role("definition").first
    expect(clock).to_contain_text(re.compile(r"working days? left"))
    visitor.click("link", "Acknowledgement")
    visitor.click("button", "Issue and email")
    visitor.reads("The mail server accepted it for zoe@example.org")
    (message,) = mailbox.messages
    assert mailbox.recipients == ["zoe@example.org"]
    assert message["From"].addresses[0].addr_spec == "office@example.org"
    assert reference in message["Subject"]
    assert COMPLAINANT in message.get_body(["plain"]).get_content()
    (attached,) = message.iter_attachments()
    assert attached.get_content_type() == "application/pdf"
    (printed,) = pdf_pages(attached.get_content())
    assert [each for each in [COMPLAINANT, reference, "Commission"] if each not in printed] == []
    assert visitor.download(visitor.find("link", "Download the PDF"))[1] == attached.get_content()
    visitor.click("link", reference)
    expect(clock).to_contain_text(re.compile(r"Done \d"))


def notify_by_post(visitor):
    visitor.click("link", "Notice to the practitioner")
    visitor.click("button", "Issue as PDF")
    name, content = visitor.download(visitor.find("link", "Download the PDF"))
    printed = " ".join(pdf_pages(content))
    assert name.endswith(".pdf")
    assert [each for each in ["José Núñez", STORY] if each not in printed] == []
    visitor.click("button", "Record as posted")
    expect(visitor.panel("Write a letter")).to_contain_text(re.compile(r"Told on \d"))


def record_a_reply_and_a_note(visitor):
    timeline = visitor.panel("Timeline")
    visitor.click("link", "Record a reply")
    visitor.field("From").select_option("MED001")
    visitor.field("What they said").fill("I was called away.")
    visitor.click("button", "Record a reply")
    expect(timeline).to_contain_text(re.compile("José Núñez.*I was called away", re.S))

    visitor.field("Note").fill("The roster bears him out.")
    file = {"name": "röster.html", "mimeType": "text/html", "buffer": SCAN}
    visitor.field("Attach a file").set_input_files(file)
    visitor.click("button", "Add to the timeline")
    visitor.reads("It is in the timeline.")
    expect(timeline).to_contain_text("The roster bears him out.")
    assert visitor.download(visitor.find("link", "röster.html")) == ("röster.html", SCAN)


def close_and_reopen(visitor, office, reference):
    visitor.click("link", "Close the case")
    visitor.field("Outcome for José").select_option(label="Not substantiated")
    visitor.click("button", "Close the case")
    visitor.reads("The case is closed.")
    expect(visitor.panel("Practitioners")).to_contain_text("Not substantiated")
    assert office.api(f"complaints/{reference}/")["closed"] == str(days_ago(0))
    visitor.check()

    visitor.click("link", "Reopen")
    visitor.field("Reason").fill("A second witness came forward.")
    visitor.click("button", "Reopen the case")
    expect(visitor.panel("Timeline")).to_contain_text("A second witness came forward.")
    visitor.menu("Cases").click()
    expect(visitor.find("row", reference)).to_contain_text("Being assessed")


def test_an_officer_does_a_whole_day(visitor, office, mailbox):
    office.add_doctor("MED001", name="José Núñez", birth_date="1999")
    office.add_doctor("MED002", name="José Núñez", birth_date="1955")
    lodge(office, "OLDER", None, 30)
    lodge(office, "GRAVE", None, 1, concerns=["serious_harm"])
    lodge(office, "EARLIER", "MED001", 10, patient_name="Maria Costa")
    office.settled_scores("MED001")

    open_my_cases(visitor)
    fill_in_by_keyboard(visitor)
    reference = lodge_and_see_the_score(visitor, office)
    acknowledge_by_email(visitor, mailbox, reference)
    notify_by_post(visitor)
    record_a_reply_and_a_note(visitor)
    close_and_reopen(visitor, office, reference)

    case = office.api(f"complaints/{reference}/")
    typed = ["channel", "complainant_kind", "patient_name", "concerns", "acknowledged"]
    today = str(days_ago(0))
    assert [case[name] for name in typed] == ["phone", "representative", "Maria Costa", [], today]
    (named,) = case["respondents"]
    assert (named["issues"], named["notified"]) == (["treatment"], today)
    assert len(mailbox.messages) == 1
    assert visitor.page.evaluate("localStorage.length") == 0
    assert visitor.faults == []


def test_a_draft_outlives_the_sign_in(visitor, office):
    visitor.start_as("olive")
    visitor.menu("Lodge a complaint").click()
    visitor.type_in("What happened", "Before lunch.")
    visitor.reads("Draft saved")
    (session,) = (c["value"] for c in visitor.page.context.cookies() if "session" in c["name"])
    with office.database() as database:
        expire = "UPDATE django_session SET expire_date = '2000-01-01' WHERE session_key = ?"
        assert database.execute(expire, [session]).rowcount == 1
    visitor.type_in("What happened", " After lunch.")
    visitor.reads("Your sign-in has expired")
    visitor.page.keyboard.type(" Typed last.")
    visitor.page.keyboard.press("Tab")  # the look for duplicates needs a sign-in
    visitor.sign_in("olive")

    expect(visitor.field("What happened")).to_have_value("Before lunch. After lunch. Typed last.")
    visitor.menu("Cases").click()
    expect(visitor.main.get_by_role("link", name="Draft saved")).to_have_count(1)
    assert visitor.faults == []


def test_a_flag_is_decided_and_the_decision_audited(visitor, office):
    office.add_doctor("MED003", name="Ann Lee")
    lodge(office, "FIRST", "MED003", 0, assignee=None)
    wait_for(lambda: office.api("flags/?subject=MED003"), "the flag")
    visitor.start_as("eve")
    visitor.open("/queues/letter/")
    visitor.click("link", "Ann Lee")
    visitor.field("Accept").check()
    visitor.field("Reason").fill("A first letter is fair.")
    visitor.click("button", "Record")
    visitor.reads("accepted")
    expect(visitor.find("link", "Ann Lee")).to_be_hidden()
    visitor.menu("Audit trail").click()
    expect(visitor.find("row", "Flag decided")).to_contain_text(re.compile("eve.*is fair", re.S))
    assert visitor.faults == []

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from correspondence import pdf
from correspondence.report import Column, Facts, Heading, Quote, Report, Table
from interventions.documents import pack
from tests.challenges import course
from tests.challenges.support import DISPUTES, PRIVATE, dispute, exclude, restrict, text_of, told
from tests.correspondence.support import pdf_pages
from tests.helpers import complaint


@pytest.fixture
def proposer(user):
    return user("supervisor", name="proposer")


def test_the_pack_gives_what_was_decided_on_and_nothing_private(doctor, proposer, api):
    approver = api("supervisor", name="approver")
    told(doctor, reference="C1", days=90)
    course.end(course.decide(proposer, doctor), result="sent")
    told(doctor, reference="C2", days=60)
    referral = course.decide(proposer, doctor, "referral", "Two in a month.")
    course.step(referral, proposer, "wellbeing", "He is being treated for depression.", "gp.pdf")
    course.step(referral, proposer, "note", "An internal thought.", "memo.pdf")
    course.letter(referral, proposer, sent=True, body="We propose to refer you.")
    course.step(referral, proposer, "reply", "I deny it. " * 900 + "The end.", "reply.pdf")
    told(doctor, reference="C3")
    referral = course.decide(proposer, doctor, "referral", "A third.")
    course.letter(referral, proposer, sent=False, body="An unsent letter.")
    course.correct(referral, "C1 was re-dated.")
    answer = {"upheld": False, "answer": "The records agree."}
    approver.post(f"{DISPUTES}{dispute(approver).data['id']}/answer/", answer)
    course.approve(referral, approver.user, "The reply does not meet the concern.")
    complaint(doctor, reference="LATER")

    text = text_of(pack.render(approver.user, referral, final=True))
    said = [
        *["Proposed by proposer", "Approved by approver", "Two in a month."],
        *["A third.", "does not meet the concern", "Total 7", "Total 8", "41.8%", "C3 †"],
        *["not been asked about 1 complaint:", "Wellbeing check Done on", "The end.", "reply.pdf"],
        *["We propose to refer you.", "Letter sent", "not about me", "The records agree."],
        "C1 was re-dated.",
    ]
    unsaid = [
        *PRIVATE.values(),
        *["depression", "gp.pdf", "internal thought", "memo.pdf", "unsent letter", "LATER"],
        *["Total 10", "C1 †", "C2 †", "DRAFT"],
    ]
    assert [each for each in said if each not in text] == []
    assert [each for each in unsaid if each in text] == []
    assert text.count("deny") == 900


def test_a_draft_is_marked_on_every_page_and_leaves_out_what_is_hidden(doctor, proposer, api):
    insider = api("supervisor")
    secret = told(doctor, reference="SECRET")
    course.end(course.decide(insider.user, doctor, "review"), result="no_concern")
    dispute(insider, text="SECRET is not about me.")
    exclude(secret, doctor)
    restrict(secret, insider.user)
    told(doctor, reference="C1")
    referral = course.decide(proposer, doctor, "referral")

    pages = pdf_pages(pack.render(proposer, referral, final=False))
    assert all(pack.DRAFT in page and f"of {len(pages)}" in page for page in pages)
    assert "No notice of this referral has been sent" in " ".join(pages)
    theirs = text_of(pack.render(insider.user, referral, final=False))
    for phrase in ["SECRET", "Closed after review"]:
        assert (phrase in " ".join(pages), phrase in theirs) == (False, True)


def test_markup_stays_text_and_a_missing_character_is_spelt_out(doctor, proposer):
    told(doctor, reference="C1")
    referral = course.decide(proposer, doctor, "referral", "<b>Dr 王</b> & <img src='x'> א")
    text = text_of(pack.render(proposer, referral, final=False))
    assert "<b>Dr [U+738B]</b> & <img src='x'> [U+05D0]" in text
    assert "given as its Unicode number" in text


@settings(max_examples=10)
@given(text=st.text(max_size=200))
@example(text="王" * 500)
@example(text="a\n" * 250)
def test_no_text_stops_a_report(agency, text):
    table = Table([Column("Step", 1), Column("By", 1)], [[text, text]])
    blocks = [Heading(text), Facts([("Name", text)]), table, Quote(text, text * 5), Heading("End")]
    assert "End" in text_of(pdf.render_report(Report("Title", text, blocks, footer=text)))

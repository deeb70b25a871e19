"""Staff do things in any order, and the product must agree with `model.py` after each."""

import sys
from collections import Counter
from contextlib import ExitStack
from datetime import date, timedelta
from itertools import count

import pytest
from django.utils import timezone
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from complaints.services.records import change_complaint, lodge_complaint
from core.errors import Refused
from core.permissions import OPERATOR
from interventions import tasks
from interventions.challenges.disputes import answer_dispute, record_dispute
from interventions.models import Flag, Intervention, Missive
from interventions.services.courses import take_step
from interventions.services.decisions import decide_flag
from interventions.services.letters import approve_letter
from interventions.services.sending import courier
from operations.verification import verify
from scoring import tasks as scoring_tasks
from tests.helpers import days_ago, practitioner, then_undone
from tests.interventions import model
from tests.interventions.model import CME, LETTER, REFERRAL, REVIEW, TIERS
from tests.scoring.support import change_part, on

FIRST_DAY = date(2027, 8, 31)  # six months on is a leap day
DOCTORS = [("male", "general_practice"), ("male", "radiology"), ("male", "plastic_surgery")]
DAYS = st.sampled_from([1, 30, 90, 182, 183, 365, 366, 730, 731])
HEAD_STARTS = {LETTER: [1, 0], CME: [1, 0, 2], REFERRAL: [5, 4, 2, 0]}  # in steps
WRITING = {"drafting", "studying"}
NEXT_STEP = {
    "proposed": ("wellbeing", "drafting"),
    "awaiting_reply": ("reply", "replied"),
    "replied": ("approve", "approved"),
    "approved": ("refer", "referred"),
}
STOPPED_BY_A_HOLD = {"replied", "approved"}
# A run that misses one of these proves too little.
WORTH_REACHING = {
    *("accepted", "raised", "lowered", "dismissed", "decision refused"),
    *("emailed", "posted", "referred", "stopped in the queue"),
    *("corrected", "disputed", "not yet rescored", "untold", "out of date"),
}


def choosing(candidates):
    """A rule that is given one of the candidates, and runs only when there is one."""

    def decorate(method):
        def step(self, data):
            method(self, data.draw(st.sampled_from(candidates(self))), data.draw)

        step.__name__ = method.__name__
        return precondition(candidates)(rule(data=st.data())(step))

    return decorate


class Office(RuleBasedStateMachine):
    def __init__(self, proposer, second, mailbox, reached):
        super().__init__()
        self.sam, self.kim, self.mailbox, self.reached = proposer, second, mailbox, reached
        self.doctors, self.courses, self.approved, self.emailed, self.posted = [], [], [], [], []
        self.words = (f"Reason {number}." for number in count())
        self.stack, self.outage, self.tried = ExitStack(), None, set()
        self.clock = self.stack.enter_context(on(FIRST_DAY))
        self.stack.enter_context(then_undone())
        mailbox.messages.clear()

    @property
    def today(self):
        return timezone.localdate()

    def cases(self):
        return [(doctor, case) for doctor in self.doctors for case in doctor.cases]

    def flagged(self):
        return [doctor for doctor in self.doctors if doctor.queue]

    def in_hand(self):
        """The courses whose letter a person could send or withdraw."""
        return [each for each in self.courses if each.letter and not each.letter.queued]

    def able_to_move(self):
        return [each for each in self.courses if self.can_move(each) and not self.bar(each)]

    def can_move(self, course):
        return course.stage in {*WRITING, *NEXT_STEP} and not (
            course.letter and course.letter.queued
        )

    def bar(self, course):
        if course.stage in WRITING:
            return course.bar_to_letter(self.today)
        if course.stage not in STOPPED_BY_A_HOLD:
            return None
        return course.hold(self.today) or ("unasked" if course.unasked else None)

    # The records

    @initialize(data=st.data())
    def register(self, data):
        """Work is already under way, so that a short run has something to disturb."""
        tiers = data.draw(st.permutations([LETTER, CME, REFERRAL]))
        for (sex, specialty), tier in zip(DOCTORS, tiers, strict=True):
            record = practitioner(sex=sex, specialty=specialty, email=f"{specialty}@example.org")
            doctor = model.Doctor(record, model.FOR_TRAITS[sex] + model.FOR_TRAITS[specialty])
            self.doctors.append(doctor)
            for days in data.draw(st.lists(DAYS, min_size=2, max_size=3)):
                self.add_case(doctor, days_ago(days), told=True)
            if doctor.queue:
                self.decide_on(doctor, tier)
                for _ in range(data.draw(st.sampled_from(HEAD_STARTS[tier]))):
                    self.move(self.courses[-1], by_email=False)
            if not data.draw(st.booleans()):
                self.add_case(doctor, self.today, told=data.draw(st.booleans()))

    def add_case(self, doctor, received, told):
        part = {"practitioner": doctor.record, "issues": ["treatment"]}
        part["notified"] = self.today if told else None
        record = lodge_complaint(actor=OPERATOR, received=received, respondents=[part])
        doctor.cases.append(model.Case(record, received, told))
        self.rescore()

    def rescore(self):
        if self.outage:
            return
        for each in [*self.doctors, *self.courses]:
            each.rescore(self.today)
        self.lapse_approvals()

    def lapse_approvals(self):
        for course in self.courses:
            if course.corrected:
                course.lapse_approval()

    def maybe_lose_messages(self, draw):
        if not self.outage and draw(st.sampled_from([False, False, True])):
            self.lose_messages()

    @choosing(lambda self: self.doctors)
    def lodge(self, doctor, draw):
        self.maybe_lose_messages(draw)
        self.add_case(doctor, days_ago(draw(st.just(0) | DAYS)), draw(st.booleans()))

    @choosing(cases)
    def back_date(self, pair, draw):
        _, case = pair
        self.maybe_lose_messages(draw)
        case.received -= timedelta(days=draw(DAYS))
        change_complaint(actor=OPERATOR, complaint_id=case.record.pk, received=case.received)
        self.rescore()

    @choosing(cases)
    def exclude_or_restore(self, pair, draw):
        doctor, case = pair
        self.maybe_lose_messages(draw)
        case.counts = not case.counts
        change_part(case.record, doctor.record, excluded="" if case.counts else "misattributed")
        self.rescore()

    @choosing(cases)
    def correct_the_issue(self, pair, draw):
        self.change_issue(*pair)

    def change_issue(self, doctor, case):
        case.issue = "honesty" if case.issue == "treatment" else "treatment"
        change_part(case.record, doctor.record, issues=[case.issue])
        self.rescore()

    @choosing(lambda self: [pair for pair in self.cases() if not pair[1].told])
    def tell(self, pair, draw):
        self.tell_of(*pair)

    def tell_of(self, doctor, case):
        case.told = True
        change_part(case.record, doctor.record, notified=self.today)

    # Time, and the worker

    @rule(days=DAYS)
    def let_time_pass(self, days):
        self.clock.shift(timedelta(days=days))
        if not self.outage:
            self.sweep()

    @rule(letters_first=st.booleans())
    def lose_messages_or_sweep(self, letters_first):
        if self.outage:
            self.sweep(letters_first)
        else:
            self.lose_messages()

    def lose_messages(self):
        self.outage = self.stack.enter_context(pytest.MonkeyPatch.context())
        for task in [scoring_tasks.rescore, tasks.send_letter]:
            self.outage.setattr(task, "apply_async", lambda *args, **kwargs: None)

    def sweep(self, letters_first=False):
        if self.outage:
            self.outage.undo()
            self.outage = None
        if letters_first:
            self.sweep_letters()
        scoring_tasks.sweep(however_new=True)
        self.rescore()
        self.sweep_letters()

    def sweep_letters(self):
        tasks.sweep()
        for course in [each for each in self.courses if each.letter and each.letter.queued]:
            course.letter.queued = False
            if self.bar(course):
                self.reached["stopped in the queue"] += 1
            else:
                self.gone(course, self.emailed)

    # Deciding

    @choosing(flagged)
    def accept(self, doctor, draw):
        self.decide_on(doctor, doctor.queue)

    @choosing(flagged)
    def raise_or_lower(self, doctor, draw):
        others = [tier for tier in [REFERRAL, CME, LETTER, REVIEW] if tier != doctor.queue]
        self.decide_on(doctor, draw(st.sampled_from(others)))

    def decide_on(self, doctor, tier):
        moved = "raised" if tier > doctor.queue else "lowered"
        self.decide(doctor, "accepted" if tier == doctor.queue else moved, tier)

    @choosing(flagged)
    def defer_or_dismiss(self, doctor, draw):
        self.decide(doctor, draw(st.sampled_from(["deferred", "dismissed"])))

    def ask_for(self, doctor, outcome, tier):
        flag = Flag.objects.get(practitioner=doctor.record, status="open")
        return decide_flag(
            actor=self.sam,
            flag_id=flag.pk,
            revision=flag.revision,
            outcome=outcome,
            reason=next(self.words),
            tier=TIERS[tier],
            until=days_ago(-30) if outcome == "deferred" else None,
        )

    def may_start(self, doctor):
        return doctor.scored.cases and doctor.scored == doctor.standing(self.today)

    def decide(self, doctor, outcome, tier=model.NONE):
        if tier and not self.may_start(doctor):
            return  # `whatever_is_barred_is_refused` has tried
        decision = self.ask_for(doctor, outcome, tier)
        self.reached[outcome] += 1
        if outcome != "deferred":
            doctor.queue, doctor.decided = model.NONE, doctor.scored
        if tier:
            live = [each for each in self.courses if (each.doctor, each.tier) == (doctor, tier)]
            if not live:
                live = [
                    model.Course.start(decision.interventions.get().pk, doctor, tier, self.today)
                ]
                self.courses += live
            live[0].join(doctor.scored)

    # Carrying out

    def about(self, course):
        revision = Intervention.objects.get(pk=course.id).revision
        return {"intervention_id": course.id, "revision": revision}

    def step(self, course, action, **values):
        words = {} if action == "terms" else {"text": next(self.words)}
        take_step(actor=self.kim, action=action, **self.about(course), **words, **values)

    def ask_to_move(self, course, by_email):
        if course.stage in NEXT_STEP:
            action = NEXT_STEP[course.stage][0]
            values = {} if action == "approve" else {"on": self.today}
            values |= {"regulator": "The Board"} if action == "refer" else {}
            return self.step(course, action, **values)
        if not course.letter:
            return approve_letter(actor=self.sam, **self.about(course))
        if by_email:
            return courier.email(actor=self.sam, letter_id=course.letter.id)
        return courier.record_posting(actor=self.sam, letter_id=course.letter.id, on=self.today)

    def move(self, course, by_email):
        letter = self.ask_to_move(course, by_email)
        if course.stage in NEXT_STEP:
            course.stage = NEXT_STEP[course.stage][1]
            self.reached[course.stage] += 1
        elif not course.letter:
            course.letter = model.Letter(letter.pk, course.facts)
            self.approved.append(letter.pk)
        elif by_email and self.outage:
            course.letter.queued = True
        else:
            self.gone(course, self.emailed if by_email else self.posted)

    def gone(self, course, way):
        body = Missive.objects.get(pk=course.letter.id).body
        named = {case for _, case in self.cases() if case.record.reference in body}
        assert all(case.counts and case.told for case in named)
        assert named == set(course.facts) or course.stage == "studying"  # a reminder lists none
        way.append((course.letter.id, course.doctor.record.email))
        self.reached["emailed" if way is self.emailed else "posted"] += 1
        course.sent()
        if course.stage == "completed":
            self.courses.remove(course)

    @choosing(able_to_move)
    def approve_or_post(self, course, draw):
        self.move(course, by_email=False)

    @choosing(able_to_move)
    def approve_or_email(self, course, draw):
        self.maybe_lose_messages(draw)
        self.move(course, by_email=True)

    @choosing(in_hand)
    def withdraw(self, course, draw):
        self.withdraw_from(course)

    def withdraw_from(self, course):
        courier.withdraw(actor=self.sam, letter_id=course.letter.id, reason=next(self.words))
        course.letter = None

    @choosing(lambda self: [each for each in self.courses if each.corrected])
    def review(self, course, draw):
        self.step(course, "review")
        course.corrected = False

    @choosing(lambda self: self.courses)
    def cancel(self, course, draw):
        self.step(course, "cancel")
        self.courses.remove(course)

    @choosing(lambda self: self.doctors if self.courses else [])
    def dispute_or_answer(self, doctor, draw):
        if doctor.dispute:
            self.answer(doctor, upheld=draw(st.booleans()))
            return
        about = {"practitioner_id": doctor.record.pk, "received": self.today}
        doctor.dispute = record_dispute(actor=self.sam, **about, text=next(self.words))[0].pk

    def answer(self, doctor, upheld):
        answer_dispute(actor=self.kim, dispute_id=doctor.dispute, upheld=upheld, answer="Checked.")
        doctor.dispute = None
        for course in self.courses:
            if course.doctor is doctor:
                course.corrected |= upheld
                course.lapse_approval()

    @precondition(lambda self: self.emailed)
    @rule(by_email=st.booleans())
    def try_to_send_again(self, by_email):
        pk, _ = self.emailed[-1]
        tasks.send_letter(pk)
        send, values = courier.email, {"even_if_twice": True}
        if not by_email:
            send, values = courier.record_posting, {"on": self.today}
        with pytest.raises(Refused, match="already"):
            send(actor=self.sam, letter_id=pk, **values)

    # What always holds

    @invariant()
    def each_doctor_has_the_one_flag_that_the_rule_gives(self):
        fields = ["practitioner", "tier", "score", "score_tier", "complaint_ids"]
        assert sorted(Flag.objects.filter(status="open").values_list(*fields)) == [
            (each.record.pk, TIERS[each.queue], score, TIERS[tier], ids)
            for each in self.flagged()
            for score, tier, cases in [each.scored]
            for ids in [sorted(case.record.pk for case in cases)]
        ]

    @invariant()
    def each_live_intervention_was_decided_on_and_is_the_only_one_of_its_kind(self):
        fields = ["pk", "practitioner", "tier", "state"]
        assert sorted(Intervention.objects.filter(ended_at=None).values_list(*fields)) == [
            (each.id, each.doctor.record.pk, TIERS[each.tier], state)
            for each in self.courses
            for state in ["sending" if each.letter and each.stage == "drafting" else each.stage]
        ]

    @invariant()
    def only_what_a_person_approved_and_sent_has_gone_and_only_once(self):
        letters = list(Missive.objects.order_by("pk").values_list("pk", "delivery"))
        assert [pk for pk, _ in letters] == self.approved
        assert [pk for pk, how in letters if how == "posted"] == sorted(dict(self.posted))
        received = [(attached_letter(each), each["To"]) for each in self.mailbox.messages]
        assert sorted(received) == sorted(self.emailed)

    @invariant()
    def whatever_is_barred_is_refused(self):
        for doctor in self.flagged():
            if not self.may_start(doctor) and self.is_new(doctor, doctor.standing(self.today)):
                with pytest.raises(Refused, match=r"being rescored|No complaint counts"):
                    self.ask_for(doctor, "accepted", doctor.queue)
                self.reached["decision refused"] += 1
        for course in filter(self.can_move, self.courses):
            reason, letter = self.bar(course), course.letter
            if reason and self.is_new(course, course.stage, letter, reason):
                for by_email in {False, bool(letter)}:
                    with pytest.raises(Refused):
                        self.ask_to_move(course, by_email)
                self.reached[reason] += 1

    def is_new(self, *situation):
        new = situation not in self.tried
        self.tried.add(situation)
        return new

    def teardown(self):
        with self.stack:
            if not sys.exc_info()[0]:
                self.finish_everything()

    def finish_everything(self):
        """No hold is for ever: with the ordinary remedies, all that has grounds goes ahead."""
        self.sweep()
        for doctor in self.flagged():
            self.decide_on(doctor, doctor.queue)
        self.whatever_is_barred_is_refused()
        for doctor, case in self.cases():
            if not case.told:
                self.tell_of(doctor, case)
        for doctor in self.doctors:
            if doctor.dispute:
                self.answer(doctor, upheld=True)
        for course in [each for each in self.courses if each.stage in WRITING and each.facts][:1]:
            self.correct_under_a_queued_email(course)
        for course in list(self.courses):
            self.finish(course)
        self.only_what_a_person_approved_and_sent_has_gone_and_only_once()
        self.each_doctor_has_the_one_flag_that_the_rule_gives()
        findings = verify()
        assert (findings.problems, findings.waiting) == ([], 0)

    def correct_under_a_queued_email(self, course):
        """Chance seldom lines this up."""
        self.remedy(course)
        self.lose_messages()
        while not (course.letter and course.letter.queued):
            self.move(course, by_email=True)
        self.change_issue(course.doctor, next(c for c in course.doctor.cases if c in course.facts))
        self.sweep(letters_first=True)
        self.only_what_a_person_approved_and_sent_has_gone_and_only_once()

    def remedy(self, course):
        if course.corrected:
            self.step(course, "review")
            course.corrected = False
        self.whatever_is_barred_is_refused()
        if course.letter and self.bar(course):
            self.withdraw_from(course)
        if course.unasked:
            self.step(course, "notify_again")
            course.stage = "drafting"
        if self.bar(course) == "too late":
            course.due = days_ago(-30)
            self.step(course, "terms", topic="Consent", due=course.due)

    def finish(self, course):
        if not course.facts or course.tier == REVIEW:
            self.step(course, "finding" if course.facts else "cancel")
            self.courses.remove(course)
            return
        self.remedy(course)
        while course.stage in {"drafting", *NEXT_STEP}:
            self.move(course, by_email=bool(len(self.approved) % 2))


def attached_letter(message):
    (file,) = message.iter_attachments()
    return int(file.get_filename().removesuffix(".pdf").rpartition("-")[2])


def test_no_order_of_events_breaks_the_flag_rule_or_lets_out_what_should_not_go(user, mailbox):
    staff, reached = [user("supervisor"), user("supervisor")], Counter()
    run_state_machine_as_test(
        lambda: Office(*staff, mailbox, reached),
        settings=settings(max_examples=4, stateful_step_count=40, phases=[Phase.generate]),
    )
    assert WORTH_REACHING - set(reached) == set()

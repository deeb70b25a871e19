"""What complaints are about, and what each issue says about the next one."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from complaints.vocabulary import UNKNOWN_ISSUE
from operations.simulator.columns import Column, appended, chance, evenly, pick, pick_by_group
from operations.simulator.workforce import PHARMACIST


class Issue(NamedTuple):
    share: float
    pharmacist_share: float
    hazard_ratio: float  # for the year after a complaint with this primary issue


ISSUE_PROFILES = {
    "physical_health": Issue(1.5, 0.2, 1.6),
    "mental_health": Issue(3.0, 0.6, 3.3),
    "substance_use": Issue(3.0, 0.6, 4.2),
    "prescribing_dispensing": Issue(3.0, 39.0, 1.6),
    "procedures": Issue(4.0, 15.5, 1.6),
    "treatment": Issue(44.0, 21.9, 1.6),
    "records_reports": Issue(6.0, 2.0, 1.6),
    "medication_supply": Issue(3.0, 2.5, 2.2),
    "honesty": Issue(3.0, 2.0, 3.6),
    "fees_servicing": Issue(4.0, 3.5, 1.6),
    "interpersonal": Issue(9.3, 7.0, 1.6),
    "sexual_boundaries": Issue(3.5, 0.4, 2.4),
    "compliance_conditions": Issue(2.0, 1.0, 1.9),
    "other_conduct": Issue(9.5, 3.0, 1.6),
    UNKNOWN_ISSUE: Issue(1.2, 0.8, 1.0),
}
# Two independent chances that a complaint raises another issue as well.
FURTHER_ISSUE_SHARES = (0.18, 0.04)

SUMMARIES = {
    "physical_health": (
        "A colleague reports a tremor that may affect clinical work.",
        "An employer is concerned that failing eyesight has led to errors.",
    ),
    "mental_health": (
        "An employer reports that the practitioner seemed distressed and unable to finish a shift.",
        "A treating clinician is concerned that an untreated illness affects judgement.",
    ),
    "substance_use": (
        "A colleague says that the practitioner smelled of alcohol at work.",
        "An employer reports a positive workplace drug test.",
    ),
    "prescribing_dispensing": (
        "A patient says that they were given twice the intended dose.",
        "A medicine was allegedly supplied despite a recorded allergy.",
        "A carer reports that a known drug interaction was overlooked.",
    ),
    "procedures": (
        "A patient says that a procedure went ahead without the usual checks.",
        "A colleague reports that infection control steps were skipped.",
    ),
    "treatment": (
        "A patient says that worsening symptoms were dismissed at two visits.",
        "A family says that the risks of treatment were never explained.",
        "A patient reports that an abnormal finding was not followed up.",
        "A carer says that a referral came too late.",
        "A patient says that treatment left them in avoidable pain.",
        "A patient says that they were sent home with no advice on aftercare.",
    ),
    "records_reports": (
        "A patient says that their notes describe a visit inaccurately.",
        "An insurer has waited four months for a requested report.",
    ),
    "medication_supply": (
        "An audit found controlled medicines that cannot be accounted for.",
        "Sedatives were allegedly supplied to a friend without clinical need.",
    ),
    "honesty": (
        "An employer says that a qualification was misstated in a job application.",
        "A certificate was allegedly backdated.",
    ),
    "fees_servicing": (
        "A patient says that they were billed for a service that they did not receive.",
        "An insurer questions a long course of repeat appointments.",
    ),
    "interpersonal": (
        "A patient describes the practitioner's manner as rude and belittling.",
        "A junior colleague reports being shouted at in front of patients.",
    ),
    "sexual_boundaries": (
        "A patient reports unwelcome personal messages after an appointment.",
        "A colleague alleges a relationship with a current patient.",
    ),
    "compliance_conditions": (
        "The practitioner allegedly worked without the required supervision.",
        "A report required by a condition of registration is overdue.",
    ),
    "other_conduct": (
        "An advertisement allegedly makes misleading claims about results.",
        "A patient says that their details were discussed in a waiting room.",
    ),
    UNKNOWN_ISSUE: ("A caller raised a concern and has not yet given details.",),
}


def draw_issues(rng: Generator, profession: Column) -> Column:
    size = len(profession)
    usual = {name: issue.share for name, issue in ISSUE_PROFILES.items()}
    pharmacy = {name: issue.pharmacist_share for name, issue in ISSUE_PROFILES.items()}
    return np.where(profession == PHARMACIST, pick(rng, pharmacy, size), pick(rng, usual, size))


def draw_issue_lists(rng: Generator, primary: Column, profession: Column) -> Column:
    """The primary issue, sometimes followed by different ones. `unknown` always stands alone."""
    lists = primary
    drawn = [primary]
    for share in FURTHER_ISSUE_SHARES:
        further = draw_issues(rng, profession)
        known = (primary != UNKNOWN_ISSUE) & (further != UNKNOWN_ISSUE)
        new = np.all([further != earlier for earlier in drawn], axis=0)
        lists = appended(lists, further, known & new & chance(rng, share, len(primary)))
        drawn.append(further)
    return lists


def draw_summaries(rng: Generator, primary: Column) -> Column:
    return pick_by_group(rng, primary, {name: evenly(lines) for name, lines in SUMMARIES.items()})

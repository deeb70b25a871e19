"""The CME topic that Forewarn proposes. A supervisor may change it."""

from collections import Counter
from collections.abc import Iterable, Sequence

_OWN_HEALTH = "looking after your own health"
TOPICS = {
    "physical_health": _OWN_HEALTH,
    "mental_health": _OWN_HEALTH,
    "substance_use": _OWN_HEALTH,
    "prescribing_dispensing": "safe prescribing and dispensing",
    "procedures": "procedural safety and consent",
    "treatment": "clinical care and communication with patients",
    "records_reports": "clinical records and reports",
    "medication_supply": "the lawful handling of medicines",
    "honesty": "professional ethics",
    "fees_servicing": "fair billing and financial consent",
    "interpersonal": "respectful behaviour",
    "sexual_boundaries": "professional boundaries",
    "compliance_conditions": "your obligations to your regulator",
    "other_conduct": "professional conduct",
}
GENERAL = "Preventing and responding to complaints"


def propose(complaints_issues: Iterable[Sequence[str]]) -> str:
    """The commonest topic, and the next if it recurs. A primary issue breaks a tie."""
    counts: Counter[str] = Counter()
    primary: Counter[str] = Counter()
    for issues in complaints_issues:
        topics = list(dict.fromkeys(TOPICS[issue] for issue in issues if issue in TOPICS))
        counts.update(topics)
        primary.update(topics[:1])
    ranked = sorted(counts, key=lambda topic: (-counts[topic], -primary[topic], topic))
    chosen = ranked[:1] + [topic for topic in ranked[1:2] if counts[topic] > 1]
    return "; ".join(chosen).capitalize() or GENERAL

"""A complaint's categories and their labels. Free of Django, so the engine can read them."""

UNKNOWN_ISSUE = "unknown"

ISSUE_GROUPS = {
    "Health": {
        "physical_health": "Physical health",
        "mental_health": "Mental health",
        "substance_use": "Substance use",
    },
    "Performance": {
        "prescribing_dispensing": "Prescribing or dispensing",
        "procedures": "Procedures",
        "treatment": "Treatment or communication",
    },
    "Conduct": {
        "records_reports": "Records or reports",
        "medication_supply": "Use or supply of medication",
        "honesty": "Honesty",
        "fees_servicing": "Fees or servicing",
        "interpersonal": "Interpersonal behaviour",
        "sexual_boundaries": "Sexual boundaries",
        "compliance_conditions": "Compliance with conditions",
        "other_conduct": "Other conduct",
    },
}

ISSUES = {
    **{issue: label for group in ISSUE_GROUPS.values() for issue, label in group.items()},
    UNKNOWN_ISSUE: "Unknown",
}

EXCLUSIONS = {
    "duplicate": "Duplicate",
    "misattributed": "Misattributed",
    "vexatious": "Vexatious",
}

OUTCOMES = {
    "substantiated": "Substantiated",
    "not_substantiated": "Not substantiated",
    "resolved": "Resolved",
    "withdrawn": "Withdrawn",
    "transferred": "Transferred",
}

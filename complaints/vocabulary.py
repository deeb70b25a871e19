"""A complaint's categories and their labels. Free of Django, so the engine can read them."""

UNKNOWN_ISSUE = "unknown"
GRAVE_ISSUE = "sexual_boundaries"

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

CHANNELS = {
    "web": "Web form",
    "email": "Email",
    "post": "Post",
    "phone": "Phone",
    "in_person": "In person",
    "referred": "From another body",
}

ANONYMOUS = "anonymous"

COMPLAINANT_KINDS = {
    "patient": "The patient",
    "representative": "The patient's representative",
    "other": "A colleague, employer or other person",
    ANONYMOUS: "Anonymous",
}

# The urgency screen. The cards count complaints, and know nothing of how grave one is.
CONCERNS = {
    "ongoing_risk": "Patients may be at risk now",
    "serious_harm": "A death or serious harm",
    "sexual_misconduct": "Sexual misconduct",
    "impairment": "Practising while impaired",
    "crime": "Violence or another crime",
}

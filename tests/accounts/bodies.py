"""A valid body for each request in the table. Braces take a record's id."""

REASON = {"reason": "As discussed."}
ADMISSION = {"episode_id": "E2", "patient_id": "P2", "admitted": "2024-01-02"}
WORDING = {"subject": "Your complaint", "body": "We have it."}

BODIES = {
    "-": {},
    "reason": REASON,
    "invitee": {"username": "noor", "full_name": "Noor", "email": "", "roles": ["officer"]},
    "roles": {"roles": ["auditor"]},
    "new-roles": {"roles": ["auditor"], "seen": "coordinator"},
    "welcome": dict.fromkeys(["password", "again"], "a password of my own"),
    "submission": {"revision": 1, **REASON},
    "facts": {"facts": {"sex": "male"}},
    "figures": {"revision": 1, "figures": {"1-2": {"points": 2}}},
    "card-file": {
        **dict.fromkeys(["slug", "name", "summary", "citation"], "own"),
        "subject": "episode",
        "factors": [
            {
                "name": "Age",
                "levels": [
                    {
                        "label": "Any",
                        "when": {"age": {"at_least": 0}},
                        "points": 1,
                        "provenance": "local",
                    }
                ],
            }
        ],
    },
    "password": {
        "oldpassword": "a long test password",
        "password1": "another long password",
        "password2": "another long password",
    },
    "settings": {
        "working_week": ["mon", "tue"],
        **{f"{clock}_within": 9 for clock in ["acknowledge", "assess", "close"]},
        **{f"{clock}_unit": "days" for clock in ["acknowledge", "assess", "close"]},
        "longest_extension": 5,
    },
    "name": {"name": "Health Commission"},
    "wording": WORDING,
    "email": {"email": "me@example.org"},
    "entry": {"registration_number": "D2", "profession": "dentist"},
    "sex": {"sex": "female"},
    "merge": {"duplicate": "D3", "kept": "D1", **REASON},
    "unmerge": {"duplicate": "D4", **REASON},
    "conflict": {"registration_number": "D1", **REASON},
    "lodging": {
        "lodge": "",
        "reference": "C2",
        "received": "2024-01-02",
        "concerns": "none",
        "form-TOTAL_FORMS": 1,
        "form-INITIAL_FORMS": 0,
        "form-0-primary_issue": "treatment",
    },
    "complaint": {"received": "2024-01-02", "respondents": [{"registration_number": "D1"}]},
    "details": {"received": "2024-01-02", "summary": "Corrected."},
    "summary": {"summary": "Corrected."},
    "screen": {"concerns": "crime"},
    "no_concern": {"concerns": "none"},
    "assignee": {"assignee": "{colleague}"},
    "handover": {"assignee": "colleague"},
    "access": {"restricted": "on"},
    "move": {"status": "assessing"},
    "outcomes": {"outcome_{respondent}": "resolved", "outcome_{unidentified}": "withdrawn"},
    "note": {"text": "Rang again."},
    "reply": {"sender": "complainant", "received": "{today}", "text": "Thank you."},
    "told": {"on": "{today}", "how": "By phone."},
    "pause": {"action": "pause", **REASON},
    "extension": {"clock": "assess", "working_days": 5, **REASON},
    "link": {"reference": "C4"},
    "unlink": {"reference": "C3"},
    "issue": {"primary_issue": "honesty"},
    "identity": {"registration_number": "D3"},
    "ground": {"excluded": "duplicate", **REASON},
    "exclusion": {
        "respondents": [{"registration_number": "D1", "excluded": "duplicate", **REASON}]
    },
    "issuing": {"issue": "pdf", **WORDING},
    "letter": {"complaint": "C1", "template": "notice", "practitioner": "D1"},
    "stated": {"practitioner": "D7"},
    "vouching": {"confirm": "", "complaints": ["C7"]},
    "vouched": {"practitioner": "D7", "complaints": ["C7"]},
    "dispute": {"received": "{today}", "text": "Not mine."},
    "disputed": {"practitioner": "D1", "received": "{today}", "text": "Not mine."},
    "answer": {"upheld": "no", "answer": "The records agree."},
    "plan": {"to": "{today}", "seed": 2},
    "study": {"card": "prone", "version": 1, "to": "{today}", "seed": 2},
    "tried": {"revision": 1, "threshold_1": 4},
    "thresholds": {"revision": 1, "thresholds": [4, 5, 12]},
    "posting": {"on": "{today}"},
    "admission": ADMISSION,
    "stay": {**ADMISSION, "creatinine_unit": "umol/L"},
    "discharge": {"discharged": "{today}", "destination": "home", "creatinine_unit": "umol/L"},
    "judgement": {"judged_complex": "true"},
    "ticked": {"flags": "{waiting}:1", **REASON},
    "batch": {"flags": [{"id": "{waiting}", "revision": 1}], **REASON},
    "draft": {"revision": 1, **WORDING},
    "approving": {"revision": 1, "approve": "pdf", **WORDING},
    "cancelling": {"action": "cancel", "text": "No longer needed."},
    "skipping": {"revision": 1, "skip_invalid": True},
    "meaning": {"ours": "dentist"},
    "reading": {"sheet": "", "encoding": "utf-8", "date_order": "dmy", "columns": {"Tag": "name"}},
    "mapping": {"kind": "episodes", "columns": {"Bed": "ward"}, "values": {"sex": {"1": "male"}}},
    "decision": {"revision": 1, "outcome": "accepted", **REASON},
}


def filled(body, ids):
    if isinstance(body, dict):
        return {name.format(**ids): filled(value, ids) for name, value in body.items()}
    if isinstance(body, list):
        return [filled(each, ids) for each in body]
    return body.format(**ids) if isinstance(body, str) else body

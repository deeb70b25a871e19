"""Other names for columns and categories. Only those with one meaning are here."""

# In a pair, any of the first words goes with any of the second.
HEADINGS: dict[str, list[str | tuple[str, str]]] = {
    "registration_number": [
        ("registration, reg, licence, license, practitioner, registrant", "number, no, num, id"),
    ],
    "name": ["full name, practitioner name, registrant name"],
    "first_name": ["first names, given name, given names, forename, forenames"],
    "middle_name": ["middle names, middle initial"],
    "last_name": ["surname, family name"],
    "profession": ["occupation, practitioner type"],
    "specialty": ["speciality, primary specialty, primary speciality"],
    "sex": ["gender, patient sex"],
    "birth_date": ["date of birth, dob, born, year of birth, birth year, yob"],
    "location": ["remoteness, practice location"],
    "training": ["trained, place of training"],
    "registered_from": [
        "registration date, date registered, date of registration, first registered",
        "registration start, registration start date",
    ],
    "registered_to": ["registered until, registration end, registration end date"],
    "clinical_hours": ["weekly clinical hours, clinical hours a week, clinical hours per week"],
    "email": ["email address"],
    "address": ["address line"],
    "reference": [
        "ref, reference number, reference no",
        ("complaint, case, notification", "reference, ref, number, no, id"),
    ],
    "received": [
        "date received, received date, received on, date of receipt, date lodged, lodged",
        "complaint date, date of complaint",
    ],
    "issues": ["issue", ("primary, main, secondary, other", "issue, issues")],
    "excluded": ["exclusion, exclusion reason, reason for exclusion"],
    "outcome": ["complaint outcome, case outcome"],
    "notified": ["date notified, notified date, notified on, practitioner notified"],
    "closed": ["date closed, closed date, closed on, closure date"],
    "summary": ["description, complaint summary, what happened"],
    "episode_id": [("episode, admission, encounter, stay", "id, number, no")],
    "patient_id": ["patient number, patient no, mrn, medical record number"],
    "age": ["age at admission, patient age"],
    "ward": ["ward name"],
    "admitted": ["admission date, date admitted, date of admission, admit date"],
    "discharged": ["discharge date, date discharged, date of discharge"],
    "admission_type": ["type of admission"],
    "destination": ["discharge destination, discharged to"],
    "diagnoses": [
        "diagnosis, diagnosis code, diagnosis codes, icd-10, icd-10 code, icd-10 codes",
        ("principal, primary, main, secondary, additional, other", "diagnosis, diagnoses"),
    ],
    "admission_drugs": ["drugs at admission, drugs on admission, admission medication"],
    "creatinine_admission": ["creatinine at admission, admission creatinine"],
    "creatinine_discharge": ["creatinine at discharge, discharge creatinine"],
    "creatinine_unit": ["creatinine units"],
    "leucocytes_admission": [("leucocytes, leukocytes, wbc", "admission, at admission")],
    "leucocytes_discharge": [("leucocytes, leukocytes, wbc", "discharge, at discharge")],
    "imaging_cost": ["imaging costs"],
    "laboratory_cost": ["laboratory costs, lab cost, lab costs"],
}

# A heading with one of these in it may be the field, and to miss it would change scores or access.
HINTS = {
    "excluded": ["exclu", "duplicate", "vexatious"],
    "restricted": ["restrict", "confidential", "sensitive"],
    "issues": ["issue", "allegation"],
    "specialty": ["special"],
    "birth_date": ["birth"],
    "diagnoses": ["diagnos", "icd"],
    "admission_drugs": ["drug", "medication"],
}

# The file of refused rows adds these to the original's.
OWN_HEADINGS = ["Refused because", "Row in the original file"]

MISSING = {"NA", "N/A", "NULL", "\\N", "-", "–", "—"}

_YES_OR_NO = {"yes": "y, true, t, 1", "no": "n, false, f, 0"}
CATEGORIES = {
    "sex": {"female": "f, woman", "male": "m, man", "other": "x, non-binary, intersex"},
    "profession": {
        "doctor": "medical practitioner, medical doctor, physician",
        "registered_nurse": "rn",
        "enrolled_nurse": "en",
        "physiotherapist": "physical therapist, physio",
    },
    "specialty": {
        "general_practice": "gp, general practitioner, family medicine, family practice",
        "obstetrics_gynaecology": "obstetrics and gynecology, o&g, ob/gyn",
        "anaesthesia": "anesthesia, anaesthetics, anaesthesiology, anesthesiology",
        "orthopaedic_surgery": "orthopedic surgery, orthopaedics, orthopedics",
        "emergency_icu": "emergency medicine, intensive care, intensive care medicine",
    },
    "location": {
        "major_city": "major cities, metropolitan",
        "regional": "inner regional, outer regional",
        "remote": "very remote",
    },
    "training": {"international": "overseas"},
    "issues": {"interpersonal": "interpersonal behavior"},
    "excluded": {"": "no, n, false"},
    "outcome": {"not_substantiated": "unsubstantiated, not upheld", "substantiated": "upheld"},
    "admission_type": {"elective": "planned", "urgent": "emergency"},
    "destination": {"death": "deceased, dead", "rehabilitation": "rehab"},
    "restricted": _YES_OR_NO,
    "judged_complex": _YES_OR_NO,
}


def headings(field: str) -> list[str]:
    found = []
    for entry in HEADINGS.get(field, []):
        starts, ends = (entry, "") if isinstance(entry, str) else entry
        found += [f"{start} {end}" for start in starts.split(", ") for end in ends.split(", ")]
    return found

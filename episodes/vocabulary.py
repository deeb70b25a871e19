"""An episode's categories and their labels. Free of Django, so the engine can read them."""

ADMISSION_TYPES = {"elective": "Elective", "urgent": "Urgent"}

DEATH = "death"

DESTINATIONS = {
    "home": "Home",
    "hospital": "Another hospital",
    "nursing_home": "Nursing home",
    "rehabilitation": "Rehabilitation",
    DEATH: "Died",
    "other": "Other",
}

UMOL_PER_L = "umol/L"
MG_PER_DL = "mg/dL"

CREATININE_UNITS = {UMOL_PER_L: "µmol/L", MG_PER_DL: "mg/dL"}

UMOL_PER_L_IN = {UMOL_PER_L: 1.0, MG_PER_DL: 88.42}

"""The register's categories and their labels. Free of Django, so the engine can read them."""

DOCTOR = "doctor"

PROFESSIONS = {
    DOCTOR: "Doctor",
    "dentist": "Dentist",
    "other_dental": "Other dental practitioner",
    "registered_nurse": "Registered nurse",
    "enrolled_nurse": "Enrolled nurse",
    "midwife": "Midwife",
    "pharmacist": "Pharmacist",
    "psychologist": "Psychologist",
    "chiropractor": "Chiropractor",
    "optometrist": "Optometrist",
    "osteopath": "Osteopath",
    "physiotherapist": "Physiotherapist",
    "podiatrist": "Podiatrist",
    "occupational_therapist": "Occupational therapist",
    "medical_radiation": "Medical radiation practitioner",
    "chinese_medicine": "Chinese medicine practitioner",
    "atsi_health_practitioner": "Aboriginal and Torres Strait Islander health practitioner",
    "other": "Other profession",
}

SPECIALTIES = {
    "general_practice": "General practice",
    "internal_medicine": "Internal medicine",
    "psychiatry": "Psychiatry",
    "obstetrics_gynaecology": "Obstetrics and gynaecology",
    "anaesthesia": "Anaesthesia",
    "radiology": "Radiology",
    "ophthalmology": "Ophthalmology",
    "dermatology": "Dermatology",
    "general_surgery": "General surgery",
    "orthopaedic_surgery": "Orthopaedic surgery",
    "plastic_surgery": "Plastic surgery",
    "other_surgery": "Other surgery",
    "emergency_icu": "Emergency and intensive care",
    "non_clinical": "Non-clinical",
    "non_specialist": "Non-specialist",
    "other": "Other specialty",
}

SEXES = {"female": "Female", "male": "Male", "other": "Other"}

LOCATIONS = {"major_city": "Major city", "regional": "Regional", "remote": "Remote"}

TRAINING = {"domestic": "Domestic", "international": "International"}


def birthday(birth: str) -> str:
    """A recorded birth as an ISO day. A year alone means 1 July."""
    return f"{birth}-07-01" if len(birth) == len("1970") else birth

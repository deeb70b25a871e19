"""Who is on the register, and how often each group draws complaints.

docs/simulation.md says which figures are published and which are assumed.
"""

from typing import NamedTuple


class Profession(NamedTuple):
    prefix: str
    share: float
    male: float
    international: float
    weekly_hours: float
    hazard_ratio: float  # against medical radiation practitioners, as in PRONE-HP


class Specialty(NamedTuple):
    share: float
    male: float
    hazard_ratio: float  # on the professions' scale


PHARMACIST = "pharmacist"

PROFESSION_PROFILES = {
    # A doctor's sex and hazard come from the specialty instead.
    "doctor": Profession("MED", 15.0, 0.58, 0.33, 41, 1.0),
    "dentist": Profession("DEN", 2.6, 0.58, 0.25, 36, 11.5),
    "other_dental": Profession("ODP", 0.6, 0.06, 0.08, 28, 2.0),
    "registered_nurse": Profession("NUR", 45.0, 0.10, 0.20, 31, 1.8),
    "enrolled_nurse": Profession("ENR", 10.0, 0.09, 0.06, 29, 1.8),
    "midwife": Profession("MID", 6.0, 0.01, 0.13, 25, 1.0),
    PHARMACIST: Profession("PHA", 4.0, 0.42, 0.41, 34, 5.6),
    "psychologist": Profession("PSY", 5.0, 0.20, 0.08, 26, 6.0),
    "chiropractor": Profession("CHI", 0.7, 0.61, 0.14, 31, 6.5),
    "optometrist": Profession("OPT", 0.7, 0.48, 0.13, 34, 2.2),
    "osteopath": Profession("OST", 0.3, 0.45, 0.10, 33, 2.2),
    "physiotherapist": Profession("PHY", 3.8, 0.31, 0.15, 32, 1.6),
    "podiatrist": Profession("POD", 0.6, 0.39, 0.11, 34, 4.0),
    "occupational_therapist": Profession("OCC", 2.6, 0.08, 0.08, 29, 1.5),
    "medical_radiation": Profession("MRP", 2.1, 0.31, 0.11, 33, 1.0),
    "chinese_medicine": Profession("CMR", 0.7, 0.45, 0.33, 26, 3.0),
    "atsi_health_practitioner": Profession("ATS", 0.1, 0.23, 0.00, 37, 3.0),
    "other": Profession("OTH", 0.2, 0.30, 0.12, 32, 2.0),
}

SPECIALTY_PROFILES = {
    "general_practice": Specialty(30.0, 0.56, 11.2),
    "internal_medicine": Specialty(10.0, 0.66, 7.0),
    "psychiatry": Specialty(3.6, 0.61, 16.1),
    "obstetrics_gynaecology": Specialty(2.0, 0.55, 16.2),
    "anaesthesia": Specialty(4.6, 0.70, 4.5),
    "radiology": Specialty(2.4, 0.73, 4.5),
    "ophthalmology": Specialty(1.0, 0.79, 10.0),
    "dermatology": Specialty(0.5, 0.55, 14.0),
    # PRONE-HP has one ratio for surgery, 13.3. These average it, ranked roughly as in PRONE.
    "general_surgery": Specialty(1.9, 0.85, 12.5),
    "orthopaedic_surgery": Specialty(1.4, 0.95, 12.5),
    "plastic_surgery": Specialty(0.5, 0.85, 22.0),
    "other_surgery": Specialty(2.0, 0.87, 12.5),
    "emergency_icu": Specialty(2.8, 0.68, 4.5),
    "non_clinical": Specialty(1.5, 0.56, 3.0),
    "non_specialist": Specialty(33.8, 0.47, 4.5),
    "other": Specialty(2.0, 0.55, 5.0),
}

LOCATION_SHARES = {"major_city": 75.0, "regional": 23.0, "remote": 2.0}

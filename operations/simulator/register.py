"""The register of practitioners."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from operations.simulator.columns import (
    DAYS_IN_YEAR,
    Column,
    Table,
    blank,
    chance,
    days,
    numbered,
    pick,
    spread,
    years_between,
)
from operations.simulator.names import draw_addresses, draw_names, emails
from operations.simulator.workforce import (
    LOCATION_SHARES,
    PROFESSION_PROFILES,
    SPECIALTY_PROFILES,
    Profession,
    Specialty,
)
from practitioners.vocabulary import DOCTOR

OBSERVED_YEARS = 6
OTHER_SEX_SHARE = 0.002
# Age on the last day, against the share of the register that is younger.
AGE_QUANTILES = {22: 0.0, 26: 0.06, 36: 0.32, 46: 0.55, 56: 0.77, 66: 0.94, 75: 0.993, 82: 1.0}
YOUNGEST_AT_REGISTRATION = 21
DOCTORS_EXTRA_YEARS = 2
SPECIALISTS_EXTRA_YEARS = 4
RETIREMENT_AGE = 63
LEAVING_SHARE = 0.08
RETIRING_SHARE = 0.35
MISSING_SHARE = 0.015
BIRTH_YEAR_ONLY_SHARE = 0.03


@dataclass(frozen=True)
class Register:
    """The truth about each practitioner, before the file loses some of it."""

    number: Column
    profession: Column
    specialty: Column
    sex: Column
    born: Column
    location: Column
    training: Column
    registered_from: Column
    registered_to: Column
    clinical_hours: Column
    group_hazard_ratio: Column
    # The part of the observed years in which the practitioner was registered, both ends included.
    observed_from: Column
    observed_to: Column


def draw_register(rng: Generator, size: int, until: np.datetime64) -> Register:
    profession, profile = _draw_groups(rng, PROFESSION_PROFILES, size)
    doctor = profession == DOCTOR
    specialty = np.full(size, None)
    specialty[doctor], specialty_profile = _draw_groups(rng, SPECIALTY_PROFILES, doctor.sum())
    for trait in ("male", "hazard_ratio"):
        profile[trait][doctor] = specialty_profile[trait]

    sex = np.full(size, "female", dtype=object)
    sex[chance(rng, profile["male"], size)] = "male"
    sex[chance(rng, OTHER_SEX_SHARE, size)] = "other"
    training = np.full(size, "domestic", dtype=object)
    training[chance(rng, profile["international"], size)] = "international"

    specialist = doctor & (specialty != "non_specialist")
    extra_years = DOCTORS_EXTRA_YEARS * doctor + SPECIALISTS_EXTRA_YEARS * specialist
    age, years_registered = _draw_careers(rng, extra_years, training == "international")
    registered_from = until - days(years_registered * DAYS_IN_YEAR)
    observed_from = np.maximum(registered_from, until - days(OBSERVED_YEARS * DAYS_IN_YEAR - 1))
    leaves = chance(rng, np.where(age >= RETIREMENT_AGE, RETIRING_SHARE, LEAVING_SHARE), size)
    years_to_leaving = rng.uniform(0, years_between(observed_from, until))
    leaving_day = observed_from + days(years_to_leaving * DAYS_IN_YEAR)

    hours = rng.normal(profile["weekly_hours"], 8).clip(4, 70)
    return Register(
        number=numbered(profile["prefix"], rng.permutation(size) + 1, digits=7),
        profession=profession,
        specialty=specialty,
        sex=sex,
        born=until - days(age * DAYS_IN_YEAR),
        location=pick(rng, LOCATION_SHARES, size),
        training=training,
        registered_from=registered_from,
        registered_to=np.where(leaves, leaving_day, np.datetime64("NaT", "D")),
        clinical_hours=hours.round().astype(int),
        group_hazard_ratio=profile["hazard_ratio"],
        observed_from=observed_from,
        observed_to=np.where(leaves, leaving_day, until),
    )


def register_table(rng: Generator, register: Register) -> Table:
    size = len(register.number)

    def with_gaps(values: Column) -> Column:
        return blank(values, chance(rng, MISSING_SHARE, size))

    birth_date = register.born.astype(object)
    year_only = chance(rng, BIRTH_YEAR_ONLY_SHARE, size)
    birth_date[year_only] = np.datetime_as_string(register.born[year_only], unit="Y")
    names = draw_names(rng, register.sex)
    return {
        "registration_number": register.number,
        "name": names,
        "profession": register.profession,
        "specialty": with_gaps(register.specialty),
        "sex": with_gaps(register.sex),
        "birth_date": with_gaps(birth_date),
        "location": with_gaps(register.location),
        "training": with_gaps(register.training),
        "registered_from": register.registered_from,
        "registered_to": register.registered_to,
        "clinical_hours": register.clinical_hours,
        "email": emails(names),
        "address": draw_addresses(rng, register.location),
    }


def _draw_groups(
    rng: Generator, profiles: Mapping[str, Profession | Specialty], size: int
) -> tuple[Column, Table]:
    """Each person's group, and a column for each trait of the group."""
    group = pick(rng, {name: profile.share for name, profile in profiles.items()}, size)
    position = {name: index for index, name in enumerate(profiles)}
    rows = np.array([position[name] for name in group], dtype=int)
    traits = next(iter(profiles.values()))._fields
    values = zip(*profiles.values(), strict=True)
    return group, {
        trait: np.array(column)[rows] for trait, column in zip(traits, values, strict=True)
    }


def _draw_careers(
    rng: Generator, extra_years: Column, international: Column
) -> tuple[Column, Column]:
    """Age on the last day, and the years since first registration."""
    size = len(extra_years)
    age = spread(rng, AGE_QUANTILES, size)
    longest_career = age - YOUNGEST_AT_REGISTRATION
    late_start = rng.exponential(np.where(international, 8, 2.5))
    # The remainder spreads starts that are too late over the career, not all onto its last day.
    return age + extra_years, longest_career - late_start % longest_career

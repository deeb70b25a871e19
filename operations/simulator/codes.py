"""Diagnoses (WHO ICD-10) and admission drugs (ATC) of general medical inpatients."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from operations.simulator.columns import Column, appended, chance, evenly, pick

# Prevalence by condition. An episode with the condition gets one of its codes.
DIAGNOSES = {
    "A41.0 A41.5 A41.9": 0.12,  # sepsis
    "J13 J15.9 J18.1 J18.9": 0.13,  # pneumonia
    "I50.0 I50.1 I50.9": 0.17,  # heart failure
    "I63.4 I63.9": 0.05,  # stroke
    "R55": 0.04,  # syncope
    "C18.9 C25.9 C34.9 C67.9 C78.7 C79.5 C90.0": 0.12,  # cancer
    "J44.0 J44.1 J44.9": 0.10,  # COPD
    "F01.9 F03": 0.09,  # dementia
    "F32.1 F32.9 F33.1": 0.11,  # depression
    "F10.2 F11.2 F17.2": 0.11,  # substance use
    "E43 E44.0 E44.1 E46": 0.14,  # malnutrition
    "I21.4 I25.2": 0.10,  # myocardial infarction
    "I26.9 I80.2": 0.07,  # thromboembolism
    "N17.9": 0.24,  # acute kidney injury
    "N10 N39.0": 0.22,  # urinary infection
    "J96.0 J96.1": 0.20,  # respiratory failure
    "A09.9 A46 L03.1": 0.14,  # gut and skin infections
    "K25.9 K26.4": 0.03,  # peptic ulcer
    "K70.3 K74.6 K76.0 K76.6": 0.07,  # liver disease
    "E10.9 E11.2 E11.4 E11.6 E11.9": 0.25,  # diabetes
    "N18.3 N18.4 N18.5": 0.24,  # chronic kidney disease
    "I70.2 I71.4": 0.09,  # peripheral vascular disease
    "M05.9 M06.9 M35.3": 0.04,  # rheumatic disease
    "G81.9": 0.03,  # hemiplegia
    "B24": 0.004,  # HIV disease
    "I10": 0.58,  # hypertension
    "I25.1 I25.9": 0.28,  # coronary disease
    "I48.0 I48.2 I48.9": 0.30,  # atrial fibrillation
    "I34.0 I35.0": 0.16,  # valve disease
    "E78.0 E78.2 E78.5": 0.36,  # lipid disorders
    "E87.0 E87.1": 0.26,  # sodium disorders
    "E87.5 E87.6": 0.32,  # potassium disorders
    "E83.4 E83.5": 0.16,  # mineral disorders
    "E86": 0.26,  # volume depletion
    "E03.9 E05.9": 0.17,  # thyroid disease
    "E53.8 E55.9": 0.32,  # vitamin deficiency
    "E66.0 E66.9": 0.18,  # obesity
    "D50.9 D63.8 D64.9": 0.38,  # anaemia
    "D68.3 D69.6": 0.15,  # bleeding tendency
    "F05.8 F05.9": 0.15,  # delirium
    "F41.1 F41.9": 0.12,  # anxiety
    "G47.0 G47.3": 0.22,  # sleep disorders
    "G20 G40.9 G62.9": 0.18,  # other neurological disease
    "H35.3 H40.9 H91.9": 0.20,  # sight and hearing
    "J90 J98.1": 0.16,  # effusion, collapse
    "K21.0 K21.9 K29.7": 0.28,  # reflux, gastritis
    "K57.3 K59.0": 0.32,  # bowel disorders
    "L30.9 L89.1": 0.13,  # skin disorders
    "M10.9 M16.9 M17.9": 0.24,  # gout, arthrosis
    "M48.0 M54.5 M81.9": 0.28,  # spine and bone
    "R26.8 R29.6": 0.30,  # gait, falls
    "R32 R33": 0.22,  # bladder symptoms
    "R11 R13": 0.18,  # nausea, dysphagia
    "Z92.1 Z92.2": 0.34,  # long-term drug use
    "Z95.0 Z95.5 Z96.6": 0.30,  # implants
    "Z86.7 Z88.0": 0.22,  # history, allergy
}
DIAGNOSIS_OF_LAST_RESORT = "R53"  # malaise

DRUGS = {
    "A02BC01 A02BC02": 0.42,  # proton pump inhibitors
    "A10AE04 A10BA02": 0.20,  # diabetes
    "A11CC05": 0.25,  # vitamin D
    "B01AC06 B01AF01 B01AF02": 0.50,  # antithrombotics
    "C03CA01 C03CA04": 0.30,  # loop diuretics
    "C07AB02 C07AB07": 0.34,  # beta blockers
    "C09AA03 C09AA05 C09CA06": 0.40,  # renin-angiotensin agents
    "C10AA05 C10AA07": 0.30,  # statins
    "H02AB06 H03AA01": 0.22,  # hormones
    "J01CR02 J01DD04": 0.20,  # antibiotics
    "L01BC06 L04AA06 L04AD02": 0.04,  # antineoplastics, immunosuppressants
    "N02BB02 N02BE01": 0.52,  # simple analgesics
    "N02AA01 N02AA05": 0.18,  # opioids
    "N05BA06 N05CF02": 0.20,  # sedatives
    "N06AB06 N06AX11": 0.19,  # antidepressants
    "R03AC02 R03BB04": 0.14,  # inhalers
}
NO_DRUGS = "none"


def draw_codes(
    rng: Generator, prevalences: Mapping[str, float], burden: Column, *, otherwise: str
) -> Column:
    """A `;` list for each episode. Burden averages 1, and scales every condition's hazard."""
    size = len(burden)
    lists = np.full(size, "", dtype=object)
    for codes, prevalence in prevalences.items():
        present = chance(rng, 1 - (1 - prevalence) ** burden, size)
        lists = appended(lists, pick(rng, evenly(codes.split()), size), present)
    lists[lists == ""] = otherwise
    return lists

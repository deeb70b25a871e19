"""The floor for a full rescore: read the records, score one card, and write a row for each subject.

It scores only the low end of PRONE-HP, with no history, receipts, flags, audit, locks or indexes.
It prints the sum of its scores, which the benchmark checks against Forewarn's.

Usage: bare_rescore.py DATABASE AS_OF, where DATABASE is a SQLite file or a PostgreSQL address.
"""

import sys

import numpy as np
import pandas as pd

SPECIALTY = {"obstetrics_gynaecology": 17, "psychiatry": 17, "general_practice": 14} | {
    f"{kind}_surgery": 16 for kind in ["general", "orthopaedic", "plastic", "other"]
}
PROFESSION = {"dentist": 15, "chiropractor": 11, "psychologist": 11, "pharmacist": 10} | {
    "registered_nurse": 3,
    "enrolled_nurse": 3,
    "physiotherapist": 3,
    "occupational_therapist": 2,
}
ISSUE = {"substance_use": 9, "honesty": 8, "mental_health": 7} | {
    "sexual_boundaries": 5,
    "medication_supply": 5,
}
COMPLAINTS = np.array([0, 6, 6, 10, 10, 10, 10, 15])

REGISTER = """SELECT id, profession, specialty, sex, birth_date, location,
    CAST(registered_from AS text) AS start, CAST(registered_to AS text) AS stop
    FROM practitioners_practitioner"""
COUNTED = """SELECT practitioner_id, CAST(received AS text) AS received, issues
    FROM complaints_respondent JOIN complaints_complaint ON complaints_complaint.id = complaint_id
    WHERE excluded = '' AND practitioner_id IS NOT NULL"""


def read(connection, query):
    cursor = connection.execute(query)
    return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


def score(people, complaints, today):
    start, stop = pd.to_datetime(people.start), pd.to_datetime(people.stop)
    people = people[~(start > today) & ~(stop < today) & (people.profession != "other")]
    born = pd.to_datetime(
        (people.birth_date + "-07-01").str[:10], errors="coerce", format="%Y-%m-%d"
    )
    counts = people.id.map(complaints.practitioner_id.value_counts()).fillna(0).astype(int)
    recent = complaints[pd.to_datetime(complaints.received) + pd.DateOffset(years=1) > today]
    primary = recent.assign(issues=recent.issues.str.split(";").str[0])
    primary = primary.drop_duplicates(["practitioner_id", "issues"])
    for_issues = primary.issues.map(ISSUE).groupby(primary.practitioner_id).sum()
    points = (
        2 * (people.sex == "male")
        + 2 * (born <= today - pd.DateOffset(years=36))
        + (people.location == "remote")
        + people.profession.map(PROFESSION).fillna(0)
        + people.specialty.map(SPECIALTY).fillna(4) * (people.profession == "doctor")
        + COMPLAINTS[counts.clip(upper=7)]
        + people.id.map(for_issues).fillna(0)
    )
    return people.id.tolist(), points.astype(int).tolist()


def main(database, as_of):
    if is_postgresql := database.startswith("postgres"):
        from psycopg import connect
    else:
        from sqlite3 import connect
    with connect(database) as connection:
        ids, points = score(
            read(connection, REGISTER), read(connection, COUNTED), pd.Timestamp(as_of)
        )
        connection.execute("CREATE TABLE bare_score (id bigint, score integer)")
        rows = zip(ids, points, strict=True)
        if is_postgresql:
            with connection.cursor().copy("COPY bare_score FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            connection.executemany("INSERT INTO bare_score VALUES (?, ?)", rows)
    print(sum(points))


if __name__ == "__main__":
    main(*sys.argv[1:])

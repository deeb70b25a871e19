"""From lodging a complaint to its flag, beside an empty Celery round trip."""

import random
import time
from datetime import UTC, datetime, timedelta
from statistics import median

from benchmarks import empty_task

TRIALS, WARM_UP = 60, 5
# Male GPs with no complaint yet: the first one scores 4, which is a letter.
UNFLAGGED = f"""SELECT id, registration_number FROM practitioners_practitioner
    WHERE specialty = 'general_practice' AND sex = 'male' AND registered_to IS NULL
    AND id NOT IN (SELECT practitioner_id FROM complaints_respondent WHERE practitioner_id > 0)
    LIMIT {2 * (TRIALS + WARM_UP)}"""


def _until(start, done):
    """Milliseconds from starting until it is seen to be done, looking every millisecond."""
    # A random pause, so that no trial is in step with the broker's polling.
    time.sleep(random.uniform(0.05, 0.1))
    began = time.perf_counter()
    start()
    while not done():
        if time.perf_counter() - began > 60:
            raise TimeoutError("The worker did not answer.")
        time.sleep(0.001)
    return 1000 * (time.perf_counter() - began)


def measure(agency, client):
    """Median milliseconds for each way in. The three take turns, so they share any noise."""
    database, folder = agency.connect(), agency.home / "empty"
    folder.mkdir()
    doctors = iter(database.execute(UNFLAGGED).fetchall())
    received = str(datetime.now(UTC).date() - timedelta(days=1))

    def flagged(pk):
        query = f"SELECT 1 FROM interventions_flag WHERE practitioner_id = {pk}"
        return lambda: database.execute(query).fetchall()

    def empty(trial):
        marker = agency.home / f"done-{trial}"
        return _until(lambda: empty_task.finish.delay(str(marker)), marker.exists)

    def by_api(trial):
        pk, number = next(doctors)
        respondents = [{"registration_number": number, "issues": ["treatment"]}]
        body = {"received": received, "respondents": respondents}
        return _until(lambda: client.post("/api/v1/complaints/", body), flagged(pk))

    def on_the_page(trial):
        pk, _ = next(doctors)
        fields = {
            "received": received,
            "reference": f"B{trial}",
            "lodge": "",
            "concerns": "none",
        } | {
            "form-TOTAL_FORMS": 1,
            "form-INITIAL_FORMS": 0,
            "form-0-practitioner": pk,
            "form-0-primary_issue": "treatment",
        }
        return _until(lambda: client.submit("/complaints/lodge/", fields), flagged(pk))

    ways = {
        "Empty Celery round trip": empty,
        "Lodged by the API": by_api,
        "Lodged on the page": on_the_page,
    }
    with empty_task.worker(folder, agency.redis_url):
        trials = [[way(trial) for way in ways.values()] for trial in range(WARM_UP + TRIALS)]
    database.close()
    return dict(zip(ways, map(median, zip(*trials[WARM_UP:], strict=True)), strict=True))

from practitioners.models import Practitioner


def lock_person(record_id: int) -> Practitioner:
    """Gives the kept record, under the lock that a rescore, a merge and any sending also take."""
    records = Practitioner.objects.select_for_update(no_key=True)
    person = records.get(pk=Practitioner.objects.get(pk=record_id).scored_id)
    # It may have been merged during the wait.
    return lock_person(person.pk) if person.merged_into_id else person

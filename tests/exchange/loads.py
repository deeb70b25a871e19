"""Files given to the import services, and the state that an undo must bring back."""

from collections import Counter

from complaints.models import Complaint, Respondent, Word
from core.permissions import OPERATOR
from episodes.models import Episode
from exchange import reading, services
from exchange.formats import FORMATS
from exchange.models import Import
from interventions.models import Flag
from operations.verification import verify
from practitioners.models import NameKey, Practitioner

REGISTER = "registration_number,name,profession,specialty,sex"
CASES = "reference,registration_number,received,issues"
STAYS = (
    "episode_id,patient_id,admitted,discharged,destination,age,admission_type,diagnoses,"
    "creatinine_admission,leucocytes_admission,leucocytes_discharge"
)


def gp(number, name="Ann Lee"):
    return f"{number},{name},doctor,general_practice,male"


class Files:
    def __init__(self, folder):
        self.path = folder / "file.csv"

    def write(self, *lines):
        self.path.write_text("\n".join(lines), encoding="utf-8")
        return self.path

    def sheet(self, kind):
        return reading.read(self.path, FORMATS[kind], reading.Options())

    def check(self, kind, *lines, actor=OPERATOR):
        return services.ingest(actor=actor, kind=kind, path=self.write(*lines), dry_run=True)

    def confirm(self, kind, checked, actor=OPERATOR, **options):
        record = Import.objects.create(kind=kind, file_name="file.csv", asked_by=actor.username)
        sheet = self.sheet(kind)
        return services.load(
            actor=actor, record=record, sheet=sheet, checked=checked.fingerprint, **options
        )

    def load(self, kind, *lines):
        outcome = services.ingest(actor=OPERATOR, kind=kind, path=self.write(*lines))
        assert outcome.record, outcome.problems[:3]
        return outcome.record


def undo(record, actor=OPERATOR):
    services.undo(actor=actor, record=record)
    assert_verified()


def assert_verified():
    findings = verify()
    assert (findings.problems, findings.waiting) == ([], 0), findings


def opened_since(earlier):
    return dict(Counter(Flag.objects.exclude(pk__in=earlier).values_list("tier", flat=True)))


def flag_ids():
    return list(Flag.objects.values_list("pk", flat=True))


def state():
    """Every record, flag and search entry. Only a flag's revision may tell of an undo."""
    records = [Practitioner, Complaint, Respondent, Episode]
    return {
        **{model.__name__: list(model.objects.order_by("pk").values()) for model in records},
        "flags": [row | {"revision": 0} for row in Flag.objects.order_by("pk").values()],
        "names": sorted(NameKey.objects.values_list("practitioner", "key")),
        "words": sorted(Word.objects.values_list("complaint", "stem")),
    }

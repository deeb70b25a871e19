from exchange.models.imports import Added, Import, Overwritten, State
from exchange.models.jobs import ImportJob
from exchange.models.mappings import Mapping
from exchange.models.uploads import Upload

__all__ = ["Added", "Import", "ImportJob", "Mapping", "Overwritten", "State", "Upload"]

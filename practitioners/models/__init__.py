from practitioners.models.index import NameKey, Spelling
from practitioners.models.practitioner import DeclaredConflict, Practitioner, validate_birth

__all__ = ["DeclaredConflict", "NameKey", "Practitioner", "Spelling", "validate_birth"]

from exchange.models.imports import Added, Import, Overwritten, State

__all__ = ["Added", "Import", "Overwritten", "State"]

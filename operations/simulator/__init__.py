"""A seeded, invented agency, written as the three files that `ingest` reads. Free of Django."""

from operations.simulator.agency import Counts, simulate

__all__ = ["Counts", "simulate"]

"""Draws a whole agency and writes its files."""

import csv
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from operations.simulator.columns import Table
from operations.simulator.complaints import complaint_table
from operations.simulator.episodes import episode_table
from operations.simulator.register import draw_register, register_table

ROWS_PER_WRITE = 50_000


@dataclass(frozen=True)
class Counts:
    """Rows written to each file. A complaint has a row for each practitioner that it names."""

    practitioners: int
    complaints: int
    episodes: int


def simulate(folder: Path, *, practitioners: int, episodes: int, seed: int, until: date) -> Counts:
    """Write practitioners.csv, complaints.csv and episodes.csv into an existing folder."""
    if practitioners < 1:
        raise ValueError("An agency needs at least one practitioner.")
    if episodes < 0:
        raise ValueError("The number of episodes cannot be negative.")
    if seed < 0:
        raise ValueError("The seed cannot be negative.")

    # Separate streams, so that resizing the hospital leaves the register alone, and the reverse.
    register_rng, complaint_rng, episode_rng = np.random.default_rng(seed).spawn(3)
    last_day = np.datetime64(until, "D")
    register = draw_register(register_rng, practitioners, last_day)
    return Counts(
        practitioners=_write(folder / "practitioners.csv", register_table(register_rng, register)),
        complaints=_write(
            folder / "complaints.csv", complaint_table(complaint_rng, register, last_day)
        ),
        episodes=_write(folder / "episodes.csv", episode_table(episode_rng, episodes, last_day)),
    )


def _write(path: Path, table: Table) -> int:
    rows = len(next(iter(table.values())))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(table)
        for start in range(0, rows, ROWS_PER_WRITE):
            cells = (column[start : start + ROWS_PER_WRITE].tolist() for column in table.values())
            writer.writerows(zip(*cells, strict=True))
    return rows

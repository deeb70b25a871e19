"""However imports overlap, undoing them all leaves what was there."""

import random

import pytest

from core.errors import Conflict
from tests.exchange.loads import CASES, REGISTER, STAYS, Files, state, undo
from tests.helpers import complaint, days_ago, episode, practitioner


def register(pick):
    return REGISTER, [
        f"D{n},{pick(['Ann Lee', 'Bo Ng'])},doctor,general_practice,{pick(['male', 'female'])}"
        for n in {pick(range(3)), pick(range(3))}
    ]


def cases(pick):
    first, doctor = pick([0, 4, 20, 40]), pick(["D0", "D1"])
    return f"{CASES},excluded,restricted", [
        f"C{n},{doctor},{days_ago(pick([1, 90, 900]))},{pick(['treatment', 'sexual_boundaries'])},"
        f"{pick(['', '', '', 'duplicate'])},{pick(['no', 'no', 'yes'])}"
        for n in range(first, first + pick([1, 3, 12]))
    ]


def stays(pick):
    rest = f"{pick(['home', 'home', 'death'])},50,urgent,I50.0,80,8,{pick([8, 22])}"
    return STAYS, [f"E{pick(range(3))},P{pick(range(2))},{days_ago(8)},{days_ago(1)},{rest}"]


MAKERS = {"practitioners": register, "complaints": cases, "episodes": stays}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 2, 10, 16, 19, 21])
def test_undoing_every_import_leaves_what_was_there(agency, tmp_path, seed):
    files, chance = Files(tmp_path), random.Random(seed)
    complaint(practitioner(registration_number="D0"), reference="C0")
    practitioner(registration_number="D1")
    episode(episode_id="E0", patient_id="P0")
    before, loaded = state(), []
    for kind in chance.choices(list(MAKERS), [1, 3, 2], k=6):
        header, rows = MAKERS[kind](chance.choice)
        checked = files.check(kind, header, *rows)
        if checked.new or checked.changed:
            loaded.append(files.load(kind, header, *rows))
    while loaded:
        record = chance.choice(loaded)
        try:
            undo(record)
        except Conflict:
            undo(record := loaded[-1])
        loaded.remove(record)
    assert state() == before

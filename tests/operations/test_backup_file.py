"""The file itself, and what `backup` and `restore` refuse before they touch a database."""

import gzip
import json
import stat
import tarfile

import hypothesis
import pytest
from django.utils import timezone
from hypothesis import strategies as st

from core.home import Home
from operations.backups import archive, manifest, schema

PARTS = [("first", b"one" * 400), ("empty", b""), (f"long/{'é' * 150}", bytes(range(256)))]


@pytest.fixture
def file(tmp_path):
    (folder := tmp_path / "copies").mkdir()
    archive.write(folder / "backup.tar.gz", PARTS)
    return folder / "backup.tar.gz"


def described(**changes):
    contents = manifest.Manifest(
        made_at=timezone.now(),
        migrations=sorted(schema.known()),
        columns={},
        last_ids={},
        home=dict.fromkeys(manifest.HOME_VALUES, "UTC"),
        head=None,
    )
    return manifest.NAME, json.dumps(contents.model_dump(mode="json") | changes).encode()


@hypothesis.settings(max_examples=30)
@hypothesis.given(
    st.lists(st.tuples(st.text("ab .é", min_size=1, max_size=120), st.binary()), max_size=4)
)
def test_any_parts_come_back_as_they_were(file, parts):
    archive.write(file, parts)
    assert list(archive.read(file)) == parts


def test_the_file_is_private_and_tar_can_open_it(file):
    file.chmod(0o644)
    archive.write(file, PARTS)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    with tarfile.open(file) as tar:
        assert tar.getnames() == [*dict(PARTS), "sha256"]


def test_a_cut_at_any_byte_is_refused(file):
    whole = file.read_bytes()
    for length in range(len(whole)):
        file.write_bytes(whole[:length])
        with pytest.raises(archive.Damaged):
            archive.check(file)


def test_a_change_to_any_byte_is_refused_or_alters_nothing(file):
    whole, harmless = file.read_bytes(), 0
    for place in range(len(whole)):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert list(archive.read(file)) == PARTS
            harmless += 1
        except archive.Damaged:
            pass
    assert harmless < 12  # gzip's header has a date and a few hints


@pytest.mark.parametrize(
    "change", [lambda tar: tar[:2048], lambda tar: tar.replace(b"oneone", b"onetwo", 1)]
)
def test_damage_from_before_it_was_compressed_again_is_refused(file, change):
    file.write_bytes(gzip.compress(change(gzip.decompress(file.read_bytes()))))
    with pytest.raises(archive.Damaged):
        archive.check(file)


def test_a_backup_that_fails_leaves_the_last_one_and_nothing_else(file):
    def until_the_disk_fills():
        yield "new", b"rows"
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        archive.write(file, until_the_disk_fills())
    assert list(file.parent.iterdir()) == [file]
    assert list(archive.read(file)) == PARTS


@pytest.mark.parametrize(
    ("first_part", "cause"),
    [
        (lambda: described(format=2), "later release of Forewarn: its format is 2"),
        (lambda: described(migrations=[["audit", "9999_next"]]), "migration audit.9999_next"),
        (lambda: described(columns=None), "damaged"),
        (lambda: (manifest.NAME, b"[]"), "damaged"),
        (lambda: ("notes.txt", b"{}"), "not a Forewarn backup"),
    ],
)
def test_restore_says_why_it_refuses_and_makes_no_home(forewarn, settings, file, first_part, cause):
    settings.HOME = Home(file.parent / "new")
    archive.write(file, [first_part()])
    assert cause in forewarn("restore", file).err
    assert not settings.HOME.path.exists()


def test_restore_leaves_a_home_or_database_that_is_in_use(forewarn, settings, file):
    archive.write(file, [described()])
    key = settings.HOME.read("audit-key")
    assert "is in use" in forewarn("restore", file).err
    assert settings.HOME.read("audit-key") == key
    settings.HOME = Home(file.parent / "new")
    assert "has tables already" in forewarn("restore", file).err
    assert not settings.HOME.read("audit-key")


def test_backup_replaces_nothing_but_a_backup(forewarn, settings, tmp_path):
    key = settings.HOME.read("audit-key")
    assert "is not a backup" in forewarn("backup", settings.HOME.path / "audit-key").err
    assert settings.HOME.read("audit-key") == key
    assert "is not a file" in forewarn("backup", tmp_path).err
    assert "There is no folder" in forewarn("backup", tmp_path / "absent" / "backup").err


def test_the_demo_is_not_backed_up(forewarn, settings, tmp_path):
    settings.SIMULATED = True
    assert "demo is never backed up" in forewarn("backup", tmp_path / "backup").err

"""A backup's first part, which says what made it and holds the home's keys."""

import json
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

from audit.chain import KEY_FILE, Head
from core.errors import Refused
from operations.backups import archive

NAME = "forewarn-backup.json"
# Of the file's layout. A change to the tables is a migration, and needs no new format.
FORMAT = 1
HOME_VALUES = ["time-zone", "secret-key", KEY_FILE]
# The folders of the other parts.
ROWS, FILES, READS = "rows", "files", "reads"


class Manifest(BaseModel):
    format: int = FORMAT
    release: str = version("forewarn")
    made_at: AwareDatetime
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    last_ids: dict[str, int]
    home: dict[str, str]
    head: Head | None

    def as_part(self) -> archive.Part:
        return NAME, self.model_dump_json(indent=1).encode()


def read(path: Path) -> Manifest:
    with closing(archive.read(path)) as parts:
        name, content = next(parts, ("", b""))
    try:
        if name != NAME:
            raise archive.Damaged(path)
        if (found := json.loads(content)["format"]) > FORMAT:
            raise from_later_release(path, f"its format is {found}, and this one reads {FORMAT}")
        return Manifest.model_validate_json(content)
    except (ValueError, LookupError, TypeError):
        raise archive.Damaged(path) from None


def from_later_release(what: Path | str, sign: str) -> Refused:
    return Refused(f"{what} is from a later release of Forewarn: {sign}. Upgrade Forewarn first.")

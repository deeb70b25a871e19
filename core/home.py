"""The folder that holds one installation's database, secrets and embedded queue."""

import os
import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from core.errors import Refused

RESTORING = "restoring"


@dataclass(frozen=True)
class Home:
    path: Path

    @property
    def queue(self) -> Path:
        return self.path / "queue"

    @property
    def reads(self) -> Path:
        return self.path / "reads"

    @property
    def scratch(self) -> Path:
        """For personal data in passing, such as a large upload. The sweep erases what is left."""
        return self.path / "tmp"

    @property
    def files(self) -> Path:
        return self.path / "files"

    def require_whole(self) -> None:
        if self.read(RESTORING):
            raise Refused(
                f"A restore into {self.path} has not finished. If it was cut off, run it again."
            )

    def create(self) -> None:
        if self.path.exists() and self.path.stat().st_mode & stat.S_ISVTX:
            raise Refused(f"{self.path} is a shared folder. Give FOREWARN_HOME one of its own.")
        self.queue.mkdir(parents=True, exist_ok=True)
        self.reads.mkdir(exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        self.path.chmod(0o700)

    def read(self, name: str) -> str:
        """The stored value, or "" when there is none yet."""
        file = self.path / name
        return file.read_text(encoding="utf-8").strip() if file.exists() else ""

    def write(self, name: str, value: str) -> None:
        """Store a value so that a crash leaves the old one or the new one, never a part."""
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=self.path, delete=False) as new:
            new.write(f"{value}\n")
            new.flush()
            os.fsync(new.fileno())
        Path(new.name).replace(self.path / name)

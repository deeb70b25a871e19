"""The file: a gzipped tar of named parts, the last of which is the digest of the others."""

import gzip
import hashlib
import io
import os
import tarfile
import tempfile
import zlib
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import IO

from core.errors import Refused

Part = tuple[str, bytes]

DIGEST = "sha256"


class Damaged(Refused):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, cut short, or not a Forewarn backup.")


def write(path: Path, parts: Iterable[Part]) -> str:
    """Gives the file's SHA-256. What is at `path` stays until the new file has been read back."""
    with tempfile.TemporaryDirectory(".partial", f".{path.name}.", path.parent) as folder:
        new = Path(folder) / path.name
        new.touch(0o600)
        with new.open("r+b") as file:
            _pack(file, parts)
            file.seek(0)
            os.fsync(file.fileno())
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        check(new)
        new.replace(path)
    sync(path.parent)
    return digest


def read(path: Path) -> Generator[Part, None, None]:
    """Damage may show only after the last part, so `check` before acting on any."""
    digest, whole = hashlib.sha256(), False
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            while member := tar.next():
                _forget_members(tar)
                if not member.isfile() or not (file := tar.extractfile(member)):
                    raise Damaged(path)
                content = file.read()
                whole = (member.name, content) == (DIGEST, digest.hexdigest().encode())
                digest.update(_fingerprint(member.name, content))
                if member.name != DIGEST:
                    yield member.name, content
            stream.read()  # gzip checks its own sum at the very end
    except (EOFError, gzip.BadGzipFile, tarfile.TarError, zlib.error):
        raise Damaged(path) from None
    if not whole:
        raise Damaged(path)


def check(path: Path) -> None:
    for _ in read(path):
        pass


def sync(path: Path) -> None:
    """Puts a file, or a folder's list of names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _pack(file: IO[bytes], parts: Iterable[Part]) -> None:
    digest = hashlib.sha256()
    with (
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=file) as stream,
        tarfile.open(fileobj=stream, mode="w") as tar,
    ):
        for name, content in parts:
            _add(tar, name, content)
            digest.update(_fingerprint(name, content))
        _add(tar, DIGEST, digest.hexdigest().encode())


def _add(tar: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(content), 0o600
    tar.addfile(member, io.BytesIO(content))
    _forget_members(tar)


def _fingerprint(name: str, content: bytes) -> bytes:
    return os.fsencode(name) + hashlib.sha256(content).digest()


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile keeps every header, so its memory would grow with the number of attachments."""
    vars(tar)["members"].clear()

"""Writes archives as krew wants them: regular files only, with their modes."""

import gzip
import io
import stat
import tarfile
import time
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Member:
    name: str
    content: bytes
    mode: int = 0o644


def write(path: Path, members: Sequence[Member], mtime: int) -> None:
    """The same members and time give the same bytes. A failed run leaves no half archive."""
    draft = path.with_name(f"{path.name}.part")
    draft.write_bytes((as_zip if path.suffix == ".zip" else as_tar_gz)(members, mtime))
    draft.replace(path)


def as_tar_gz(members: Sequence[Member], mtime: int) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for member in members:
            info = tarfile.TarInfo(member.name)
            info.size, info.mode, info.mtime = len(member.content), member.mode, mtime
            archive.addfile(info, io.BytesIO(member.content))
    return gzip.compress(buffer.getvalue(), mtime=mtime)


def as_zip(members: Sequence[Member], mtime: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for member in members:
            info = zipfile.ZipInfo(member.name, time.gmtime(mtime)[:6])
            info.create_system = 3  # Unix, without which readers ignore the mode.
            info.external_attr = (stat.S_IFREG | member.mode) << 16
            archive.writestr(info, member.content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()

"""Writes reproducible archives. krew wants regular files only, with their modes."""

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
    """A file, or in a tar archive a folder, whose name ends with a slash."""

    name: str
    content: bytes
    mode: int = 0o644


def write(path: Path, members: Sequence[Member], mtime: int) -> None:
    """The same members and time give the same bytes. A failed run leaves no half archive."""
    draft = path.with_name(f"{path.name}.part")
    pack = {".zip": as_zip, ".gz": as_tar_gz, ".tar": as_tar}[path.suffix]
    draft.write_bytes(pack(members, mtime))
    draft.replace(path)


def as_tar_gz(members: Sequence[Member], mtime: int) -> bytes:
    return gzip.compress(as_tar(members, mtime), mtime=mtime)


def as_tar(members: Sequence[Member], mtime: int) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for member in members:
            info = tarfile.TarInfo(member.name)
            info.size, info.mode, info.mtime = len(member.content), member.mode, mtime
            if member.name.endswith("/"):
                info.type = tarfile.DIRTYPE
            archive.addfile(info, io.BytesIO(member.content))
    return buffer.getvalue()


def as_zip(members: Sequence[Member], mtime: int) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for member in members:
            info = zipfile.ZipInfo(member.name, time.gmtime(mtime)[:6])
            info.create_system = 3  # Unix, without which readers ignore the mode.
            info.external_attr = (stat.S_IFREG | member.mode) << 16
            archive.writestr(info, member.content, zipfile.ZIP_DEFLATED, 9)
    return buffer.getvalue()

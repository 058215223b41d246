"""What a release is made of: the crate's facts, read from Cargo.toml, and the platforms."""

import os
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

_package = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]
PROGRAM: str = _package["name"]
PLUGIN = PROGRAM.removeprefix("kubectl-")
TAG = f"v{_package['version']}"
REPOSITORY: str = _package["repository"]
DESCRIPTION: str = _package["description"]
LICENCE: str = _package["license"]


class ReleaseError(Exception):
    """Stops the release with a message, not a traceback."""


@dataclass(frozen=True)
class Platform:
    """`os` and `arch` are in Go's words, which krew uses; `target` is in Rust's."""

    os: str
    arch: str
    target: str

    def __str__(self) -> str:
        return f"{self.os}/{self.arch}"

    @property
    def binary(self) -> str:
        return f"{PROGRAM}.exe" if self.os == "windows" else PROGRAM

    @property
    def archive(self) -> str:
        extension = "zip" if self.os == "windows" else "tar.gz"
        return f"{PROGRAM}-{TAG}-{self.os}-{self.arch}.{extension}"


PLATFORMS = (
    Platform("linux", "amd64", "x86_64-unknown-linux-musl"),
    Platform("linux", "arm64", "aarch64-unknown-linux-musl"),
    Platform("linux", "ppc64le", "powerpc64le-unknown-linux-musl"),
    Platform("darwin", "amd64", "x86_64-apple-darwin"),
    Platform("darwin", "arm64", "aarch64-apple-darwin"),
    Platform("windows", "amd64", "x86_64-pc-windows-gnu"),
)


def output_of(*command: str) -> str:
    """Runs a command in the checkout. Its stderr reaches the user."""
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def source_date() -> int:
    """The time that files get in an archive, so that a commit always packs to the same bytes."""
    return int(os.environ.get("SOURCE_DATE_EPOCH") or output_of("git", "log", "-1", "--format=%ct"))

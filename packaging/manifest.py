"""Fills the krew manifest. Its prose is edited in krew-manifest.yaml; the rest is made here."""

import re
from collections.abc import Mapping

from project import REPOSITORY, TAG, Platform


def filled(manifest: str, checksums: Mapping[Platform, str]) -> str:
    """`manifest` with the crate's version and address, and with exactly these platforms."""
    head, _, _ = manifest.partition("  platforms:\n")
    head = re.sub(r"(?m)^  version:.*", f"  version: {TAG}", head)
    head = re.sub(r"(?m)^  homepage:.*", f"  homepage: {REPOSITORY}", head)
    return f"{head}  platforms:\n" + "".join(map(entry, checksums, checksums.values()))


def without_comments(manifest: str) -> str:
    return re.sub(r"(?m)^#.*\n", "", manifest)


def entry(platform: Platform, checksum: str) -> str:
    return f"""\
  - selector:
      matchLabels:
        os: {platform.os}
        arch: {platform.arch}
    uri: {REPOSITORY}/releases/download/{TAG}/{platform.archive}
    sha256: "{checksum}"
    bin: {platform.binary}
"""

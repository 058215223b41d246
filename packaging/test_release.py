"""Run with `python3 -m unittest discover packaging`. Needs cargo, but compiles nothing."""

import hashlib
import re
import struct
import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from project import PLATFORMS, ROOT, TAG
from release import needs_loader

LINUX, WINDOWS = PLATFORMS[0], PLATFORMS[-1]


class Release(unittest.TestCase):
    def setUp(self) -> None:
        self.out = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.program = self.out / "program"
        self.program.write_bytes(b"a program")

    def release(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(ROOT / "packaging/release.py"), f"--out={self.out}", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def pack(self, platform: str) -> None:
        result = self.release(platform, f"--binary={self.program}")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_an_archive_holds_the_program_its_licences_and_completions(self) -> None:
        self.pack("linux/amd64")
        with tarfile.open(self.out / LINUX.archive) as archive:
            modes = {member.name: member.mode for member in archive if member.isfile()}
            notices = archive.extractfile("THIRD-PARTY-NOTICES.txt")
            assert notices
            text = notices.read().decode()
        self.assertEqual(modes.pop("kubectl-olm"), 0o755)
        self.assertLessEqual({"LICENSE", "completions/kubectl-olm.bash"}, set(modes))
        self.assertRegex(text, r"(?m)^rustls \S+: Apache-2.0")
        self.assertIn("Permission is hereby granted", text)
        self.assertNotRegex(text, r"(?m)^(insta|protox) ")

    def test_the_manifest_holds_the_checksums_of_exactly_the_archives_that_exist(self) -> None:
        self.pack("linux/amd64")
        self.pack("windows/amd64")
        with zipfile.ZipFile(self.out / WINDOWS.archive) as archive:
            self.assertEqual(archive.read("kubectl-olm.exe"), b"a program")
        expected = [
            (name, hashlib.sha256((self.out / name).read_bytes()).hexdigest())
            for name in (LINUX.archive, WINDOWS.archive)
        ]
        manifest = (self.out / "olm.yaml").read_text()
        self.assertEqual(re.findall(r'uri: .*/(.*)\n *sha256: "(.*)"', manifest), expected)
        sums = (self.out / "SHA256SUMS").read_text().splitlines()
        self.assertEqual(sums, [f"{checksum}  {name}" for name, checksum in expected])

    def test_packing_twice_gives_the_same_bytes(self) -> None:
        self.pack("linux/amd64")
        first = (self.out / LINUX.archive).read_bytes()
        self.program.touch()
        self.pack("linux/amd64")
        self.assertEqual((self.out / LINUX.archive).read_bytes(), first)

    def test_a_release_needs_every_platform(self) -> None:
        for platform in PLATFORMS[:-1]:
            (self.out / platform.archive).touch()
        self.assertIn(f"no archive of {TAG} for windows/amd64", self.release("--complete").stderr)
        self.assertFalse((self.out / "olm.yaml").exists())
        (self.out / WINDOWS.archive).touch()
        self.assertEqual(self.release("--complete").returncode, 0)

    def test_the_tag_must_be_the_version(self) -> None:
        self.assertIn(f"Cargo.toml says {TAG}", self.release("--tag=v0.0.0").stderr)
        self.assertEqual(self.release(f"--tag={TAG}").returncode, 0)

    def test_a_program_that_names_a_loader_is_not_static(self) -> None:
        def elf(*kinds: int) -> bytes:
            header = struct.pack("<32xQ14xHH6x", 64, 56, len(kinds))
            return header + b"".join(struct.pack("<I52x", kind) for kind in kinds)

        self.assertTrue(needs_loader(elf(6, 3, 1)))
        self.assertFalse(needs_loader(elf(6, 1, 1)))

"""Reads the image back as a container runtime does, from the index down to the files."""

import gzip
import hashlib
import io
import json
import subprocess
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path
from typing import Any

import archive
from archive import Member
from project import PLATFORMS, ROOT


class Image(unittest.TestCase):
    def setUp(self) -> None:
        self.out = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.out / "roots.pem").write_text("roots")
        for platform in PLATFORMS[:2]:
            names = ("kubectl-olm", "LICENSE", "THIRD-PARTY-NOTICES.txt")
            members = [Member(name, f"{name} for {platform.arch}".encode()) for name in names]
            archive.write(self.out / platform.archive, members, 0)

    def build(self, *words: str) -> subprocess.CompletedProcess[str]:
        flags = [f"--out={self.out}", f"--certificates={self.out / 'roots.pem'}", *words]
        command = [sys.executable, str(ROOT / "packaging/image.py"), *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def blob(self, descriptor: dict[str, Any]) -> bytes:
        name = f"blobs/{descriptor['digest'].replace(':', '/')}"
        blob = file_of((self.out / "image.tar").read_bytes(), name)
        self.assertEqual(f"sha256:{hashlib.sha256(blob).hexdigest()}", descriptor["digest"])
        self.assertEqual(len(blob), descriptor["size"])
        return blob

    def test_each_platform_runs_its_own_program_as_a_user_who_is_not_root(self) -> None:
        self.assertEqual(self.build().stderr, "")
        top = json.loads(file_of((self.out / "image.tar").read_bytes(), "index.json"))
        images = json.loads(self.blob(top["manifests"][0]))["manifests"]
        architectures = [image["platform"]["architecture"] for image in images]
        self.assertEqual(architectures, ["amd64", "arm64"])
        for image, architecture in zip(images, architectures):
            manifest = json.loads(self.blob(image))
            config = json.loads(self.blob(manifest["config"]))
            layer = gzip.decompress(self.blob(manifest["layers"][0]))
            diff_id = f"sha256:{hashlib.sha256(layer).hexdigest()}"
            self.assertEqual(config["rootfs"]["diff_ids"], [diff_id])
            self.assertEqual(config["config"]["User"], "65532:65532")
            program = file_of(layer, "usr/local/bin/kubectl-olm")
            self.assertEqual(program, f"kubectl-olm for {architecture}".encode())
            self.assertEqual(file_of(layer, "etc/ssl/certs/ca-certificates.crt"), b"roots")
            with tarfile.open(fileobj=io.BytesIO(layer)) as files:
                modes = {member.name: member.mode for member in files}
            self.assertEqual((modes["tmp"], modes["usr/local/bin/kubectl-olm"]), (0o1777, 0o755))

    def test_building_twice_gives_the_same_bytes(self) -> None:
        self.build()
        first = (self.out / "image.tar").read_bytes()
        (self.out / "image.tar").unlink()
        self.build()
        self.assertEqual((self.out / "image.tar").read_bytes(), first)

    def test_a_release_needs_every_linux_platform(self) -> None:
        self.assertIn("for linux/ppc64le", self.build("--complete").stderr)
        self.assertFalse((self.out / "image.tar").exists())


def file_of(tar: bytes, name: str) -> bytes:
    with tarfile.open(fileobj=io.BytesIO(tar)) as files:
        file = files.extractfile(name)
        assert file
        return file.read()

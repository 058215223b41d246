#!/usr/bin/env python3
"""Builds release archives into dist/, and fills the krew manifest from the archives there."""

import argparse
import hashlib
import json
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import archive
import manifest
import notices
from archive import Member
from project import PLATFORMS, PLUGIN, ROOT, TAG, Platform, ReleaseError, output_of, source_date

SOURCE_MANIFEST = ROOT / "krew-manifest.yaml"


def main() -> None:
    by_name = {str(platform): platform for platform in PLATFORMS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "platforms", nargs="*", metavar="PLATFORM", help=f"what to build: {', '.join(by_name)}"
    )
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="in place of dist/")
    parser.add_argument("--binary", type=Path, help="pack this program, unchecked; build nothing")
    parser.add_argument("--tag", help="fail unless this is the tag of the crate's version")
    parser.add_argument("--complete", action="store_true", help="fail if an archive is missing")
    args = parser.parse_args()
    if unknown := set(args.platforms) - set(by_name):
        parser.error(f"no platform {', '.join(sorted(unknown))}; there are {', '.join(by_name)}")
    if args.binary and len(args.platforms) != 1:
        parser.error("--binary needs exactly one platform")
    if args.tag not in (None, TAG):
        raise ReleaseError(f"the tag is {args.tag}, but Cargo.toml says {TAG}")

    args.out.mkdir(parents=True, exist_ok=True)
    for platform in (by_name[name] for name in args.platforms):
        binary = args.binary or build(platform)
        pack(platform, binary, None if args.binary else notices.c_library(platform), args.out)
    write_manifests(args.out, args.complete)


def build(platform: Platform) -> Path:
    # zig brings the C compiler, the linker and the C library. macOS needs Apple's SDK as well.
    verb = "build" if platform.os == "darwin" else "zigbuild"
    if verb == "zigbuild" and not shutil.which("cargo-zigbuild"):
        raise ReleaseError(f"a build for {platform} needs: pip install -r packaging/requirements.txt")
    command = ["cargo", verb, "--locked", "--profile", "dist", "--target", platform.target]
    if platform.os == "linux":
        flags = '["-C","target-feature=+crt-static"]'
        command += ["--config", f"target.{platform.target}.rustflags={flags}"]
    subprocess.run(command, cwd=ROOT, check=True)

    metadata = json.loads(output_of("cargo", "metadata", "--no-deps", "--format-version=1"))
    binary = Path(metadata["target_directory"], platform.target, "dist", platform.binary)
    program = binary.read_bytes()
    if platform.os == "linux" and needs_loader(program):
        raise ReleaseError(f"{binary} is not static; is RUSTFLAGS set?")
    print(f"built {binary}: {len(program) / 1e6:.1f} MB")
    return binary


def needs_loader(elf: bytes) -> bool:
    """Whether a 64-bit little-endian ELF program has a PT_INTERP header."""
    pt_interp = 3
    (table,) = struct.unpack_from("<Q", elf, 0x20)
    size, count = struct.unpack_from("<HH", elf, 0x36)
    kinds = (struct.unpack_from("<I", elf, table + index * size)[0] for index in range(count))
    return pt_interp in kinds


def pack(platform: Platform, binary: Path, libc: notices.CLibrary | None, out: Path) -> None:
    files = [ROOT / "LICENSE", *sorted((ROOT / "completions").iterdir())]
    third_party = notices.third_party_notices(platform, libc)
    members = [
        Member(platform.binary, binary.read_bytes(), 0o755),
        Member("THIRD-PARTY-NOTICES.txt", third_party.encode()),
        *(Member(file.relative_to(ROOT).as_posix(), file.read_bytes()) for file in files),
    ]
    archive.write(out / platform.archive, members, source_date())
    print(f"wrote {out / platform.archive}")


def write_manifests(out: Path, must_be_complete: bool) -> None:
    checksums = {
        platform: hashlib.sha256((out / platform.archive).read_bytes()).hexdigest()
        for platform in PLATFORMS
        if (out / platform.archive).is_file()
    }
    missing = ", ".join(str(platform) for platform in PLATFORMS if platform not in checksums)
    if missing and must_be_complete:
        raise ReleaseError(f"{out} has no archive of {TAG} for {missing}")

    source = SOURCE_MANIFEST.read_text(encoding="utf-8")
    current = manifest.filled(source, dict.fromkeys(PLATFORMS, ""))
    if current != source:
        write_text(SOURCE_MANIFEST, current)
    if checksums:
        sums = (f"{checksum}  {platform.archive}\n" for platform, checksum in checksums.items())
        write_text(out / "SHA256SUMS", "".join(sums))
        # krew-index wants the file named after the plugin.
        installable = manifest.without_comments(manifest.filled(source, checksums))
        write_text(out / f"{PLUGIN}.yaml", installable)
    if missing:
        print(f"no archive, and so no checksum, for {missing}")


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
    print(f"wrote {path}")


if __name__ == "__main__":
    try:
        main()
    except (ReleaseError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")

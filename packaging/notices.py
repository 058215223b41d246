"""The licences of everything that is linked into the program."""

import json
import re
import shutil
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from project import PROGRAM, Platform, output_of

LICENCE_FILE = re.compile(r"(licen[cs]e|copying|copyright|notice|unlicense)", re.IGNORECASE)
RULE = "=" * 79
C_LIBRARIES = {
    "linux": ("musl", "MIT, https://musl.libc.org", "libc/musl/COPYRIGHT"),
    "windows": ("mingw-w64", "ZPL-2.1, https://www.mingw-w64.org", "libc/mingw/COPYING"),
}


@dataclass(frozen=True)
class CLibrary:
    name: str
    terms: str
    licence: str


def third_party_notices(platform: Platform, libc: CLibrary | None) -> str:
    """A list of the parts, then each distinct licence text once."""
    parts = ["The Rust standard library: MIT OR Apache-2.0, https://www.rust-lang.org"]
    users: defaultdict[str, list[str]] = defaultdict(list)
    if libc:
        parts.append(f"{libc.name}: {libc.terms}")
        parts.append("LLVM libunwind: Apache-2.0 WITH LLVM-exception, https://llvm.org")
        users[libc.licence].append(libc.name)
    for crate in linked_crates(platform):
        name = f"{crate['name']} {crate['version']}"
        texts = licence_texts(Path(crate["manifest_path"]).parent)
        address = crate["repository"] or f"https://crates.io/crates/{crate['name']}"
        parts.append(f"{name}: {crate['license'] or 'see below'}, {address}")
        if not texts:
            authors = ", ".join(crate["authors"]) or "its contributors"
            parts.append(f"  The crate ships no licence file. It is by {authors}.")
        for text in texts:
            users[text].append(name)
    sections = [f"{PROGRAM} for {platform} contains:", "\n".join(parts)]
    for text, names in users.items():
        sections += ["\n".join([RULE, *names, RULE]), text]
    return "\n\n".join(sections) + "\n"


def linked_crates(platform: Platform) -> list[dict[str, Any]]:
    # `cargo metadata` alone would also list what only tests and build scripts use.
    tree = output_of(
        *("cargo", "tree", "--locked", "--edges=normal,no-proc-macro", "--prefix=none"),
        f"--target={platform.target}",
    )
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    metadata = output_of(
        "cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", platform.target
    )
    return [
        crate
        for crate in json.loads(metadata)["packages"]
        if (crate["name"], crate["version"]) in linked and crate["name"] != PROGRAM
    ]


def licence_texts(crate: Path) -> list[str]:
    """Subfolders count: ring and mimalloc carry other projects' code."""
    files = sorted(
        path
        for path in crate.rglob("*")
        if LICENCE_FILE.match(path.name) and path.is_file() and path.suffix != ".rs"
    )
    texts = (path.read_text(encoding="utf-8", errors="replace").strip() for path in files)
    return list(dict.fromkeys(texts))


def c_library(platform: Platform) -> CLibrary | None:
    """The copy that zig links into the program. On macOS it is part of the system."""
    if platform.os not in C_LIBRARIES:
        return None
    name, terms, file = C_LIBRARIES[platform.os]
    zig = ["zig"] if shutil.which("zig") else [sys.executable, "-m", "ziglang"]
    # The answer is JSON or ZON, depending on zig's version.
    (library,) = re.findall(r'lib_dir"?\s*[:=]\s*"(.+?)"', output_of(*zig, "env"))
    return CLibrary(name, terms, Path(library, file).read_text(encoding="utf-8").strip())

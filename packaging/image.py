#!/usr/bin/env python3
"""Builds dist/image.tar, an OCI image for each Linux platform whose archive is in dist/."""

import argparse
import gzip
import hashlib
import importlib
import json
import sys
import tarfile
import time
from pathlib import Path, PurePosixPath

import archive
import project
from archive import Member
from project import PLATFORMS, PROGRAM, ROOT, TAG, Platform, ReleaseError

Json = dict[str, object]

# A number, because the kubelet cannot check runAsNonRoot against a name.
USER = 65532
MEDIA_TYPE = "application/vnd.oci.image"
LABELS = {
    "org.opencontainers.image.title": PROGRAM,
    "org.opencontainers.image.description": project.DESCRIPTION,
    "org.opencontainers.image.source": project.REPOSITORY,
    "org.opencontainers.image.version": TAG,
    "org.opencontainers.image.licenses": project.LICENCE,
}
CERTIFICATES_NOTICE = b"""\
/etc/ssl/certs/ca-certificates.crt holds Mozilla's root certificates, as certifi publishes them:
MPL-2.0, https://mozilla.org/MPL/2.0/, https://github.com/certifi/python-certifi
"""


class Layout:
    """The files of an OCI image layout."""

    def __init__(self) -> None:
        self.files = {"oci-layout": encode({"imageLayoutVersion": "1.0.0"})}

    def add(self, kind: str, blob: bytes) -> Json:
        """Stores a blob and returns its descriptor."""
        self.files[f"blobs/{digest(blob).replace(':', '/')}"] = blob
        return {"mediaType": f"{MEDIA_TYPE}.{kind}", "digest": digest(blob), "size": len(blob)}

    def add_document(self, kind: str, fields: Json) -> Json:
        header = {"schemaVersion": 2, "mediaType": f"{MEDIA_TYPE}.{kind}", "annotations": LABELS}
        return self.add(kind, encode(header | fields))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="in place of dist/")
    parser.add_argument("--certificates", type=Path, help="a PEM bundle, in place of certifi's")
    parser.add_argument("--complete", action="store_true", help="fail if an archive is missing")
    args = parser.parse_args()

    linux = [platform for platform in PLATFORMS if platform.os == "linux"]
    built = [platform for platform in linux if (args.out / platform.archive).is_file()]
    if not built or (args.complete and built != linux):
        missing = ", ".join(str(platform) for platform in linux if platform not in built)
        raise ReleaseError(f"{args.out} has no archive of {TAG} for {missing}; run release.py")
    certificates = (args.certificates or certifi_bundle()).read_bytes()

    layout, mtime = Layout(), project.source_date()
    images = [
        add_image(layout, platform, root_files(args.out / platform.archive, certificates), mtime)
        for platform in built
    ]
    index = layout.add_document("index.v1+json", {"manifests": images})
    index["annotations"] = {"org.opencontainers.image.ref.name": TAG}
    layout.files["index.json"] = encode({"schemaVersion": 2, "manifests": [index]})
    members = [Member(name, content) for name, content in layout.files.items()]
    archive.write(args.out / "image.tar", with_folders(members), mtime)
    print(f"wrote {args.out / 'image.tar'} for {', '.join(map(str, built))}: {index['digest']}")


def certifi_bundle() -> Path:
    try:
        return Path(importlib.import_module("certifi").where())
    except ImportError as error:
        raise ReleaseError("the image needs: pip install -r packaging/requirements.txt") from error


def root_files(release: Path, certificates: bytes) -> list[Member]:
    """The program comes from the release archive, so that both ship the same bytes."""
    with tarfile.open(release) as files:

        def read(name: str) -> bytes:
            file = files.extractfile(name) if name in files.getnames() else None
            if file is None:
                raise ReleaseError(f"{release} has no file {name}")
            return file.read()

        return [
            Member(f"usr/local/bin/{PROGRAM}", read(PROGRAM), 0o755),
            Member("licenses/LICENSE", read("LICENSE")),
            Member("licenses/THIRD-PARTY-NOTICES.txt", read("THIRD-PARTY-NOTICES.txt")),
            Member("licenses/CERTIFICATES.txt", CERTIFICATES_NOTICE),
            Member("etc/ssl/certs/ca-certificates.crt", certificates),
            Member("tmp/", b"", 0o1777),
        ]


def with_folders(members: list[Member]) -> list[Member]:
    parents = {parent for member in members for parent in PurePosixPath(member.name).parents[:-1]}
    folders = [Member(f"{parent}/", b"", 0o755) for parent in parents]
    return sorted(folders + members, key=lambda member: member.name)


def add_image(layout: Layout, platform: Platform, files: list[Member], mtime: int) -> Json:
    layer = archive.as_tar(with_folders(files), mtime)
    runs_on = {"os": platform.os, "architecture": platform.arch}
    config: Json = {
        **runs_on,
        "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(mtime)),
        "rootfs": {"type": "layers", "diff_ids": [digest(layer)]},
        "config": {
            "User": f"{USER}:{USER}",
            "Entrypoint": [PROGRAM],
            # OpenShift picks another user, and /tmp is the one folder that any user may write.
            "Env": ["PATH=/usr/local/bin", "HOME=/tmp"],
            "Labels": LABELS,
        },
    }
    manifest: Json = {
        "config": layout.add("config.v1+json", encode(config)),
        "layers": [layout.add("layer.v1.tar+gzip", gzip.compress(layer, mtime=mtime))],
    }
    return layout.add_document("manifest.v1+json", manifest) | {"platform": runs_on}


def encode(document: object) -> bytes:
    return json.dumps(document, sort_keys=True, separators=(",", ":")).encode()


def digest(blob: bytes) -> str:
    return f"sha256:{hashlib.sha256(blob).hexdigest()}"


if __name__ == "__main__":
    try:
        main()
    except (ReleaseError, OSError, tarfile.TarError) as error:
        sys.exit(f"error: {error}")

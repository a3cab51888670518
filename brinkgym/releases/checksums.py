"""A bundle's SHA256SUMS, in the form that `sha256sum -c` reads."""

import re
from collections.abc import Iterator
from hashlib import file_digest
from pathlib import Path

from brinkgym.releases.bundle import Bundle

_LINE = re.compile(r"([0-9a-f]{64}) [ *](?:\./)?(.+)")


def write_checksums(bundle: Bundle) -> None:
    lines = [f"{digest}  {name}\n" for name, digest in _digests(bundle).items()]
    bundle.checksums_file.write_bytes("".join(lines).encode())


def checksum_problems(bundle: Bundle) -> Iterator[str]:
    file = bundle.checksums_file
    if not file.is_file():
        yield f"{file.name} is missing."
        return
    found, listed = _digests(bundle), set()
    for number, line in enumerate(file.read_text("utf-8", "replace").splitlines(), start=1):
        if not (entry := _LINE.fullmatch(line)):
            yield f"{file.name}, line {number} is damaged."
            continue
        digest, name = entry.groups()
        listed.add(name)
        if name not in found:
            yield f"{name} is missing."
        elif found[name] != digest:
            yield f"{name} does not match its checksum."
    yield from (f"{name} is not part of the release." for name in found if name not in listed)


def is_clutter(path: Path) -> bool:
    """Whether this is a file that Finder or Explorer leaves in the folders that it shows."""
    return path.name in (".DS_Store", "Thumbs.db", "desktop.ini") or path.name.startswith("._")


def _digests(bundle: Bundle) -> dict[str, str]:
    digests = {}
    for path in sorted(bundle.path.rglob("*")):
        if path.is_file() and path != bundle.checksums_file and not is_clutter(path):
            with path.open("rb") as file:
                name = path.relative_to(bundle.path).as_posix()
                digests[name] = file_digest(file, "sha256").hexdigest()
    return digests

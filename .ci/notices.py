"""Writes LICENSE-THIRD-PARTY from the crates that the wheel links. With --check it only compares."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
NOTICES = ROOT / "LICENSE-THIRD-PARTY"
TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
NOTICE_FILE = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE)

PREFACE = """\
The transmat-counter wheel is a combined work. It statically links Rust's standard library (MIT OR Apache-2.0, with
tables under Unicode-3.0; copyright The Rust Project Contributors) and the crates below.
"""

Crate = dict[str, Any]


def cargo(*words: str) -> str:
    return subprocess.check_output(
        ["cargo", *words, "--quiet", "--locked", "--features", "python"], cwd=ROOT, text=True
    )


def linked_crates() -> list[Crate]:
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *(f"--target={name}" for name in TARGETS))
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", *(f"--filter-platform={name}" for name in TARGETS)))
    crates = [crate for crate in metadata["packages"] if (crate["name"], "v" + crate["version"]) in linked]
    return sorted((crate for crate in crates if crate["name"] != "transmat"), key=lambda crate: str(crate["name"]))


def is_covered(expression: str, declared: set[str]) -> bool:
    """Whether the declared licences are enough for one way to meet a crate's expression."""
    choices = (re.split(" OR |/", term.strip("()")) for term in expression.split(" AND "))
    return all(declared.intersection(choice) for choice in choices)


def notices(crates: list[Crate]) -> str:
    index = []
    # Both by a text's words, so that copies which differ only in layout are given once.
    texts: dict[str, str] = {}
    holders: dict[str, list[str]] = {}
    for crate in crates:
        files = sorted(Path(crate["manifest_path"]).parent.iterdir())
        files = [file for file in files if file.is_file() and NOTICE_FILE.match(file.name)]
        authors = "" if files or not crate["authors"] else ", by " + ", ".join(crate["authors"])
        index.append(f"{crate['name']}: {crate['license']}{authors}, {crate['repository']}")
        for file in files:
            text = file.read_text(encoding="utf-8").strip("\n")
            words = " ".join(text.split())
            texts.setdefault(words, text)
            holders.setdefault(words, []).append(crate["name"])
    sections = (f"{'=' * 80}\n{', '.join(dict.fromkeys(holders[words]))}\n\n{text}\n" for words, text in texts.items())
    return "\n".join([PREFACE, *dict.fromkeys(index), "", *sections])


def main() -> None:
    crates = linked_crates()
    declared = re.findall('^license = "(.*)"', (ROOT / "pyproject.toml").read_text(), re.MULTILINE)[0].split(" AND ")
    for crate in crates:
        if not is_covered(crate["license"], set(declared)):
            sys.exit(f"the licence in pyproject.toml does not cover {crate['name']}: {crate['license']}")
    if "--check" not in sys.argv:
        NOTICES.write_text(notices(crates), encoding="utf-8")
    elif NOTICES.read_text(encoding="utf-8") != notices(crates):
        sys.exit(f"{NOTICES.name} is out of date; run .ci/notices.py")


if __name__ == "__main__":
    main()

"""The peer of the benchmark: a regular expression and sqlite-utils, giving one flat table with full-text search.

Usage: peer.py DB FOLDER
"""
import pathlib
import re
import sys
from collections.abc import Iterator

from sqlite_utils import Database

SIGNATURE = re.compile(r" \(\[#(?P<pr>\d+)\]\(\S+\), \[@(?P<author>\S+)\]\(\S+\)\)( \[SIG (?P<sigs>.+)\])?")


def notes(folder: pathlib.Path) -> Iterator[dict[str, str]]:
    version = ""
    for path in sorted(folder.glob("*.md")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# v"):
                version = line.removeprefix("# v")
            elif found := SIGNATURE.search(line):
                yield {"version": version, "text": line[: found.start()], **found.groupdict()}


Database(sys.argv[1])["notes"].insert_all(notes(pathlib.Path(sys.argv[2]))).enable_fts(["text"])

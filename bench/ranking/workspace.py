"""The repositories that the ranking learns from, and the folder that holds what is made of them."""

import csv
import json
import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
# Large files that are of no use to a search.
NOT_TEXT = "*.bin *.gif *.gz *.jar *.mp4 *.png *.zip *.recording */grid.json"

Json = dict[str, Any]


@dataclass(frozen=True)
class Repository:
    """A row of repositories.tsv."""

    name: str
    # `fit` or `validate`.
    use: str
    url: str
    # The commit that is indexed.
    tree: str
    # The commits from `tree` to this one are mined, so no question is asked of code that has its fix.
    # A dash mines nothing.
    history_until: str


@dataclass(frozen=True)
class Chunk:
    path: str
    purpose: str
    name: str
    kind: str
    doc: str
    start_line: int
    end_line: int
    content: str


@dataclass(frozen=True)
class Pair:
    """A question and what answers it."""

    source: str
    question: str
    files: list[str]
    # A path and a line for each chunk that answers it. Empty if only the files are known.
    lines: list[tuple[str, int]]


def read_repositories(path: Path) -> list[Repository]:
    with path.open() as rows:
        return [Repository(**row) for row in csv.DictReader(rows, delimiter="\t")]


def read_lines(path: Path) -> list[Json]:
    with path.open() as lines:
        return [json.loads(line) for line in lines]


def write_lines(path: Path, rows: Iterable[Json]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


@dataclass(frozen=True)
class Workspace:
    root: Path
    # Holds `inquest` and `examples/measure`.
    programs: Path

    def path(self, folder: str, name: str) -> Path:
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        return self.root / folder / name

    def git(self, repository: Repository, *arguments: str) -> bytes:
        clone = self.path("clones", repository.name)
        if not clone.exists():
            subprocess.run(["git", "clone", "--bare", "--", repository.url, clone], check=True)
        return subprocess.run(["git", "-C", clone, *arguments], stdout=subprocess.PIPE, check=True).stdout

    def check_out(self, repository: Repository) -> None:
        tree = self.path("trees", repository.name)
        tree.mkdir(exist_ok=True)
        binaries = [f":!{pattern}" for pattern in NOT_TEXT.split()]
        archive = self.git(repository, "archive", repository.tree, "--", *binaries)
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)

    def index(self, name: str) -> None:
        environment = os.environ | {"INQUEST_HOME": str(self.path("homes", name))}
        command = [str(self.programs / "inquest"), "index", "--no-vectors", str(self.path("trees", name))]
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)

    def index_folder(self, name: str) -> str:
        return str(next(self.path("homes", name).glob("repos/*/index")))

    def measure(self, *arguments: str, given: str = "") -> bytes:
        command = [str(self.programs / "examples" / "measure"), *arguments]
        return subprocess.run(command, input=given.encode(), stdout=subprocess.PIPE, check=True).stdout

    def chunks(self, name: str) -> list[Chunk]:
        lines = self.measure("chunks", self.index_folder(name)).splitlines()
        return [Chunk(**json.loads(line)) for line in lines]

    def pairs(self, name: str) -> list[Pair]:
        return [Pair(**row) for row in read_lines(self.path("pairs", f"{name}.jsonl"))]

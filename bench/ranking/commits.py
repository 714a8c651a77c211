"""Mines commits: the message is a question, and the functions that the commit changed are its answer."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from workspace import Chunk, Pair, Repository, Workspace

EXTENSIONS = "c cc cpp cs ex go h hpp java js jsx kt php py rb rs scala swift ts tsx"
MOST_FILES = 3
MOST_CHUNKS = 6
MOST_TEST_LINES = 25
CHORE = re.compile(
    r"\b(typos?|lint\w*|bump|release|revert|merge|renam\w+|refactor\w*|clean ?up|style|format(ting)?|docs?"
    r"|docstrings?|comments?|mypy|typing|type hints?|annotations?|clippy|chore|tests?|unused|wip|pep ?\d+)\b",
    re.IGNORECASE,
)
# As in "fix(parser): ", "[core] " and "plumbing: format, ". Authors name the module there, and users cannot.
PREFIX = re.compile(r"^(\[[^]]*\]:? *|[\w./,*!() -]{1,32}: +)+")
REFERENCE = re.compile(r"\(?(?:(?:fix|clos|resolv|ref)\w*:? +)?(?:#|gh-)\d+\)?", re.IGNORECASE)
TRAILER = re.compile(r"^\s*([A-Z][\w]*(-\w+)+|Fixes|Closes|References):.*$", re.MULTILINE)
COMMENT = re.compile(r"(#|//|/?\*)")
TEST_PATH = re.compile(r"test|spec", re.IGNORECASE)
TEST_SCAFFOLD = re.compile(r"\s*(@|#\[|(async )?(def|fn|func) |(it|describe|context)\b|public )")


@dataclass
class Commit:
    subject: str
    body: str
    # For each path, its hunks. Each line of one starts with a space, `+` or `-`.
    hunks: dict[str, list[list[str]]] = field(default_factory=lambda: defaultdict(list))


def log(workspace: Workspace, repository: Repository) -> str:
    kept = workspace.path("logs", repository.name)
    if not kept.exists():
        options = ["--no-merges", "--no-renames", "--diff-filter=M", "-U2", "--format=%x00%x01%s%x01%b%x01"]
        commits = f"{repository.tree}..{repository.history_until}"
        paths = [f"*.{extension}" for extension in EXTENSIONS.split()]
        kept.write_bytes(workspace.git(repository, "log", *options, commits, "--", *paths, ":!*dist/*"))
    return kept.read_bytes().decode(errors="replace")


def parse(text: str) -> Iterator[Commit]:
    for entry in text.split("\0\1")[1:]:
        subject, body, patch = entry.split("\1", 2)
        commit = Commit(subject, body)
        for of_file in patch.split("\ndiff --git a/")[1:]:
            path = of_file.split(" b/", 1)[0]
            commit.hunks[path] = [hunk.split("\n")[1:] for hunk in of_file.split("\n@@ ")[1:]]
        yield commit


class Locator:
    """Finds the chunks that a later commit changes, by those of its lines that the tree has once."""

    def __init__(self, chunks: list[Chunk]) -> None:
        self.holders: dict[str, dict[str, Chunk | None]] = defaultdict(dict)
        for chunk in chunks:
            if chunk.purpose != "source":
                continue
            holders = self.holders[chunk.path]
            for line in map(str.strip, chunk.content.split("\n")):
                if len(line) > 8:
                    holders[line] = chunk if holders.get(line, chunk) is chunk else None

        self.namesakes: dict[str, list[str]] = defaultdict(list)
        for path in self.holders:
            self.namesakes[PurePath(path).stem].append(path)

    def in_tree(self, path: str) -> str | None:
        """The source file that a later path means. If it was moved, that is the one that ends most like it."""
        if path in self.holders or TEST_PATH.search(path):
            return path if path in self.holders else None
        namesakes = self.namesakes[PurePath(path).stem]
        if len(namesakes) > 1:
            namesakes = [it for it in namesakes if PurePath(it).parent.name == PurePath(path).parent.name]
        return namesakes[0] if len(namesakes) == 1 else None

    def changed_by(self, path: str, hunk: list[str]) -> list[Chunk]:
        holders = self.holders[path]
        edits = [line[1:].strip() for line in hunk if line.startswith(("+", "-"))]
        if all(not edit or COMMENT.match(edit) for edit in edits):
            return []
        removed = {holders.get(line[1:].strip()) for line in hunk if line.startswith("-")}
        around = {holders.get(line[1:].strip()) for line in hunk if line.startswith(" ")}
        found = [chunk for chunk in removed if chunk]
        if found:
            return sorted(found, key=lambda chunk: chunk.start_line)
        found = [chunk for chunk in around if chunk]
        return found if len(found) == 1 else []


def labelled(text: str, chunks: list[Chunk]) -> Iterator[tuple[Commit, list[Chunk]]]:
    """The small commits that say what they are for, each with the chunks that it changes."""
    locator = Locator(chunks)
    subjects = set()
    for commit in parse(text):
        paths = {path: found for path in commit.hunks if (found := locator.in_tree(path))}
        if CHORE.search(commit.subject) or not 1 <= len(paths) <= MOST_FILES:
            continue
        commit.subject = REFERENCE.sub("", PREFIX.sub("", commit.subject)).strip()
        commit.body = REFERENCE.sub("", TRAILER.sub("", commit.body)).strip()
        changed = [
            chunk
            for path, in_tree in paths.items()
            for hunk in commit.hunks[path]
            for chunk in locator.changed_by(in_tree, hunk)
        ]
        # A change to a function often needs an import too.
        changed = list(dict.fromkeys([chunk for chunk in changed if chunk.kind != "module"] or changed))
        is_telling = len(commit.subject.split()) >= 4 and commit.subject not in subjects
        if is_telling and 1 <= len(changed) <= MOST_CHUNKS:
            subjects.add(commit.subject)
            yield commit, changed


def reproduction(commit: Commit) -> str:
    """The test code that a commit adds, which is much like the code that a bug report pastes."""
    hunks = [hunk for path, hunks in commit.hunks.items() if TEST_PATH.search(path) for hunk in hunks]
    added = [line[1:] for hunk in hunks for line in hunk if line.startswith("+") and line[1:].strip()]
    return "\n".join([line for line in added if not TEST_SCAFFOLD.match(line)][:MOST_TEST_LINES])


def without_names(text: str, changed: list[Chunk]) -> str:
    """Most who report a bug do not know which function has it."""
    for chunk in changed:
        for name in (chunk.name.split(".")[-1], chunk.path.split("/")[-1]):
            if re.search(r"[_.]|[a-z][A-Z]", name):
                text = re.sub(rf"\b{re.escape(name)}\b", "it", text)
    return text


def pairs(commit: Commit, changed: list[Chunk], chance: random.Random) -> Iterator[Pair]:
    """The subject is a short question. With a body or a new test, it is also the title of a report."""
    files = sorted({chunk.path for chunk in changed})
    lines = [(chunk.path, chunk.start_line) for chunk in changed]
    yield Pair("commit", commit.subject, files, lines)
    code = reproduction(commit)
    if len(commit.body.split()) < 15 and code.count("\n") < 3:
        return
    text = f"{commit.subject}\n{commit.body[:2000]}"
    if chance.random() < 0.6:
        text = without_names(text, changed)
    yield Pair("report", f"{text}\n\n```\n{code}\n```" if code else text, files, lines)

"""Mines what describes code in place: a doc comment its function, and a test's name what the test calls.

Each description is then hidden from the tree, or the question would be found word for word.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from workspace import Chunk, Pair

FUNCTIONS = ("function", "method")
MOST_CALLED = 3
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def summary(chunk: Chunk) -> str:
    """The first sentence of a doc comment, without the name that Go and C start it with."""
    paragraph = " ".join(chunk.doc.split("\n\n")[0].split())
    sentence = re.split(r"(?<=[a-z)`])\.(?: |$)| @|:param", paragraph)[0]
    return sentence.removeprefix(chunk.name.split(".")[-1] + " ")


def documented(chunks: list[Chunk]) -> Iterator[tuple[Chunk, Pair]]:
    for chunk in chunks:
        question = summary(chunk)
        is_function = chunk.purpose == "source" and chunk.kind in FUNCTIONS
        if is_function and 5 <= len(question.split()) <= 30 and question[0].isalpha():
            yield chunk, Pair("doc", question, [chunk.path], [(chunk.path, chunk.start_line)])


def tests(chunks: list[Chunk]) -> Iterator[tuple[Chunk, Pair]]:
    """The tests with a telling name that call only a few functions, each of which has no namesake."""
    functions = defaultdict(list)
    for chunk in chunks:
        if chunk.purpose == "source" and chunk.kind in FUNCTIONS:
            functions[chunk.name.split(".")[-1]].append(chunk)
    for test in chunks:
        words = [word.lower() for word in WORD.findall(test.name.split(".")[-1]) if word.lower() != "test"]
        if test.purpose != "test" or test.kind != "test" or len(words) < 4:
            continue
        names = sorted(set(re.findall(r"(\w{5,})\(", test.content)))
        called = [functions[name][0] for name in names if len(functions[name]) == 1]
        if 1 <= len(called) <= MOST_CALLED:
            lines = [(chunk.path, chunk.start_line) for chunk in called]
            yield test, Pair("test", " ".join(words), sorted({path for path, _ in lines}), lines)


def hide(tree: Path, chunk: Chunk, pair: Pair) -> bool:
    """Takes a pair's description out of its chunk and keeps the line numbers. False if it is not there."""
    path = tree / chunk.path
    lines = path.read_bytes().decode(errors="surrogateescape").split("\n")
    span = slice(chunk.start_line - 1, chunk.end_line)
    if pair.source == "test":
        pattern, kept = re.escape(chunk.name.split(".")[-1]), "test_it"
    else:
        pattern, kept = r"[\s/*#]+".join(map(re.escape, pair.question.split())), ""
    text = "\n".join(lines[span])
    found = re.search(pattern, text)
    if not found:
        return False
    line_ends = "".join(re.findall(r"\n[ \t/*#]*", found[0]))
    lines[span] = (text[: found.start()] + kept + line_ends + text[found.end() :]).split("\n")
    path.write_bytes("\n".join(lines).encode(errors="surrogateescape"))
    return True

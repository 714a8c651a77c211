"""Indexes one repository, and writes down its pairs of a question and the code that answers it."""

import random
from dataclasses import asdict

import commits
import descriptions
import written
from workspace import Chunk, Json, Pair, Repository, Workspace, write_lines

MOST_COMMITS = 600
MOST_DOCS = 150
MOST_TESTS = 60
# Hiding more of a repository's doc comments than this share would change how the rest are ranked.
HIDDEN_SHARE = 0.25


def mine(workspace: Workspace, repository: Repository) -> list[Pair]:
    name = repository.name
    workspace.check_out(repository)
    workspace.index(name)
    chunks = workspace.chunks(name)
    pairs = list(written.pairs(name, chunks))
    docs = list(descriptions.documented(chunks))
    texts = [describing(pair.question, [chunk]) for chunk, pair in docs]

    if repository.history_until != "-":
        chance = random.Random(name)
        labelled = list(commits.labelled(commits.log(workspace, repository), chunks))
        texts += [
            describing(f"{commit.subject} {commit.body[:600]}", changed) for commit, changed in labelled
        ]
        asked_of = {line for pair in pairs for line in pair.lines}
        docs = [(chunk, pair) for chunk, pair in docs if pair.lines[0] not in asked_of]
        tests = list(descriptions.tests(chunks))
        described = chance.sample(docs, min(MOST_DOCS, int(HIDDEN_SHARE * len(docs))))
        described += chance.sample(tests, min(MOST_TESTS, len(tests)))
        tree = workspace.path("trees", name)
        pairs += [pair for chunk, pair in described if descriptions.hide(tree, chunk, pair)]
        # The oldest are nearest to the tree.
        for commit, changed in labelled[-MOST_COMMITS:]:
            pairs += commits.pairs(commit, changed, chance)
        workspace.index(name)

    write_lines(workspace.path("pairs", f"{name}.jsonl"), map(asdict, pairs))
    write_lines(workspace.path("texts", f"{name}.jsonl"), texts)
    return pairs


def describing(text: str, chunks: list[Chunk]) -> Json:
    """What `words.py` learns from: a description, and the names and the rest of the code that it is about."""
    names = " ".join(chunk.name.split(".")[-1] for chunk in chunks)
    paths = " ".join(f"{chunk.path.rsplit('/')[-1]} {chunk.name}" for chunk in chunks)
    code = [
        line
        for chunk in chunks
        for line in map(str.strip, chunk.content.split("\n"))
        if line.strip("\"'") not in chunk.doc and not commits.COMMENT.match(line)
    ]
    return {"text": text, "names": names, "code": " ".join([paths, *code])}

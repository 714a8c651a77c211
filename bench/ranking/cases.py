"""Holds measured pairs as arrays, and scores a ranking of them."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workspace import Workspace

Array = NDArray[Any]

# The kinds of pair. Reports and the written styles are what users ask, and the others only resemble that.
SOURCES = ["long", "topic", "plain", "report", "commit", "doc", "test"]
MOST_CANDIDATES = 112
DEPTH = 10
ABSENT = -1e4
# As in `components/shared/search/src/rank/model.rs`.
SUPPORT = 2.0


@dataclass(frozen=True)
class Cases:
    """Each array has a row for each pair, and all but the first three a column for each candidate."""

    source: Array
    expected_files: Array
    expected_chunks: Array
    # The candidates of a file are neighbours. A column that holds no candidate has the file -1.
    file_number: Array
    is_file: Array
    is_chunk: Array
    features: Array

    def __len__(self) -> int:
        return len(self.source)

    def take(self, rows: Array) -> "Cases":
        return Cases(*(getattr(self, field.name)[rows] for field in fields(self)))


def joined(all_cases: Iterable[Cases]) -> Cases:
    parts = list(all_cases)
    return Cases(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Cases)))


def measure(workspace: Workspace, name: str) -> None:
    pairs = workspace.pairs(name)
    width = 4 + len(json.loads(workspace.measure("features")))
    given = "".join(json.dumps(asdict(pair)) + "\n" for pair in pairs)
    output = workspace.measure("pairs", workspace.index_folder(name), given=given)
    rows = np.frombuffer(output, dtype="<f4").reshape(-1, width)
    table = np.zeros((len(pairs), MOST_CANDIDATES, width), dtype=np.float16)
    table[:, :, 1] = -1
    starts = np.searchsorted(rows[:, 0], np.arange(len(pairs) + 1))
    for number in range(len(pairs)):
        of_pair = rows[starts[number] : starts[number + 1]][:MOST_CANDIDATES]
        table[number, : len(of_pair)] = of_pair
    np.savez(
        workspace.path("cases", f"{name}.npz"),
        source=np.array([SOURCES.index(pair.source) for pair in pairs], dtype=int),
        expected_files=np.array([len(pair.files) for pair in pairs], dtype=int),
        expected_chunks=np.array([len(pair.lines) for pair in pairs], dtype=int),
        file_number=table[:, :, 1].astype(np.int16),
        is_file=table[:, :, 2] > 0,
        is_chunk=table[:, :, 3] > 0,
        features=table[:, :, 4:],
    )


def load(workspace: Workspace, names: Iterable[str]) -> Cases:
    return joined(Cases(**np.load(workspace.path("cases", f"{name}.npz"))) for name in names)


def ranked(points: Array, file: Array, support: Array) -> tuple[Array, Array]:
    """One pair's candidates in the order that search gives them, and the best of each file in order."""
    points = points[file >= 0].astype(np.float64)
    file = file[file >= 0]
    order = np.argsort(-points, kind="stable")
    best = order[np.unique(file[order], return_index=True)[1]]
    points[best] += np.log(np.bincount(file, np.exp(points - points[best][file])))
    if len(best):
        first = best[points[best].argmax()]
        others = best[best != first]
        points[others] = np.minimum(points[others] + SUPPORT * support[others], points[first] - 1e-6)
    return np.argsort(-points, kind="stable"), best[np.argsort(-points[best], kind="stable")]


def figures(cases: Cases, points: Array, support: Array) -> dict[str, dict[str, float]]:
    """For each source, the means over its pairs. `support` is the feature `FileCalled`."""
    gains = 1 / np.log2(np.arange(DEPTH) + 2)
    found: dict[str, dict[str, list[float]]] = {}
    for row in range(len(cases)):
        chunks, files = ranked(points[row], cases.file_number[row], support[row])
        file_hits = cases.is_file[row][files[:DEPTH]]
        chunk_hits = cases.is_chunk[row][chunks[:DEPTH]]
        of_pair = {
            "file first": file_hits[:1].any(),
            "file in five": file_hits[:5].any(),
            "NDCG@10": gains[: len(file_hits)] @ file_hits / gains[: cases.expected_files[row]].sum(),
        }
        if cases.expected_chunks[row]:
            of_pair |= {"chunk first": chunk_hits[:1].any(), "chunk in five": chunk_hits[:5].any()}
        for name, value in of_pair.items():
            found.setdefault(SOURCES[cases.source[row]], {}).setdefault(name, []).append(float(value))
    means = {}
    for source in (source for source in SOURCES if source in found):
        count = {"pairs": float(len(found[source]["file first"]))}
        means[source] = count | {name: float(np.mean(values)) for name, values in found[source].items()}
    return means

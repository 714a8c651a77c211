"""Reads the questions in `questions/`, which a model wrote and labelled.

A row has a style, a question and its answers, with tabs between them. An answer is `PATH`, `PATH:LINE` or
`PATH:NAME`.
"""

from collections.abc import Iterator

from workspace import HERE, Chunk, Pair


def pairs(repository: str, chunks: list[Chunk]) -> Iterator[Pair]:
    path = HERE / "questions" / f"{repository}.tsv"
    for row in path.read_text().splitlines() if path.exists() else []:
        style, question, answers = row.split("\t")
        places = [answer.partition(":")[::2] for answer in answers.split()]
        lines = [(file, line) for file, place in places for line in lines_of(chunks, file, place)]
        yield Pair(style, question, sorted({file for file, _ in places}), lines)


def lines_of(chunks: list[Chunk], file: str, place: str) -> list[int]:
    if not place or place.isdigit():
        return [int(place)] if place else []
    in_file = [chunk for chunk in chunks if chunk.path == file]
    # A short class is one chunk, with its methods.
    for name in (place, place.rpartition(".")[0]):
        if lines := [chunk.start_line for chunk in in_file if name and chunk.name == name]:
            return lines
    raise SystemExit(f"{file} defines no {place}; correct the label in {HERE / 'questions'}")

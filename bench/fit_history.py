#!/usr/bin/env python3
"""Fits the weights that rank commits and a review's tests, and measures them on repositories left out.

usage: fit_history.py commits INQUEST CLONES CACHE QUESTIONS.jsonl...
       fit_history.py tests INQUEST CLONES CACHE REPOSITORY...

CLONES holds a full clone of each repository of history/repositories.tsv. What Inquest reports is kept in the
file CACHE, so a second run only fits. `commits` takes questions such as history/commits.jsonl, whose
`deciding_commit` is null if the repository has none. `tests` takes real commits that changed both source and
existing tests, and reviews only their source part.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
HEADER = "//! The weight of each signal, in log-odds. `bench/fit_history.py` writes this file.\n\n"
EVENTS = ["Decided", "Added", "Removed"]
SIGNAL = re.compile(r'\("(\w+)", ([-\d.e]+)\)')
TEST_PATH = re.compile(r"(^|[/_.-])(tests?|specs?)([/_.-]|$)|Tests?\.")
SOURCE_PATH = re.compile(r"\.(py|go|rs|js|ts|tsx|rb|java|cs|php|kt|c|h|cpp)$")
COMMITS_OF_REPOSITORY = 15
FOLDS = 4
# How strongly weights are drawn to 0, and each event's own weights to the shared ones.
SHRINKAGE = 0.15
SHRINKAGE_OF_EVENT = 0.3
# The questions were written by reading commits, so their words are in messages more often than a user's are.
# A deciding commit's weights therefore go halfway to those of `rough_score`, which rests on the lines.
ROUGH = {
    "log_authorship": 4.6,
    "in_message_or_lines": 3.0,
    "in_message": 1.0,
    "in_merge": 1.0,
    "files_changed": -0.5,
    "size_of_edit": -0.5,
    "says_maintenance": -1.0,
    "changes_no_code": -2.0,
}
# Those for tests go halfway to these, which were set by hand, since they are fitted on few commits.
BY_HAND = {
    "same_name": 3.0,
    "shared_path_terms": 2.0,
    "same_folder": 0.5,
    "changed_together": 5.0,
    "ever_changed_together": 1.0,
    "reaches": 2.0,
    "calls_directly": 1.0,
    "has_changed_words": 2.0,
    "changed_lately": 1.5,
    "has_no_test": -2.0,
}
PRIORS = {"Decided": ROUGH, "tests": BY_HAND}

Weights = dict[str, float]


@dataclass
class Choice:
    """The candidates of one question, each with its signals, and those that are right."""

    repository: str
    group: str
    candidates: dict[str, Weights]
    right: list[str]
    has_answer: bool = True


def run(*command: str | Path, stdin: str = "", log: str = "") -> subprocess.CompletedProcess[str]:
    variables = {**os.environ, "INQUEST_LOG": log, "NO_COLOR": "1"}
    return subprocess.run(
        command, input=stdin, capture_output=True, text=True, errors="replace", env=variables, check=True
    )


def logged(log: str, message: str, key: str) -> dict[str, Weights]:
    found = {}
    for line in log.splitlines():
        if message in line and (name := re.search(key + r'="([^"]*)"', line)):
            found[name[1]] = {signal: float(value) for signal, value in SIGNAL.findall(line)}
    return found


def commit_choices(inquest: str, clones: Path, files: list[str]) -> Iterator[Choice]:
    for line in (line for file in files for line in Path(file).read_text().splitlines()):
        question = json.loads(line)
        ask = ["ask", "--preset", "offline", "--repo", str(clones / question["repo"]), question["question"]]
        log = run(inquest, *ask, log="inquest_commits=trace").stderr
        candidates = logged(log, "scored a commit", "commit")
        event = next((event for event in EVENTS if f"event={event}" in log or f"::{event}" in log), "Decided")
        right = question["deciding_commit"]
        yield Choice(
            question["repo"], event, candidates, [right if right in candidates else "none"], bool(right)
        )


def changes_with_tests(clone: Path) -> list[tuple[str, list[str], list[str]]]:
    """The newest commits that changed a few source files and a few existing tests, the oldest first."""
    found = []
    log = run("git", "-C", clone, "log", "--no-merges", "-2000", "--name-status", "--format=%x00%H").stdout
    for commit, *lines in (entry.strip().splitlines() for entry in log.split("\0")[1:]):
        files = [line.split("\t") for line in lines if SOURCE_PATH.search(line)]
        tests = [file[-1] for file in files if TEST_PATH.search(file[-1]) and file[0] == "M"]
        sources = [file[-1] for file in files if not TEST_PATH.search(file[-1])]
        if 1 <= len(tests) <= 5 and 1 <= len(sources) <= 5:
            found.append((commit, sources, tests))
    return found[:COMMITS_OF_REPOSITORY][::-1]


def test_choices(inquest: str, clones: Path, names: list[str]) -> Iterator[Choice]:
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            run("git", "clone", "--shared", clones / name, folder)
            for commit, sources, tests in changes_with_tests(clones / name):
                run("git", "-C", folder, "checkout", "--force", f"{commit}^")
                diff = run("git", "-C", folder, "diff", f"{commit}^", commit, "--", *sources).stdout
                review = ["review", "--preset", "offline", "--repo", folder, "-"]
                log = run(inquest, *review, stdin=diff, log="inquest_engine::review=trace").stderr
                yield Choice(name, "tests", logged(log, "scored a test file", "path"), tests)
            run(inquest, "repos", "remove", folder)


def scores(choice: Choice, weights: Weights) -> dict[str, float]:
    def weight(signal: str) -> float:
        return weights.get(signal, 0.0) + weights.get(f"{choice.group} {signal}", 0.0)

    return {
        name: sum(weight(signal) * value for signal, value in signals.items())
        for name, signals in choice.candidates.items()
    }


def fit(choices: list[Choice]) -> Weights:
    weights = ascend(choices, {}, lambda _: True, rounds=80)
    for key in weights:
        group, _, signal = key.partition(" ")
        if group in PRIORS and "none" not in signal:
            weights[key] += (PRIORS[group].get(signal, 0.0) - weights[signal] - weights[key]) / 2
    return ascend(choices, weights, lambda key: "none" in key, rounds=25)


def ascend(choices: list[Choice], weights: Weights, is_free: Callable[[str], bool], rounds: int) -> Weights:
    """Makes the right candidates likely under a softmax, by gradient ascent with Adam's steps."""
    speed: Weights = {}
    spread: Weights = {}
    for step in range(1, rounds + 1):
        slope = {key: -(SHRINKAGE_OF_EVENT if " " in key else SHRINKAGE) * weights[key] for key in weights}
        # The odds of "none of these" may be as large as they need to be.
        slope["none"] = 0.0
        for choice in choices:
            odds = {name: math.exp(score) for name, score in scores(choice, weights).items()}
            total, right = sum(odds.values()), sum(odds.get(name, 0.0) for name in choice.right)
            for name, signals in choice.candidates.items() if right else ():
                error = odds[name] / right * (name in choice.right) - odds[name] / total
                for signal, value in signals.items() if abs(error) > 1e-4 else ():
                    for key in (signal, f"{choice.group} {signal}"):
                        slope[key] = slope.get(key, 0.0) + error * value
        for key, value in ((key, value) for key, value in slope.items() if is_free(key)):
            speed[key] = 0.8 * speed.get(key, 0.0) + 0.2 * value
            spread[key] = 0.95 * spread.get(key, 0.0) + 0.05 * value * value
            size = 0.25 * (1 - step / (rounds + 1))
            weights[key] = weights.get(key, 0.0) + size * speed[key] / (math.sqrt(spread[key]) + 1e-6)
    return weights


def place(choice: Choice, weights: Weights) -> int:
    """Where the first right candidate comes, from 1."""
    ranked = sorted(scores(choice, weights).items(), key=lambda scored: -scored[1])
    names = [name for name, _ in ranked if name != "none"]
    return next((at for at, name in enumerate(names, 1) if name in choice.right), 1000)


def report(choices: list[Choice]) -> None:
    repositories = sorted({choice.repository for choice in choices})
    places: dict[str, list[int]] = {}
    for left_out in (repositories[fold::FOLDS] for fold in range(FOLDS)):
        weights = fit([choice for choice in choices if choice.repository not in left_out])
        for choice in (choice for choice in choices if choice.repository in left_out and choice.has_answer):
            places.setdefault(choice.group, []).append(place(choice, weights))
    for group, found in places.items():
        first, three, listed = (sum(at <= most for at in found) / len(found) for most in (1, 3, 999))
        print(f"{group:8} {len(found):4}  first {first:.0%}  first three {three:.0%}  shortlist {listed:.0%}")


def write(choices: list[Choice], groups: list[str], file: str, declaration: str) -> None:
    weights = fit(choices)
    signals = {signal: None for choice in choices for each in choice.candidates.values() for signal in each}
    lines = []
    for signal in signals:
        values = [weights.get(signal, 0.0) + weights.get(f"{group} {signal}", 0.0) for group in groups]
        written = ", ".join(f"{round(value, 1) + 0.0}" for value in values)
        lines.append(f'    ("{signal}", {written if len(groups) == 1 else f"[{written}]"}),\n')
    (PROJECT / file).write_text(f"{HEADER}{declaration} = &[\n{''.join(lines)}];\n")


def cached(cache: Path, gather: Callable[[], Iterator[Choice]]) -> list[Choice]:
    if not cache.exists():
        cache.write_text(json.dumps([asdict(choice) for choice in gather()]))
    return [Choice(**choice) for choice in json.loads(cache.read_text())]


def main() -> None:
    if len(sys.argv) < 6 or sys.argv[1] not in ("commits", "tests"):
        sys.exit(__doc__)
    what, inquest, clones, cache, *rest = sys.argv[1:]
    if what == "commits":
        choices = cached(Path(cache), lambda: commit_choices(inquest, Path(clones), rest))
        about = "/// For a commit that decided, added and removed something.\n"
        declaration = about + "pub const WEIGHTS: &[(&str, [f64; 3])]"
        write(choices, EVENTS, "components/shared/commits/src/ranking/weights.rs", declaration)
    else:
        choices = cached(Path(cache), lambda: test_choices(inquest, Path(clones), rest))
        write(
            choices, ["tests"], "host/engine/src/review/test_weights.rs", "pub const WEIGHTS: &[(&str, f64)]"
        )
    report(choices)


if __name__ == "__main__":
    main()

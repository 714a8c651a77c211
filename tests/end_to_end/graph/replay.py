"""Stands in for codebase-memory-mcp: replay.py FOLDER ARGUMENT...

Answers with the first recording in FOLDER that has the same arguments and input, and adds each call
to FOLDER/calls.jsonl. A recording whose `stdin` is null matches any input.
"""

import json
import sys
from pathlib import Path


def meaning(stdin: str) -> dict[str, object]:
    """A recording made without `format` still shows how a tool fails, or what its plain text is."""
    return {key: value for key, value in json.loads(stdin or "{}").items() if key != "format"}


def main(folder: Path, words: list[str]) -> int:
    stdin = sys.stdin.read()
    with (folder / "calls.jsonl").open("a", encoding="utf-8") as calls:
        calls.write(json.dumps({"words": words, "arguments": json.loads(stdin or "{}")}) + "\n")
    for path in sorted(folder.glob("*.json")):
        recording = json.loads(path.read_bytes())
        if recording["argv"][1:] != words:
            continue
        if recording["stdin"] is None or meaning(recording["stdin"]) == meaning(stdin):
            sys.stdout.write(recording["stdout"])
            sys.stderr.write(recording["stderr"])
            return int(recording["exit_code"])
    print("error: no recording matches this call", file=sys.stderr)
    return 3


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))

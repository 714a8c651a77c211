"""Stands in for codebase-memory-mcp: replay.py FOLDER ARGUMENT...

Answers with the first recording in FOLDER that has the same arguments and input, and adds each call
to FOLDER/calls.jsonl. A recording whose `stdin` is null matches any input.
"""

import json
import sys
from pathlib import Path

# What Inquest adds to a call so that later releases give whole replies.
DEFAULTS = {
    "changed_limit",
    "detail",
    "diagnostics",
    "limit",
    "max_output_tokens",
    "max_rows",
    "mode",
    "module_limit",
    "path_limit",
    "source_max_lines",
    "source_mode",
}


def matches(recorded: str, sent: str) -> bool:
    """A recording made without `format` still shows how a tool fails, or what its plain text is."""
    then, now = json.loads(recorded or "{}"), json.loads(sent or "{}")
    keys = (then.keys() | (now.keys() - DEFAULTS)) - {"format"}
    return all(then.get(key) == now.get(key) for key in keys)


def main(folder: Path, words: list[str]) -> int:
    stdin = sys.stdin.read()
    with (folder / "calls.jsonl").open("a", encoding="utf-8") as calls:
        calls.write(json.dumps({"words": words, "arguments": json.loads(stdin or "{}")}) + "\n")
    for path in sorted(folder.glob("*.json")):
        recording = json.loads(path.read_bytes())
        if recording["argv"][1:] != words:
            continue
        if recording["stdin"] is None or matches(recording["stdin"], stdin):
            sys.stdout.write(recording["stdout"])
            sys.stderr.write(recording["stderr"])
            return int(recording["exit_code"])
    print("error: no recording matches this call", file=sys.stderr)
    return 3


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))

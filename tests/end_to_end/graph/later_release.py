"""Stands in for codebase-memory-mcp 0.11: later_release.py ROOT ARGUMENT...

Like that release, it prints text unless it is asked for JSON, and cuts its lists short unless it is given limits.
Its one project is `p`, at ROOT. It has 300 files, of which the one numbered 100 has changed since it was indexed.
"""

import json
import sys
from typing import Any

FILES = [f"f{number:03}.py" for number in range(300)]
STALE = FILES[100]


def page(items: list[Any], arguments: dict[str, Any], key: str, default: int) -> tuple[list[Any], bool]:
    limit = min(arguments.get(key, default), arguments.get("max_output_tokens", 3200) // 20)
    return items[:limit], len(items) > limit


def reply(root: str, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    if tool == "list_projects":
        stats = {"nodes": 7} if arguments.get("detail") == "stats" else {}
        return {"projects": [{"name": "p", "root_path": root, **stats}], "has_more": False}
    if tool == "query_graph":
        rows, more = page([[path] for path in FILES], arguments, "max_rows", 200)
        return {"rows": rows, "has_more": more}
    if tool == "check_index_coverage":
        paths, more = page(arguments["paths"], arguments, "path_limit", 20)
        states = {STALE: "metadata_changed"}
        checked = [{"path": path, "freshness": states.get(path, "metadata_match")} for path in paths]
        return {"paths": checked, "path_has_more": more}
    if tool == "detect_changes":
        changed, more = page(FILES, arguments, "changed_limit", 20)
        return {"base": "main", "merge_base": "a1", "changed_files": changed, "changed_has_more": more}
    if tool == "manage_adr":
        return {"content": "We keep cents."} if arguments.get("mode") == "get" else {"headings": []}
    if tool == "get_code_snippet":
        source = {"source": "class Cart: ..."} if arguments.get("source_mode") == "full" else {"members": []}
        return {"qualified_name": "p.f000.Cart", "file_path": f"{root}/{FILES[0]}", **source}
    return {"status": "ready", "root_path": root}


def main(root: str, words: list[str]) -> None:
    arguments = json.loads(sys.stdin.read() or "{}")
    body = reply(root, words[-1], arguments)
    tree = "\n".join(f"{key}: {value}" for key, value in body.items())
    text = json.dumps(body) if arguments.get("format") == "json" else tree
    print(json.dumps({"content": [{"type": "text", "text": text}], "isError": False}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])

"""Measures what Inquest adds to a call of the code graph's program: graph_overhead.py INQUEST [ROUNDS]

The program is a shell script that answers at once. Each round runs it directly, through a running
`inquest mcp`, and through `inquest graph`, in turn, so that a busy machine slows all three alike.
Processor time is given too, since a busy machine changes that far less.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ARGUMENTS = json.dumps({"project": "shop", "query": "total"})
# One page of a search, as the program's default limit gives it.
REPLY = {"rows": [[f"shop.pricing.total_{n}", "Function", "shop/pricing.py", "14-19"] for n in range(50)]}


def install(folder: Path) -> Path:
    envelope = {"content": [{"type": "text", "text": json.dumps(REPLY)}], "structuredContent": REPLY}
    program = folder / "codebase-memory-mcp"
    program.write_text(f"#!/bin/sh\nread -r input\nprintf '%s\\n' '{json.dumps(envelope)}'\n")
    program.chmod(0o755)
    return program


def exchange(server: subprocess.Popen[str], method: str, params: object) -> str:
    assert server.stdin and server.stdout
    message = {"jsonrpc": "2.0", "id": time.monotonic_ns() % 2**31, "method": method, "params": params}
    print(json.dumps(message), file=server.stdin, flush=True)
    return server.stdout.readline()


def processor_ms() -> float:
    """Of the children that have ended, and of their own."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) * 1e3


def measure(
    ways: dict[str, Callable[[], str]], rounds: int
) -> tuple[dict[str, list[float]], dict[str, float]]:
    times: dict[str, list[float]] = {name: [] for name in ways}
    work = dict.fromkeys(ways, 0.0)
    for _ in range(rounds):
        for name, call in ways.items():
            started, before = time.perf_counter(), processor_ms()
            printed = call()
            times[name].append((time.perf_counter() - started) * 1e3)
            work[name] += processor_ms() - before
            if "total_49" not in printed:
                sys.exit(f"{name} did not give the reply: {printed}")
    return times, work


def main(inquest: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = str(install(Path(folder)))
        env = os.environ | {"INQUEST_HOME": folder, "INQUEST_GRAPH_CLI": program}

        def run(*words: str) -> str:
            return subprocess.check_output(words, input=ARGUMENTS, text=True, env=env)

        pipe = subprocess.PIPE
        with subprocess.Popen([inquest, "mcp"], stdin=pipe, stdout=pipe, text=True, env=env) as server:
            about = {"name": "bench", "version": "1"}
            exchange(
                server,
                "initialize",
                {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about},
            )
            print('{"jsonrpc":"2.0","method":"notifications/initialized"}', file=server.stdin, flush=True)
            call = {"name": "codebase_search_graph", "arguments": json.loads(ARGUMENTS)}
            ways: dict[str, Callable[[], str]] = {
                "directly": lambda: run(program, "cli", "--json", "search_graph"),
                "inquest mcp": lambda: exchange(server, "tools/call", call),
                "inquest graph": lambda: run(inquest, "graph", "search_graph", "-"),
            }
            times, work = measure(ways, rounds)
            before = processor_ms()
        work["inquest mcp"] = processor_ms() - before
    direct = statistics.median(times["directly"])
    for name, taken in times.items():
        median = statistics.median(taken)
        added = (work[name] - work["directly"]) / rounds
        print(f"{name:14} median {median:6.2f} ms: adds {median - direct:6.2f} ms, {added:6.2f} of processor")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 200)

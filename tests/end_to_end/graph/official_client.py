"""Drives `inquest mcp` with the official MCP client: official_client.py INQUEST MODE CALLS

CALLS is a JSON list of [tool, arguments]. Prints what the client saw, as JSON.
"""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(inquest: str, mode: str, calls: str) -> None:
    progress: list[str | None] = []

    async def note(_done: float, _total: float | None, message: str | None) -> None:
        progress.append(message)

    server = StdioServerParameters(command=inquest, args=["mcp"], env=dict(os.environ))
    async with Client(server, mode=mode, read_timeout_seconds=600) as client:
        tools = (await client.list_tools()).tools
        results = [
            await client.call_tool(tool, arguments, progress_callback=note)
            for tool, arguments in json.loads(calls)
        ]
        seen = {
            "instructions": client.instructions,
            "tools": [tool.model_dump(mode="json", by_alias=True) for tool in tools],
            "results": [result.model_dump(mode="json", by_alias=True) for result in results],
            "progress": progress,
        }
    print(json.dumps(seen))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))

"""Lists, calls and cancels with the official MCP client, in each era. Argument: the jg binary."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

REVISIONS = {"legacy": "2025-11-25", "2026-07-28": "2026-07-28", "auto": "2026-07-28"}


async def use(client):
    names = [tool.name for tool in (await client.list_tools()).tools]
    assert names == ["search", "show", "grep", "outline"], names

    # The judge never answers this question, so only a cancellation can end its search.
    try:
        await asyncio.wait_for(client.call_tool("search", {"query": "retry STALL"}), 1)
        raise AssertionError("the stalled search returned")
    except TimeoutError:
        pass

    messages = []

    async def note_progress(_progress, _total, message):
        messages.append(message)

    for name, arguments in [
        ("search", {"query": "where is the retry delay computed"}),
        ("show", {"targets": ["retry_delay"]}),
        ("grep", {"pattern": "NEEDLE"}),
        ("outline", {"path": "src/retry.py"}),
    ]:
        result = await client.call_tool(name, arguments, progress_callback=note_progress)
        assert not result.is_error and "retry_delay" in result.content[0].text, result
    assert "scanning" in messages, messages


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=["mcp", "--concurrency=1"], env=dict(os.environ))
    for mode, revision in REVISIONS.items():
        async with Client(server, mode=mode) as client:
            assert client.protocol_version == revision, client.protocol_version
            await use(client)


asyncio.run(main())

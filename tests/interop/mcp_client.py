"""Lists, searches and cancels with the official MCP client. Argument: the jg binary."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=["mcp", "--concurrency=1"], env=dict(os.environ))
    async with Client(server) as client:
        assert [tool.name for tool in (await client.list_tools()).tools] == ["search"]

        # The judge never answers this question, so only a cancellation can end its search.
        try:
            await asyncio.wait_for(client.call_tool("search", {"query": "retry STALL"}), 1)
            raise AssertionError("the stalled search returned")
        except TimeoutError:
            pass

        result = await client.call_tool("search", {"query": "where is the retry delay computed"})
        assert not result.is_error and "Backoff.retry_delay" in result.content[0].text, result


asyncio.run(main())

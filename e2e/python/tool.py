"""Calls one tool of a kubeflow-mcp server over its standard input, and prints the answer as JSON."""

import argparse
import asyncio
import importlib
import json
import os
import sys
from pathlib import Path
from typing import Any


async def call(tool: str, arguments: dict[str, Any]) -> Any:
    # kubeflow-mcp has an environment of its own, which a type checker does not see.
    client = importlib.import_module("fastmcp.client")
    program = str(Path(sys.executable).with_name("kubeflow-mcp"))
    server = client.StdioTransport(program, ["serve", "-p", "data-scientist", "--no-banner"], env=dict(os.environ))
    async with client.Client(server) as session:
        return (await session.call_tool(tool, arguments)).structured_content


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("tool")
    parser.add_argument("arguments", type=json.loads)
    options = parser.parse_args()
    print(json.dumps(asyncio.run(call(options.tool, options.arguments))))


if __name__ == "__main__":
    main()

"""Talks to java/Client.java, which holds Kafka's admin client and the producers."""

import asyncio
import json
from typing import Any

from . import DrillError


class Client:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self.process = process
        self._turn = asyncio.Lock()

    async def call(self, action: str, **arguments: object) -> Any:
        assert self.process.stdin and self.process.stdout
        async with self._turn:
            self.process.stdin.write(json.dumps({"do": action, **arguments}).encode() + b"\n")
            line = await self.process.stdout.readline()
        reply = json.loads(line) if line else {"error": "the client exited"}
        if "error" in reply:
            raise DrillError(f"{action}: {reply['error']}")
        return reply["result"]

"""One Kafka or ZooKeeper server: its process, its disk, and the supervisor that restarts it."""

import asyncio
import re
import shutil
import signal
import time
import uuid
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path

from .network import Host
from .outages import Outage
from .sandbox import mount_memory, resize_memory
from .simulator import Node
from .story import Machine

JVM_START_S = 1.0
SPARE_BYTES = 2**20  # A file system cannot shrink below what it holds, and the server writes meanwhile.

# The first line that a server logs once it can register, vote or serve.
READY = re.compile(
    r"^(\S+) .*(?:Incarnation \S+ of broker \d+ in cluster \S+ is now STARTING"
    r"|Creating /brokers/ids/|Kafka Server started|binding to port)",
    re.MULTILINE,
)
# A restarted controller says that it has started only after an election, which is no part of its startup.
VOTING = re.compile(r"^(\S+) .*(?:Completed transition to|binding to port)", re.MULTILINE)
SERVING = re.compile(r"Kafka Server started|\[KafkaServer id=\d+\] started")


def kafka_uuid() -> str:
    return "A" + urlsafe_b64encode(uuid.uuid4().bytes).decode()[1:22]  # It must not start with a dash.


class Server:
    def __init__(self, node: Node, host: Host, directory: Path, machine: Machine) -> None:
        self.node = node
        self.host = host
        self.properties = directory / f"{host.name}.properties"
        self.disk = directory / "disks" / host.name
        self.log_dirs = [self.disk / str(number) for number in range(machine.log_dirs if node.broker else 1)]
        self._machine = machine
        self._capacity = machine.disk if node.broker else None
        self._mount_disk()
        self.history: list[tuple[float, str]] = []
        self.last_clean_exit = 0.0
        self._blank_disk = directory / "disks" / f"{host.name}.blank"
        self._runs: list[tuple[float, Path]] = []
        self._process: asyncio.subprocess.Process | None = None
        self._holds = 0
        self._pauses = 0
        self._released = asyncio.Event()
        self._released.set()
        self.absent = False
        self.set_absent(node.spare)

    async def supervise(self, command: list[str]) -> None:
        shutil.copytree(self.disk, self._blank_disk)
        while True:
            while self._holds:  # One fault may begin just as another ends.
                await self._released.wait()
            await self._run(command)
            if self._capacity and any(shutil.disk_usage(log_dir).free == 0 for log_dir in self.log_dirs):
                await asyncio.sleep(self._machine.disk_full_delay)
                self._capacity *= 2
                self._size_disk()

    async def _run(self, command: list[str]) -> None:
        """A restart is drawn out to about `startup`, by a shell that takes signals in the server's place."""
        restart = bool(self._runs) or self.node.spare
        delay = self._machine.startup - JVM_START_S
        launcher = ["sh", "-c", f'sleep {delay}; exec "$@"', "sh"] if restart and delay > 0 else []
        log = self.properties.with_suffix(f".{len(self._runs)}.log")
        self._runs.append((time.time(), log))
        self.history.append((time.time(), "launch"))
        with log.open("w") as output:
            self._process = await asyncio.create_subprocess_exec(
                *launcher, *self.host.command(command), stdout=output, stderr=output
            )
        if self._holds:
            self.send(signal.SIGKILL)
        try:
            await asyncio.wait_for(self._process.wait(), self._machine.startup_deadline)
        except TimeoutError:
            if restart and self.node.broker and not self.is_serving():
                self.send(signal.SIGKILL)
        if await self._process.wait() == 128 + signal.SIGTERM:
            self.last_clean_exit = time.time()
        self.history.append((time.time(), "exit"))

    def _mount_disk(self) -> None:
        for log_dir in self.log_dirs:
            mount_memory(log_dir)
        self._size_disk()

    def _size_disk(self) -> None:
        if self._capacity:
            for log_dir in self.log_dirs:
                resize_memory(log_dir, round(self._capacity / len(self.log_dirs)))

    @contextmanager
    def held_down(self) -> Iterator[None]:
        """Keeps the supervisor from starting the server, until the last overlapping fault has ended."""
        self._hold(1)
        yield
        self._hold(-1)

    def set_absent(self, absent: bool) -> None:
        self._hold(absent - self.absent)
        self.absent = absent

    def _hold(self, change: int) -> None:
        self._holds += change
        if self._holds:
            self._released.clear()
        else:
            self._released.set()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self._pauses += 1
        self.send(signal.SIGSTOP)
        with self.held_down():  # A server that was down must not start meanwhile.
            yield
        self._pauses -= 1
        if self._pauses == 0:
            self.send(signal.SIGCONT)

    def send(self, number: signal.Signals) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.send_signal(number)

    async def end(self, number: signal.Signals) -> None:
        self.send(number)
        if self._process:
            await self._process.wait()

    def replace_disk(self) -> None:
        """As an operator would: formatted for the same node, which gives the directory a new id."""
        self._mount_disk()
        shutil.copytree(self._blank_disk, self.disk, dirs_exist_ok=True)
        for meta in self.disk.glob("*/meta.properties"):
            meta.write_text(re.sub(r"directory\.id=.*", f"directory.id={kafka_uuid()}", meta.read_text()))

    @contextmanager
    def full(self, number: int) -> Iterator[None]:
        """Leaves a log directory no space, which Kafka takes as it takes any I/O error."""
        log_dir = self.log_dirs[number]
        usage = shutil.disk_usage(log_dir)
        resize_memory(log_dir, usage.used + SPARE_BYTES)
        filler = log_dir / "filler"
        with suppress(OSError):
            filler.write_bytes(bytes(2 * SPARE_BYTES))
        yield
        resize_memory(log_dir, usage.total)
        filler.unlink()

    def segment_sizes(self) -> dict[Path, int]:
        sizes = {}
        with suppress(FileNotFoundError):  # The server may delete a replica meanwhile.
            for segment in self.disk.glob("*/*/*.log"):
                if not segment.parent.name.startswith("__cluster_metadata"):
                    sizes[segment] = segment.stat().st_size
        return sizes

    def is_ready(self) -> bool:
        return bool(self._runs and READY.search(self._runs[-1][1].read_text()))

    def is_serving(self) -> bool:
        running = self._process and self._process.returncode is None
        return bool(running and SERVING.search(self._runs[-1][1].read_text()))

    def downtimes(self, start: float) -> list[Outage]:
        """When no process ran, on a clock that begins at `start`."""
        exits, launches = (
            [clock - start for clock, what in self.history if what == kind] for kind in ("exit", "launch")
        )
        return [Outage(*spell) for spell in zip(exits, [*launches[1:], float("inf")], strict=False)]

    def starts(self, first: int = 0) -> list[tuple[float, float]]:
        """When each process from the `first` on was launched, and when it could register or vote, if ever."""
        sign = READY if self.node.broker else VOTING
        ready = [(launch, sign.search(log.read_text())) for launch, log in self._runs[first:]]
        return [(launch, datetime.fromisoformat(line[1]).timestamp()) for launch, line in ready if line]

    def startups(self) -> list[float]:
        """How long each restart took."""
        return [ready - launch for launch, ready in self.starts(first=not self.node.spare)]

"""Processes as /proc shows them."""
import os
import signal
from contextlib import suppress
from pathlib import Path


class Process:
    """Known by its start time too, so that a reused number is never signalled."""

    def __init__(self, pid: int) -> None:
        self.pid, self.folder = pid, Path(f"/proc/{pid}")
        self.started = self.stat()[19]

    def stat(self) -> list[str]:
        return (self.folder / "stat").read_text().rpartition(")")[2].split()

    def alive(self) -> bool:
        """A process whose first thread has ended holds its ports until the last has."""
        try:
            stat = self.stat()
        except OSError:
            return False
        return stat[19] == self.started and (stat[0] != "Z" or int(stat[17]) > 1)

    def signal(self, number: signal.Signals) -> None:
        if self.alive():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def cpu_s(self) -> float:
        stat = self.stat()
        return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")

    def rss_mib(self) -> float:
        return int(self.stat()[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def command(self) -> list[str]:
        return os.fsdecode((self.folder / "cmdline").read_bytes()).split("\0")[:-1]

"""The line that shows how far a long call has come."""

import shutil
import sys
import time
from typing import Any

from ._core import Progress

PATIENCE = 1.0  # Seconds; a shorter call shows nothing.


class ProgressLine:
    """Rewritten in place in a notebook or on a terminal, and gone at the end. A log gets none."""

    def __init__(self) -> None:
        self.start = time.monotonic()
        self.latest: Progress | None = None
        self.shown = False
        self.cell: Any = None

    def update(self, news: Progress | None) -> None:
        self.latest = news or self.latest
        seconds = time.monotonic() - self.start
        if seconds >= PATIENCE:
            self.show(f"{seconds:.0f} s: {self.latest or 'working'}")

    def clear(self) -> None:
        if self.shown:
            self.show("")

    def show(self, line: str) -> None:
        self.shown = True
        if self.cell:
            self.cell.update({"text/plain": line}, raw=True)
        elif (ipython := sys.modules.get("IPython")) and hasattr(ipython.get_ipython(), "kernel"):
            self.cell = ipython.display.display({"text/plain": line}, raw=True, display_id=True)
        elif sys.stderr and sys.stderr.isatty():
            print(
                "\r\033[K" + line[: shutil.get_terminal_size().columns - 1],
                end="",
                file=sys.stderr,
                flush=True,
            )

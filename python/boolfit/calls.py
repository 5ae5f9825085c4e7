"""Running a command: waiting for it, following it and stopping it."""

import atexit
import os
import re
import select
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _core
from .arguments import Arguments, MemoryFile
from .progress import ProgressLine

POLL_MS = 100
LAST_WAIT_MS = 3000
PACKAGE = (os.path.dirname(__file__) + os.sep,)
# The summary is the command's, which would claim to have written the files that stay in memory.
UNWRITTEN = re.compile(r"^\n?Wrote <\w+>(\n|: )| into <output>", re.MULTILINE)

type Kept = Callable[[Arguments], Mapping[str, str]]
"""Names the outputs that a result holds even if no file is asked for, each with its ending."""


@dataclass(frozen=True)
class Answer:
    """All that a command gave, and what it was asked."""

    options: dict[str, Any]
    summary: str
    record: str
    stopped: bool
    networks: _core.Networks | None
    files: dict[str, str]


class Call(_core.Call):
    def wait(self, milliseconds: int) -> bool:
        """Whether it has finished. Other threads and signal handlers run meanwhile."""
        poll = select.poll()
        poll.register(self, select.POLLIN)
        return bool(poll.poll(milliseconds))


unfinished: set[Call] = set()
os.register_at_fork(after_in_child=unfinished.clear)


@atexit.register
def stop_unfinished() -> None:
    """A daemon thread's call, or an abandoned one, must not work on while the process is taken down."""
    for call in list(unfinished):
        call.cancel()
        call.wait(LAST_WAIT_MS)


def follow(call: Call, quiet: bool, progress: Callable[[_core.Progress], object] | None) -> bool:
    """Wait for the end, and say whether it was interrupted. A second interrupt does not wait."""
    line = None if quiet or progress else ProgressLine()
    unfinished.add(call)
    try:
        finished = False
        while not finished:
            finished = call.wait(POLL_MS)
            news = call.take_progress()
            if progress and news:
                progress(news)
            if line and not finished:
                line.update(news)
        return False
    except BaseException as error:
        call.cancel()
        while not call.wait(POLL_MS):
            pass
        if isinstance(error, KeyboardInterrupt):
            return True
        raise
    finally:
        if call.wait(0):
            unfinished.discard(call)
        if line:
            line.clear()


def conclude(call: Call, interrupted: bool) -> _core.Outcome:
    try:
        outcome = call.outcome()
    except _core.Cancelled:
        if interrupted:
            raise KeyboardInterrupt from None
        raise TimeoutError("stopped by the time limit; nothing was written") from None
    messages = outcome.warnings
    if interrupted:
        # The command ended by itself, so the interrupt is meant for whatever comes next.
        if not outcome.stopped:
            raise KeyboardInterrupt
        messages.append("stopped by an interrupt; the result holds what was found")
    for message in messages:
        warnings.warn(message, skip_file_prefixes=PACKAGE, stacklevel=2)
    return outcome


def written(outcome: _core.Outcome, arguments: Arguments, name: str) -> str:
    if name in arguments.files:
        return outcome.file(name)
    return Path(name).read_text(encoding="utf-8") if os.path.isfile(name) else ""


def run(command: str, options: Mapping[str, Any], kept: Kept = lambda _: {}) -> Answer:
    given = {keyword: value for keyword, value in options.items() if value is not None}
    arguments = Arguments(command)
    for keyword, value in given.items():
        if keyword not in ("quiet", "progress"):
            arguments.add(keyword, value)
    command_line = arguments.command_line()
    outputs = kept(arguments)
    for keyword, ending in outputs.items():
        if keyword not in given:
            arguments.add(keyword, arguments.hold(keyword, MemoryFile("", ending=ending)))

    call = Call(command, arguments.words, command_line, arguments.files)
    outcome = conclude(call, follow(call, given.get("quiet", False), given.get("progress")))

    for keyword, stream in arguments.streams.items():
        stream.write(outcome.file(arguments.given(keyword)))
    repeatable = {key: value for key, value in given.items() if key not in ("progress", *arguments.streams)}
    return Answer(
        repeatable | arguments.inputs,
        UNWRITTEN.sub("", outcome.summary),
        outcome.record,
        outcome.stopped,
        outcome.take_networks(),
        outcome.parts | {key: written(outcome, arguments, arguments.given(key)) for key in outputs},
    )

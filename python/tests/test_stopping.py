"""Progress, interrupts, time limits and threads. The calls here never end by themselves."""

import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import boolfit
import pytest
from problems import DATASETS, FILES

# These cells do not start at rest, so under that rule a proof is far out of reach.
HARD = (str(DATASETS / "planted/pkn.sif"), str(DATASETS / "planted/data.csv"))
ENDLESS = {"rest": "both", "time_limit": 0, "threads": 1}
PATIENCE = 120


def interrupt_once(when=lambda progress: True):
    sent = []

    def follow(progress):
        if not sent and when(progress):
            sent.append(progress)
            os.kill(os.getpid(), signal.SIGINT)

    return follow


def test_an_interrupt_returns_what_was_found():
    with pytest.warns(UserWarning, match="interrupt") as warned:
        found = boolfit.identify(*HARD, **ENDLESS, progress=interrupt_once(lambda now: now.best is not None))
    assert warned[0].filename == __file__
    assert found.stopped and not found.optimal
    assert found.bound < found.score and found.networks[0].size > 0
    with pytest.raises(boolfit.UnknownFamilyError):
        len(found.family)


def test_an_interrupt_that_leaves_nothing_is_raised(no_new_files):
    with pytest.raises(KeyboardInterrupt):
        boolfit.assess(*FILES, shuffles=100_000, output="edges.csv", progress=interrupt_once())


def test_the_time_limit():
    assert boolfit.identify(*HARD, **ENDLESS | {"time_limit": 0.2}).stopped
    with pytest.raises(TimeoutError, match="time limit"):
        boolfit.assess(*FILES, shuffles=100_000, time_limit=0.1)


class EnoughError(Exception):
    pass


def test_two_calls_are_at_work_together():
    both = threading.Barrier(2, timeout=PATIENCE)

    def follow(progress):
        if progress.best is not None:
            both.wait()
            raise EnoughError(str(progress))

    with ThreadPoolExecutor(2) as pool:
        for call in [pool.submit(boolfit.identify, *HARD, **ENDLESS, progress=follow) for _ in range(2)]:
            with pytest.raises(EnoughError, match="best score"):
                call.result()


def test_threads_give_the_same_answers(fit):
    with ThreadPoolExecutor(4) as pool:
        assert {found.score for found in pool.map(lambda _: boolfit.identify(*FILES), range(8))} == {
            fit.score
        }


def test_results_cross_between_processes(fit):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert list(pool.apply(boolfit.identify, FILES).networks) == list(fit.networks)


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    script = f"import boolfit; print(boolfit.identify(*{HARD}, **{ENDLESS}).stopped)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=theirs) as child:
        os.close(theirs)
        shown = b""
        while b"best score" not in shown:
            shown += os.read(ours, 1000)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=PATIENCE)[0] == b"True\n"
    os.close(ours)


def test_the_interpreter_can_end_during_a_call():
    script = f"""
import threading, boolfit
begun = threading.Event()
options = {ENDLESS} | {{"progress": lambda _: begun.set()}}
threading.Thread(target=boolfit.identify, args={HARD}, kwargs=options, daemon=True).start()
begun.wait()
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE, check=False).returncode == 0


def test_running_out_of_memory_is_an_exception():
    script = """
import resource, boolfit, pytest
from problems import fan
pages = int(open("/proc/self/statm").read().split()[0])
resource.setrlimit(resource.RLIMIT_AS, (pages * resource.getpagesize() + (200 << 20), resource.RLIM_INFINITY))
with pytest.raises(MemoryError):
    boolfit.identify(*fan(9), rest="none", limit=0, max_memory=20_000)
assert len(boolfit.identify(*fan(1), rest="none").networks) == 7
"""
    done = subprocess.run([sys.executable, "-B", "-c", script], cwd=os.path.dirname(__file__), check=False)
    assert done.returncode == 0

"""What the tests share."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parents[2]
DATASETS = ROOT / "datasets"
NOTEBOOK = ROOT / "examples/notebook"
COMMAND = Path(sysconfig.get_path("scripts")) / "boolfit"
FILES = ("pkn.sif", "data.csv")


def command(*arguments, status=0):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def answer(record):
    """Without what differs between two runs."""
    return {
        key: value for key, value in record.items() if key not in ("command", "seconds", "peak_memory_mb")
    }


def command_answer(*arguments):
    return answer(json.loads(command(*arguments, "--json").stdout))


def fan(readouts, names=("a", "b", "c")):
    """Under rest="none", each readout needs one of seven terms: there are 7 ** readouts networks."""
    targets = [f"r{i}" for i in range(readouts)]
    edges = pd.DataFrame([{"source": name, "target": one, "sign": 1} for one in targets for name in names])
    columns = {f"TR:{name}": 1 for name in names} | {"DA:ALL": [0, 5]}
    return edges, pd.DataFrame(columns | {f"DV:{one}": [0, 1] for one in targets})

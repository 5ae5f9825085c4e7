#!/usr/bin/env python3
"""Makes a planted problem: pkn.sif, truth.csv, and data.csv from `boolfit simulate`.

The truth is a random admissible signalling network, mostly feed-forward and local, with some
long-range edges and feedback. The PKN is its graph plus decoy edges.
"""

import argparse
import random
import subprocess
from dataclasses import dataclass, fields
from itertools import chain
from pathlib import Path

BOOLFIT = Path(__file__).resolve().parents[1] / "build" / "boolfit"
NEIGHBOURHOOD = 15

Literal = tuple[int, bool]
Network = dict[int, list[list[Literal]]]


@dataclass(frozen=True)
class Shape:
    nodes: int = 100
    experiments: int = 16
    points: int = 7
    in_degree: int = 4
    hub: int = 0
    decoys: float = 0.6
    hidden: float = 0.55
    noise: float = 0.0
    missing: float = 0.0
    stimuli: int = 0
    inhibitors: int = 6
    settle: int = 0
    seed: int = 0


HELP = {
    "nodes": "nodes, stimuli included",
    "experiments": "different conditions",
    "points": "time points of each, from 0 to 30",
    "in_degree": "the most regulators of a node in the truth",
    "hub": "give one readout this many regulators in the PKN",
    "decoys": "false edges in the PKN, per node",
    "hidden": "share of the other nodes that are not measured",
    "noise": "share of the values that are flipped",
    "missing": "share of the values that are left out",
    "stimuli": "stimuli; 0 takes one node in eight, from 2 to 12",
    "inhibitors": "nodes with an inhibitor",
    "settle": "1: no feedback, cells rest at first, and every series settles",
    "seed": "the same seed gives the same problem",
}


def upstream(target: int, rng: random.Random) -> int:
    return rng.randrange(max(0, target - NEIGHBOURHOOD) if rng.random() < 0.7 else 0, target)


def regulator(target: int, nodes: int, rng: random.Random) -> int:
    if target + 1 < nodes and rng.random() < 0.15:
        return rng.randrange(target + 1, min(nodes, target + NEIGHBOURHOOD))
    return upstream(target, rng)


def signed(node: int, rng: random.Random) -> Literal:
    return node, rng.random() < 0.75


def plant(shape: Shape, stimuli: int, rng: random.Random) -> Network:
    network: Network = {}
    for target in range(stimuli, shape.nodes):
        # An upstream regulator puts every node under the control of the stimuli.
        sources = {upstream(target, rng)}
        for _ in range(shape.in_degree - 1):
            if rng.random() < 0.35:
                sources.add(upstream(target, rng) if shape.settle else regulator(target, shape.nodes, rng))
        terms: list[list[Literal]] = [[]]
        for source in rng.sample(sorted(sources), len(sources)):
            if terms[-1] and rng.random() < 0.5:
                terms.append([])
            terms[-1].append(signed(source, rng))
        network[target] = terms
    return network


def observable(network: Network, readouts: list[int]) -> Network:
    """The part that leads to a readout, which gives the same data and is admissible."""
    kept: Network = {}
    waiting = list(readouts)
    while waiting:
        node = waiting.pop()
        if node in network and node not in kept:
            kept[node] = network[node]
            waiting += [source for term in network[node] for source, _ in term]
    return kept


def sif(network: Network, shape: Shape, hub: int, rng: random.Random) -> str:
    edges = {target: dict(chain(*terms)) for target, terms in network.items()}
    for target in rng.choices(list(edges), k=round(shape.decoys * len(edges))):
        edges[target].setdefault(*signed(regulator(target, shape.nodes, rng), rng))
    while len(edges[hub]) < min(shape.hub, shape.nodes):
        edges[hub].setdefault(*signed(rng.randrange(shape.nodes), rng))
    lines = [
        f"n{source}\t{1 if positive else -1}\tn{target}\n"
        for target, sources in edges.items()
        for source, positive in sorted(sources.items())
    ]
    used = {source for sources in edges.values() for source in sources}
    return "".join(lines + [f"n{node}\n" for node in range(min(edges)) if node not in used])


def networks_csv(network: Network) -> str:
    def spelt(term: list[Literal]) -> str:
        named = sorted((f"n{node}", positive) for node, positive in term)
        return "+".join(name if positive else f"!{name}" for name, positive in named)

    columns = [f"n{node}<-{spelt(term)}" for node in sorted(network) for term in network[node]]
    return ",".join(columns) + "\n" + ",".join("1" * len(columns)) + "\n"


def generate(shape: Shape, folder: Path, boolfit: Path = BOOLFIT) -> None:
    rng = random.Random(shape.seed)
    stimuli = shape.stimuli or max(2, min(12, shape.nodes // 8))
    if shape.nodes <= stimuli or shape.points < 2 or not 0 <= shape.hidden <= 1:
        raise ValueError("a problem needs more nodes than stimuli, two points, and --hidden in [0, 1]")
    network = plant(shape, stimuli, rng)
    readouts = sorted(rng.sample(list(network), max(1, round((1 - shape.hidden) * len(network)))))
    truth = observable(network, readouts)
    inhibitors = rng.sample(sorted(truth), min(shape.inhibitors, len(truth)))

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pkn.sif").write_text(sif(network, shape, readouts[len(readouts) // 2], rng))
    (folder / "truth.csv").write_text(networks_csv(truth))
    command = [str(boolfit), "simulate", str(folder / "pkn.sif"), str(folder / "data.csv")]
    lists = {
        "--stimuli": [f"n{node}" for node in range(stimuli)],
        "--inhibitors": [f"n{node}" for node in inhibitors],
        "--readouts": [f"n{node}" for node in readouts],
        "--times": [f"{30 * point / (shape.points - 1):g}" for point in range(shape.points)],
    }
    for option, items in lists.items():
        # In pieces, since the system limits the length of one argument.
        for first in range(0, len(items), 1000):
            command += [option, ",".join(items[first : first + 1000])]
    command += ["--networks", str(folder / "truth.csv"), "--random-conditions", str(shape.experiments)]
    start, rate = ("rest", "1") if shape.settle else ("random", "0.15")
    command += ["--start", start, "--rate", rate, "--blur", "0.4", "--seed", str(shape.seed)]
    command += ["--flips", str(shape.noise), "--missing", str(shape.missing)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--boolfit", type=Path, default=BOOLFIT)
    for field in fields(Shape):
        parser.add_argument(
            "--" + field.name.replace("_", "-"),
            type=type(field.default),
            default=field.default,
            help=f"{HELP[field.name]} (default: {field.default})",
        )
    arguments = vars(parser.parse_args())
    folder, boolfit = arguments.pop("folder"), arguments.pop("boolfit")
    try:
        generate(Shape(**arguments), folder, boolfit)
    except (ValueError, OSError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()

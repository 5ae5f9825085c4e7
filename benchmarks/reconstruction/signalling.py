#!/usr/bin/env python3
"""Simulates a phosphoproteomics experiment on a random signalling network. Needs numpy.

Kinases switch each other on and off, receptors tire, and a third of the proteins are not measured. Drugs
block most of a kinase's activity. Antibodies have a background, and some show nothing else.
"""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
DRUGS = 3
STEP = 0.2  # Minutes.


@dataclass(frozen=True)
class Design:
    readouts: int
    ligands: int
    times: tuple[int, ...]
    replicates: int
    is_array: bool  # Drugs come first, time 0 has shared controls, and whole samples and batches vary.
    # Long chains, with drugs near their top that move most readouts. Each course has an offset of its own.
    is_deep: bool = False
    working: float = 0.88  # Of the antibodies. The others are blind.


DESIGNS = {
    "doses": Design(20, 2, (0, 1, 2, 4, 6, 10, 15, 30, 45, 60, 120), 3, is_array=False),
    "array": Design(40, 7, (0, 5, 15, 30, 60, 120, 240), 1, is_array=True),
    "deep": Design(
        20, 2, (0, 1, 2, 4, 6, 10, 15, 30, 45, 60, 120), 3, is_array=False, is_deep=True, working=0.78
    ),
}


def log_uniform(rng: Any, least: float, most: float, shape: Any) -> Array:
    return np.exp(rng.uniform(np.log(least), np.log(most), shape))


class Pathway:
    """Each protein's phosphorylated share follows dx/dt = rate (drive (1 - x) - brake x)."""

    def __init__(self, rng: Any, design: Design) -> None:
        self.size = size = round(1.3 * design.readouts)
        receptors = design.ligands + 2
        self.binding = np.eye(size, design.ligands)
        self.binding[:receptors] += (rng.random((receptors, design.ligands)) < 0.6 / design.ligands) * 0.5
        self.binding[np.arange(receptors), np.arange(receptors) % design.ligands] = 1
        self.on, self.off = np.zeros((size, size)), np.zeros((size, size))  # By target and source.
        pull = rng.gamma(1.0, size=size) + 0.05
        for target in range(receptors, size):
            chances = pull[:target] * np.exp(
                (np.arange(target) - target) / ((0.12 if design.is_deep else 0.4) * size)
            )
            sources = rng.choice(target, rng.choice([1, 1, 2, 2, 3]), False, chances / chances.sum())
            self.on[target, sources] = log_uniform(rng, 0.5, 2, len(sources)) / len(sources) ** 0.5
            if len(sources) > 1 and rng.random() < 0.3:
                self.on[target, sources[0]], self.off[target, sources[0]] = 0, rng.uniform(3, 10)
        for target in range(size - 1):
            if rng.random() < 0.3:
                source = rng.integers(target + 1, min(size, target + size // 2))
                if rng.random() < 0.7:
                    self.off[target, source] = rng.uniform(3, 15)
                else:
                    self.on[target, source] = rng.uniform(0.1, 0.4)
        self.needs_all = rng.random(size) < 0.25
        self.exponent = rng.choice([1, 1, 1.5, 2], (size, 1))
        self.rate = log_uniform(rng, 0.01, 1, (size, 1))
        self.rate[:receptors] = log_uniform(rng, 0.2, 1.5, (receptors, 1))
        self.tiring = (rng.random((size, 1)) < 0.15) * log_uniform(rng, 0.01, 0.1, (size, 1))
        self.tiring[:receptors] = log_uniform(rng, 0.002, 0.3, (receptors, 1))
        self.basal = log_uniform(rng, 0.002, 0.15 if design.is_array else 0.01, (size, 1))
        self.hidden_by_drug = rng.random((size, 1)) < 0.5  # The drug also keeps the site from being marked.
        self.edges = (self.on + self.off).T > 0

    def run(self, ligands: Array, left: Array, times: tuple[int, ...], pretreat: bool) -> Array:
        """Levels by time, protein and condition. `left` is the share of activity that drugs leave."""
        level, fresh, courses = np.zeros(left.shape), np.ones(left.shape), []
        powers = (self.on > 0) / np.maximum((self.on > 0).sum(1, keepdims=True), 1)
        for tick in range(-300, round(times[-1] / STEP) + 1):
            free = left if tick > 0 or (pretreat and tick > -100) else 1
            activity = (level * fresh * free / 0.4) ** self.exponent
            joint = self.on.sum(1, keepdims=True) * np.exp(powers @ np.log(activity + 1e-9))
            drive = np.where(self.needs_all[:, None], joint, self.on @ activity) + self.basal
            drive = drive + (tick > 0) * self.binding @ ligands
            total = drive + 1 + self.off @ activity
            level += (drive / total - level) * -np.expm1(-self.rate * total * (STEP if tick > 0 else 1))
            fresh *= np.exp(-STEP * self.tiring * level * (tick > 0))
            if tick >= 0 and round(tick * STEP, 6) in times:
                courses.append(level * fresh * np.where(self.hidden_by_drug, free, 1))
        return np.array(courses)

    def edges_among(self, measured: Array) -> Array:
        """Paths through unmeasured proteins count as edges."""
        edges = self.edges.copy()
        for hidden in np.setdiff1d(np.arange(self.size), measured):
            edges |= np.outer(edges[:, hidden], edges[hidden])
        return edges[np.ix_(measured, measured)] & ~np.eye(len(measured), dtype=bool)


def treatments(design: Design) -> tuple[list[str], Array, Array]:
    """The stimuli's names, which of them each condition applies, and the ligands' doses in each stimulus."""
    if design.is_array:
        doses = np.eye(design.ligands + 1, design.ligands)
        applied = np.eye(len(doses))
        return [f"L{i + 1}" for i in range(len(doses))], applied, doses
    doses = np.kron(np.eye(design.ligands), np.array([[0.15], [1.0]]))
    applied = np.vstack([np.eye(4), [[1, 0, 1, 0], [1, 0, 0, 1], [0, 1, 1, 0], [0, 1, 0, 1]]])
    return ["loL1", "hiL1", "loL2", "hiL2"], applied, doses


def literature(rng: Any, edges: Array) -> Array:
    """Weights as from a database: most true edges and as many false ones, blurred along the graph."""
    known = (edges & (rng.random(edges.shape) < 0.7)) | (rng.random(edges.shape) < 0.7 * edges.mean())
    direct = known * rng.uniform(0.3, 1, edges.shape)
    weights = direct + 0.25 * direct @ direct + 0.15 * direct.T + 0.03 * (direct + direct.T) @ direct
    np.fill_diagonal(weights, 0)
    return weights / weights.max()


def write_table(path: Path, rows: list[list[Any]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t", lineterminator="\n").writerows(
            rows
        )


def write_study(folder: Path, design: Design, seed: int) -> list[str]:
    """Writes data.csv, truth.tsv, prior.tsv and descendants.tsv. Returns the drugs' targets as OLD=NEW."""
    rng = np.random.default_rng(seed)
    pathway, count = Pathway(rng, design), design.readouts
    measured = rng.permutation(pathway.size)[: round(design.working * count)]
    names = [f"P{i + 1}" for i in range(count)]
    edges = np.zeros((count, count), bool)
    edges[: len(measured), : len(measured)] = pathway.edges_among(measured)
    appeal = edges.sum(1).astype(float)
    if design.is_deep:
        appeal[: len(measured)] = (appeal[: len(measured)] > 0) * np.exp(-4 * measured / pathway.size)
    *targets, held_out = rng.choice(count, DRUGS + 1, False, appeal / appeal.sum())

    stimuli, applied, doses = treatments(design)
    conditions = [
        (row, drug)
        for row in applied
        for drug in range(-1, DRUGS + 1)
        if drug in (-1, DRUGS) or row.sum() == 1
    ]
    left = np.ones((pathway.size, len(conditions)))
    for drug, target in enumerate([*targets, held_out]):
        left[measured[target], [given == drug for _, given in conditions]] = rng.uniform(0.02, 0.2)
    ligands = np.array([row @ doses for row, _ in conditions]).T
    levels = pathway.run(ligands, left, design.times, design.is_array)[:, measured]
    signal = np.ones((len(design.times), count, len(conditions)))
    gains = log_uniform(rng, 0.3, 6, (len(measured), 1))
    signal[:, : len(measured)] += gains * levels / levels.max((0, 2))[:, None]

    noise = rng.uniform(0.05, 0.1, count)
    loadings = rng.normal([[0.04], [0.0], [0.0]], 0.035, (3, count)) * design.is_array
    batches = rng.normal(0, 0.03, (len(design.times), count)) * design.is_array
    scales = log_uniform(rng, 1, 500, count)
    header = [f"TR:{name}:Stimuli" for name in stimuli] + [f"TR:D{i + 1}:Inhibitors" for i in range(DRUGS)]
    rows: list[list[Any]] = [[*header, "DA:ALL", *(f"DV:{name}" for name in names)]]
    for column, (row, drug) in enumerate(conditions):
        drift = rng.normal(0, 0.6, len(loadings))
        offsets = rng.normal(0, 0.03, count) if design.is_deep else 0
        for moment, time in enumerate(design.times if drug < DRUGS else ()):
            given = row * (time > 0 or not design.is_array)
            for _ in range(design.replicates):
                error = rng.normal(0, noise) + rng.normal(drift) @ loadings + batches[moment] + offsets
                values = (f"{value:.5g}" for value in scales * signal[moment, :, column] * np.exp(error))
                rows.append([*given.astype(int), *(int(drug == i) for i in range(DRUGS)), time, *values])

    drugs = np.array([drug for _, drug in conditions])
    shifts = np.abs(np.log(signal[1:, :, drugs == DRUGS] / signal[1:, :, drugs == -1]).mean(0))
    moved = [
        [context, name, int(shift > 0.03)]
        for context, column in enumerate(shifts.T)
        for name, shift in zip(names, column, strict=True)
    ]
    prior = literature(rng, edges)
    pairs = [(a, b) for a in range(count) for b in range(count) if a != b]
    folder.mkdir(parents=True, exist_ok=True)
    write_table(folder / "data.csv", rows)
    write_table(folder / "truth.tsv", [[names[a], names[b], int(edges[a, b])] for a, b in pairs])
    weighted = [[names[a], names[b], f"{prior[a, b]:.4f}"] for a, b in pairs if prior[a, b] > 0.005]
    write_table(folder / "prior.tsv", [["source", "target", "weight"], *weighted])
    write_table(folder / "descendants.tsv", [["context", "protein", "affected"], *moved])
    return [f"D{i + 1}={names[target]}" for i, target in enumerate([*targets, held_out])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("design", choices=DESIGNS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(*write_study(given.folder, DESIGNS[given.design], given.seed))


if __name__ == "__main__":
    main()

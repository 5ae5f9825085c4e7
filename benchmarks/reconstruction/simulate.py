#!/usr/bin/env python3
"""Simulates continuous time series from a random network, for `boolfit reconstruct`. Needs numpy."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any


@dataclass
class Study:
    names: list[str]
    times: Array
    values: Array  # By series, time and variable.
    edges: Array  # By source and target.

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        rows = np.concatenate([np.column_stack([self.times, series]) for series in self.values])
        np.savetxt(
            folder / "series.csv", rows, "%.6g", ",", header=",".join(["time", *self.names]), comments=""
        )
        genes = self.names[-len(self.edges) :]
        pairs = (f"{genes[source]}\t{genes[target]}\n" for source, target in np.argwhere(self.edges))
        (folder / "truth.tsv").write_text("".join(pairs))


def bounded_normal(rng: Any, mean: float, deviation: float, least: float, most: float, count: int) -> Array:
    draws = rng.normal(mean, deviation, 20 * count + 50)
    return draws[(draws > least) & (draws < most)][:count]


def hub_network(rng: Any, genes: int) -> Array:
    """Few regulators a gene, out-degrees with a long tail, and edges that mostly run down a hierarchy."""
    small = genes < 20
    pull = (rng.pareto(1.2, genes) + 0.1) * (rng.random(genes) < (0.7 if small else 0.4))
    pull[:3] += 0.3
    pull = np.minimum(pull, 0.15 * pull.sum())
    rank = np.argsort(np.argsort(-pull * rng.lognormal(0, 0.7, genes)))
    edges = np.zeros((genes, genes), bool)
    for target in range(genes):
        chances = pull * np.where(rank < rank[target], 1, 0.2) + 1e-6
        chances[target] = 0
        count = min(int(rng.random() < 0.9) + rng.poisson(0.6 if small else 1.1), 6, genes - 1)
        edges[rng.choice(genes, count, replace=False, p=chances / chances.sum()), target] = True
    return edges


class Promoters:
    """Each gene's regulators form modules. One that is fully bound moves the gene's activation up or down."""

    def __init__(self, rng: Any, edges: Array) -> None:
        self.source, target = np.nonzero(edges)
        count = len(target)
        self.half_effect, self.exponent = rng.uniform(0.01, 1, count), bounded_normal(rng, 2, 2, 1, 10, count)
        keys = target * count + rng.integers(0, edges.sum(0)[target])
        _, leader, self.module = np.unique(keys, return_index=True, return_inverse=True)
        self.blocks = rng.random(count) < 0.4
        self.blocks[leader] = False
        self.gene = target[leader]
        self.effect = bounded_normal(rng, 0.625, 0.125, 0.25, 1, len(leader))
        self.effect *= rng.choice([-1, 1], len(leader), p=[0.45, 0.55])
        self.basal = rng.uniform(0.4, 1, len(edges))
        for gene in np.unique(self.gene):
            own = self.gene == gene
            up, down = self.effect[own].clip(0).sum(), -self.effect[own].clip(None, 0).sum()
            leak = abs(rng.normal(0, 0.05))
            self.basal[gene] = leak if not down else 1 - leak if not up else rng.uniform(0.35, 0.65)
            # The modules can take the gene over its whole range.
            if up:
                self.effect[own & (self.effect > 0)] *= max(1, (1 - self.basal[gene]) / up)
            if down:
                self.effect[own & (self.effect < 0)] *= max(1, (self.basal[gene] - leak) / down)

    def activation(self, proteins: Array, perturbation: Array) -> Array:
        power = (np.maximum(proteins[self.source], 1e-6) / self.half_effect[:, None]) ** self.exponent[
            :, None
        ]
        bound = np.ones((len(self.gene), proteins.shape[1]))
        np.multiply.at(bound, self.module, np.where(self.blocks[:, None], 1, power) / (1 + power))
        total = self.basal[:, None] + perturbation
        np.add.at(total, self.gene, self.effect[:, None] * bound)
        return total.clip(0, 1)


def gene_network(seed: int, genes: int, series: int) -> Study:
    """In the manner of GeneNetWeaver: Langevin equations for mRNA and protein, and microarray noise.

    Each series has 21 samples. During the first 10 steps some genes' basal activation is changed.
    """
    rng = np.random.default_rng(seed)
    edges = hub_network(rng, genes)
    promoters = Promoters(rng, edges)
    shape, step = (genes, series), 2.5
    mrna_rate, protein_rate = (
        np.log(2) / bounded_normal(rng, 27.5, 7.5, 5, 50, genes)[:, None] for _ in "mp"
    )
    perturbation = (rng.random(shape) < rng.choice([0.2, 0.33])) * rng.uniform(0.3, 1, shape)
    perturbation *= rng.choice([-1, 1], shape)

    def advance(level: Array, drive: Array, rate: Array) -> Array:
        noise = 0.05 * np.sqrt(rate * (drive + level) * step) * rng.normal(size=shape)
        return np.maximum(level + rate * (drive - level) * step + noise, 0)

    mrna = proteins = np.full(shape, 0.5)
    samples = []
    for tick in range(-300, 401):
        if tick >= 0 and tick % 20 == 0:
            samples.append(mrna.T)
        drive = promoters.activation(proteins, perturbation * (0 <= tick < 200))
        mrna, proteins = advance(mrna, drive, mrna_rate), advance(proteins, mrna, protein_rate)
    values = np.stack(samples, 1) + 1e-4
    values *= rng.lognormal(0, 0.8 * np.sqrt(0.001 + 0.689 / (1 + values / 0.01)))
    return Study([f"G{i + 1}" for i in range(genes)], 50 * np.arange(21), values, edges)


def daylight(hours: float) -> float:
    """Days of 12 hours until time 0, then constant light."""
    phase = (hours + 6) % 24 - 6
    return 1.0 if hours > 6 else float(np.tanh(2 * phase) - np.tanh(2 * (phase - 12))) / 2


def run_clocks(rng: Any, edges: Array) -> Array:
    """Simulates many networks at once. Returns mRNA by network, half hour from -48 to 48, and gene."""
    shape, step = edges.shape[:2], 0.1

    def rates(least: float, most: float) -> Array:
        return np.exp(rng.uniform(np.log(least), np.log(most), shape))

    def for_some(share: float, least: float, most: float) -> Array:
        return (rng.random(shape) < share) * rng.uniform(least, most, shape)

    activates, is_late = rng.random(edges.shape) < 0.35, rng.random(edges.shape) < 0.25
    half_effect = np.exp(rng.uniform(np.log(0.12), np.log(0.6), edges.shape))
    exponent = rng.choice([2, 2, 3], edges.shape)
    speeds = np.stack([rates(0.2, 1), rates(0.15, 0.8), rates(0.1, 0.5)])
    dawn_burst, needs_light = for_some(0.4, 0.25, 1.2), for_some(0.4, 0.3, 1)
    light_decay, dark_decay = for_some(0.3, -0.4, 0.8), for_some(0.6, -0.5, 1)
    state, strength, peak, primed = rng.random(speeds.shape), np.full(shape, 2.0), np.zeros(shape), 0.0
    samples = []
    for tick in range(-2400, 481):
        mrna, protein, modified = state
        light, peak = daylight(tick * step), np.maximum(peak, mrna)
        if tick >= -480 and tick % 5 == 0:
            samples.append(mrna)
        if tick < -900 and tick % 240 == 0:  # Brings each daily peak near 1, where the thresholds are.
            strength, peak = (strength / np.maximum(peak, 0.05) ** 0.7).clip(0.3, 300), np.zeros(shape)
        power = (np.where(is_late, modified[:, :, None], protein[:, :, None]) / half_effect) ** exponent
        drive = strength * np.where(edges, np.where(activates, power, 1) / (1 + power), 1).prod(1)
        drive = drive * (1 - needs_light * (1 - light)) + dawn_burst * light * primed
        primed += step * (0.3 * (1 - light) * (1 - primed) - 1.2 * light * primed)
        gain = np.stack([drive, mrna, protein])
        loss = np.stack(
            [mrna * (1 + light_decay * light), protein * (1 + dark_decay * (1 - light)), modified]
        )
        state = np.maximum(state + step * speeds * (gain - loss), 1e-6)
        if tick > -600:
            state *= rng.lognormal(0, 0.05 * np.sqrt(step), state.shape)
    return np.stack(samples, 1)


def clock(seed: int, genes: int = 8) -> Study:
    """A random network that keeps oscillating in constant light, with hidden proteins and process noise."""
    rng = np.random.default_rng(seed)
    times = np.arange(-96, 97) / 2
    for _ in range(100):
        edges = np.zeros((32, genes, genes), bool)
        for network in edges:
            pull = rng.gamma(1.5, size=genes)
            for target in range(genes):
                chances = pull * (np.arange(genes) != target)
                count = rng.choice([1, 2, 2, 3, 3, 4])
                network[rng.choice(genes, count, replace=False, p=chances / chances.sum()), target] = True
        for network, mrna in zip(edges, run_clocks(rng, edges), strict=True):
            peak = mrna.max(0)
            if (
                (mrna.min(0) < 0.45 * peak).all()
                and peak.min() > 0.2
                and (mrna[130:].std(0) / peak).mean() > 0.1
            ):
                values = np.column_stack([[daylight(time) for time in times], mrna])
                return Study(["light", *(f"G{i + 1}" for i in range(genes))], times, values[None], network)
    raise RuntimeError("no network oscillates")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["genes", "clock"])
    parser.add_argument("folder", type=Path, help="gets series.csv and truth.tsv")
    parser.add_argument("--genes", type=int, default=10, help="of a gene network; a clock has 8")
    parser.add_argument("--series", type=int, default=5, help="of a gene network")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    study = (
        clock(given.seed) if given.kind == "clock" else gene_network(given.seed, given.genes, given.series)
    )
    study.write(given.folder)


if __name__ == "__main__":
    main()

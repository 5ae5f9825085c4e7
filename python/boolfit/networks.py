"""Boolean networks, and lists of them."""

import operator
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal, overload

import networkx as nx
import numpy as np
import pandas as pd

from . import _core, display
from .arguments import MemoryFile

type Term = dict[str, bool]
"""An AND: the value that it asks of each regulator."""


class Networks(Sequence["Network"]):
    """A list of networks. It stays in the library, and a Network is made only when it is asked for."""

    def __init__(self, core: _core.Networks, record: str = "") -> None:
        self._core = core
        self._record = record

    def __len__(self) -> int:
        return len(self._core)

    @overload
    def __getitem__(self, index: int | np.integer) -> "Network": ...
    @overload
    def __getitem__(self, index: slice | Sequence[int] | np.ndarray | pd.Index) -> "Networks": ...
    def __getitem__(self, index: Any) -> "Network | Networks":
        """One network; or for a slice or several row numbers, a list."""
        rows = range(len(self))
        if isinstance(index, slice):
            return self._select(rows[index])
        if not np.iterable(index):
            return Network(self, rows[index])
        chosen = np.asarray(index)
        return self._select(np.arange(len(self))[chosen].tolist() if chosen.size else [])

    def __iter__(self) -> Iterator["Network"]:
        return (Network(self, row) for row in range(len(self)))

    def sample(self, count: int, seed: int = 0) -> "Networks":
        """So many of the list, drawn uniformly without repeats; all, if there are no more."""
        rows = random.Random(seed).sample(range(len(self)), min(operator.index(count), len(self)))
        return self._select(sorted(rows))

    @property
    def nodes(self) -> list[str]:
        """The names of all nodes, also those that no network uses."""
        return self._core.nodes()

    @cached_property
    def table(self) -> pd.DataFrame:
        """A network a row and a node a column, with formulas. Where a node has none, it is missing."""
        columns = {}
        for node, column in zip(self.nodes, self._core.formula_columns(), strict=True):
            if column:
                # Odd names can make two formulas read alike. The first is the empty one.
                places, formulas = pd.factorize(pd.Series([None, *column[0][1:]]))
                codes = places[np.frombuffer(column[1], np.int32)]
                columns[node] = pd.Categorical.from_codes(codes, formulas).remove_unused_categories()
        return pd.DataFrame(columns, index=pd.RangeIndex(len(self)))

    @cached_property
    def terms(self) -> pd.DataFrame:
        """A network a row and a term a column, with 0 or 1, as in a networks file."""
        return pd.DataFrame(self._matrix().T, columns=[name for name, _ in self._terms], copy=False)

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Each signed edge that is used, with the share of the listed networks that use it."""
        holders = defaultdict(list)
        for column, (_, (target, literals)) in enumerate(self._terms):
            for source, value in literals:
                holders[source, target, 1 if value else -1].append(column)
        matrix = self._matrix()
        rows = [(*edge, matrix[columns].any(axis=0).mean()) for edge, columns in holders.items()]
        table = pd.DataFrame(rows, columns=["source", "target", "sign", "share"])
        return table.sort_values("share", ascending=False, kind="stable", ignore_index=True)

    def __repr__(self) -> str:
        return f"<Networks: {len(self)}>"

    def _repr_html_(self) -> str:
        shown = self[: display.MOST_ROWS]
        return display.page(f"Networks: {len(self)}", display.table(shown.table, len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Networks, (self._core, self._record)

    @cached_property
    def _terms(self) -> list[tuple[str, tuple[str, list[tuple[str, bool]]]]]:
        return self._core.terms()

    def _matrix(self) -> np.ndarray:
        return np.frombuffer(self._core.term_matrix(), np.int8).reshape(len(self._terms), len(self))

    def _select(self, rows: Sequence[int]) -> "Networks":
        # The record still says how the data were read, and the library will not repeat its claims.
        return Networks(self._core.select(rows), self._record)

    def _as_file(self, keyword: str) -> MemoryFile:
        return MemoryFile(self._core.csv(), self._record)


class Network:
    """One Boolean network. A node without a function keeps its value."""

    def __init__(self, networks: Networks, row: int) -> None:
        self._networks = networks
        self._row = row

    @property
    def formulas(self) -> dict[str, str]:
        """By node, such as `egf & !akt | ras`."""
        return dict(self._networks._core.formulas(self._row))

    @property
    def terms(self) -> dict[str, list[Term]]:
        """By node, the alternatives that turn it on. The constant 0 has none."""
        terms: dict[str, list[Term]] = {}
        for _, (target, literals) in self._terms():
            alternatives = terms.setdefault(target, [])
            if len(term := dict(literals)) == len(literals):
                alternatives.append(term)
        return terms

    @property
    def size(self) -> int:
        """The number of literals."""
        return sum(len(literals) for _, (_, literals) in self._terms())

    @property
    def graph(self) -> "nx.DiGraph[str]":
        """All nodes, with their `formula` if any. An edge's `sign` is 1, -1, or 0 if both are used."""
        graph = nx.DiGraph()
        graph.add_nodes_from(self._networks.nodes)
        nx.set_node_attributes(graph, self.formulas, "formula")
        for _, (target, literals) in self._terms():
            for source, value in literals:
                sign = 1 if value else -1
                agrees = graph.get_edge_data(source, target, {"sign": sign})["sign"] == sign
                graph.add_edge(source, target, sign=sign if agrees else 0)
        return graph

    @property
    def bnet(self) -> str:
        """The text of a .bnet file."""
        return self.to("bnet")

    def to(self, format: Literal["bnet", "sbml", "sif", "dot", "json"]) -> str:
        """The text of a model file, as `convert` writes it."""
        return self._networks._core.model(self._row, format)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Network) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return "\n".join(f"{node} = {formula}" for node, formula in self.formulas.items())

    def __repr__(self) -> str:
        return f"<Network: {'; '.join(str(self).splitlines())}>"

    def _repr_html_(self) -> str:
        return display.page(str(self), display.image(display.lay_out(self.to("dot"))))

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self._networks._select([self._row]), 0)

    def _terms(self) -> list[tuple[str, tuple[str, list[tuple[str, bool]]]]]:
        return [self._networks._terms[column] for column in self._networks._core.row(self._row)]

    def _key(self) -> tuple[str, ...]:
        return tuple(sorted(name for name, _ in self._terms()))

    def _as_file(self, keyword: str) -> MemoryFile:
        if keyword in ("pkn", "model"):
            return MemoryFile(self.bnet, ending=".bnet")
        return self._networks._select([self._row])._as_file(keyword)

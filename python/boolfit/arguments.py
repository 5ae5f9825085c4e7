"""From Python values to what a command takes: words, and files that stay in memory."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import networkx as nx
import numpy as np
import pandas as pd

from . import _core


@dataclass(frozen=True)
class MemoryFile:
    """An input's text, with the record that lies beside it and the ending that gives its format."""

    text: str
    record: str = ""
    ending: str = ""


@runtime_checkable
class Reusable(Protocol):
    """A result, or a part of one, that another command can read."""

    def _as_file(self, keyword: str) -> MemoryFile: ...


class Readable(Protocol):
    def read(self) -> str: ...


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


type Path = str | os.PathLike[str]
type Input = Path | pd.DataFrame | nx.Graph[Any] | Reusable | Readable
type Text = Path | Writable
type Words = str | float | Iterable[str | float] | Mapping[str, str | int]

PARAMETERS = {
    signature.command: {parameter.keyword: parameter for parameter in signature.parameters}
    for signature in _core.signatures()
}


def table_text(table: pd.DataFrame, keyword: str) -> str:
    """As CSV, so that the library's readers decide what the columns mean."""
    if isinstance(table.columns, pd.MultiIndex):
        labels = ["_".join(str(part) for part in parts if part != "") for parts in table.columns]
        table = table.set_axis(labels, axis="columns")
    # Row numbers are no data, and neither is an index that repeats a column.
    has_labels = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index.get_level_values(0))
    repeats = all(name in table.columns for name in table.index.names)
    return table.to_csv(index=has_labels and not repeats, header=keyword != "fixpoints")


def edge_table(graph: "nx.Graph[Any]") -> pd.DataFrame:
    rows = [
        {**attributes, "source": source, "target": target}
        for source, target, attributes in graph.edges.data()
    ]
    if not graph.is_directed():
        rows = [{**row, "is_directed": 0} for row in rows]
    return pd.DataFrame([*rows, *({"source": node} for node in nx.isolates(graph))], dtype=object)


def settle_input(value: Any, keyword: str) -> str | MemoryFile:
    if isinstance(value, MemoryFile):
        return value
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, pd.DataFrame):
        return MemoryFile(table_text(value, keyword))
    if isinstance(value, nx.Graph):
        return MemoryFile(table_text(edge_table(value), keyword))
    if isinstance(value, Reusable):
        return value._as_file(keyword)
    if hasattr(value, "read") and isinstance(text := value.read(), str):
        return MemoryFile(text)
    raise TypeError(
        f"{keyword} takes a path, a table, a graph, a result or a text file, not {kind_of(value)}"
    )


def word(value: object, keyword: str) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, int | np.integer | np.bool):
        return str(int(value))
    if isinstance(value, float | np.floating):
        return repr(float(value))
    raise TypeError(f"{keyword} takes text or a number, not {kind_of(value)}")


def kind_of(value: object) -> str:
    return type(value).__name__


def settle(value: Any, parameter: _core.Parameter) -> list[Any]:
    """The words, files and output streams of one argument."""
    keyword, kind = parameter.keyword, parameter.kind
    if kind is _core.Kind.flag:
        if not isinstance(value, int | np.bool):
            raise TypeError(f"{keyword} takes True or False, not {kind_of(value)}")
        return ["true"] if value else ["false"] if parameter.negatable else []
    if kind is _core.Kind.input:
        several = parameter.many and isinstance(value, list | tuple | Iterator) and not hasattr(value, "read")
        return [settle_input(one, keyword) for one in (value if several else [value])]
    if parameter.many and isinstance(value, Mapping):
        return [f"{name}={word(one, keyword)}" for name, one in value.items()]
    if parameter.many and isinstance(value, Iterable) and not isinstance(value, str):
        return [word(one, keyword) for one in value]
    if kind is _core.Kind.text and hasattr(value, "write"):
        return [value]
    return [word(value, keyword)]


@dataclass
class Arguments:
    """One call's arguments, as `_core.Call` takes them."""

    command: str
    words: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, Any] = field(default_factory=dict)
    """By keyword, as they were at the call: a table may be changed later."""
    streams: dict[str, Writable] = field(default_factory=dict)
    """By keyword: where an output goes from memory."""

    def add(self, keyword: str, value: object) -> None:
        parameter = PARAMETERS[self.command][keyword]
        items = settle(value, parameter)
        if not items:
            return
        if parameter.kind is _core.Kind.input:
            self.inputs[keyword] = items if parameter.many else items[0]
        words = self.words[parameter.name] = []
        for number, item in enumerate(items, 1):
            if isinstance(item, MemoryFile):
                item = self.hold(f"{keyword} {number}" if len(items) > 1 else keyword, item)
            elif not isinstance(item, str):
                self.streams[keyword] = item
                item = self.hold(keyword, MemoryFile(""))
            elif "\0" in item:
                raise _core.OptionError(f"{keyword} has a null character")
            words.append(item)

    def hold(self, label: str, file: MemoryFile) -> str:
        name = f"<{label}>{file.ending}"
        self.files[name] = file.text
        if file.record:
            self.files[name + ".json"] = file.record
        return name

    def given(self, keyword: str) -> str:
        """The argument's first word, or none."""
        return self.words.get(PARAMETERS[self.command][keyword].name, [""])[0]

    def command_line(self) -> list[str]:
        """As it would be typed, for records and reports."""
        line = ["boolfit", self.command]
        for parameter in PARAMETERS[self.command].values():
            name = parameter.name
            if (words := self.words.get(name)) is None:
                continue
            if not name.startswith("-"):
                line += words
            elif parameter.kind is _core.Kind.flag:
                line.append(name if words == ["true"] else "--no" + name[1:])
            else:
                line += [name, ",".join(words)]
        return line

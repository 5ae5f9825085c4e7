"""What all results share, and how their attributes are read from a command's record and files."""

import io
import json
from functools import cached_property
from typing import Any, Self, cast, overload

import pandas as pd

from . import display
from .arguments import Arguments, MemoryFile
from .calls import Answer
from .networks import Networks

# The apostrophe that keeps a spreadsheet from running a name as a formula.
GUARD = r"^'('*[-=+@])"


class Result:
    """The answer of a command. print() gives the command's summary, and a notebook draws it."""

    def __init__(self, answer: Answer) -> None:
        self._answer = answer

    @property
    def summary(self) -> str:
        """What the command prints."""
        return self._answer.summary

    @cached_property
    def record(self) -> dict[str, Any]:
        """What the command prints under `--json`; empty if it has no such option."""
        return cast(dict[str, Any], json.loads(self._answer.record or "{}"))

    @property
    def stopped(self) -> bool:
        """Whether an interrupt or the time limit ended the run, so that this is only what was found."""
        return self._answer.stopped

    def __repr__(self) -> str:
        return self.summary.rstrip("\n") or f"<{type(self).__name__}>"

    def _repr_html_(self) -> str:
        return display.page(self.summary, self._figure())

    def _figure(self) -> str:
        return ""

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        """The outputs that the result holds even if no file is asked for, each with its ending."""
        return {}

    def _as_file(self, keyword: str) -> MemoryFile:
        return MemoryFile(self._answer.record, self._answer.record)

    def _read(self, file: str, separator: str = ",") -> pd.DataFrame:
        """One of the command's tables. A name stays text, even if it is `NA` or `007`."""
        text = self._answer.files.get(file)
        if not text:
            return pd.DataFrame()
        names = ["condition", "data", "experiment", "function", "node", "readout", "source", "target", "term"]
        names += ["other_node", "other_term"]
        table = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            dtype=dict.fromkeys(names, "str"),
            keep_default_na=False,
            na_values=[""],
            float_precision="round_trip",
        )
        for column in table.columns.intersection(names):
            table[column] = table[column].replace(GUARD, r"\1", regex=True)
        return table


class ListResult(Result):
    """A result with networks. It can be given wherever a networks file is read."""

    @cached_property
    def networks(self) -> Networks:
        """Those that the command writes."""
        assert self._answer.networks is not None
        return Networks(self._answer.networks, self._answer.record)

    def _as_file(self, keyword: str) -> MemoryFile:
        return self.networks._as_file(keyword)


class Field[T]:
    """An attribute that is an entry of the record, under its own name unless another is given."""

    def __init__(self, doc: str, key: str = "", optional: bool = False) -> None:
        self.__doc__, self.key, self.optional = doc, key, optional

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.key = self.key or name

    @overload
    def __get__(self, result: None, owner: type) -> Self: ...
    @overload
    def __get__(self, result: Result, owner: type) -> T: ...
    def __get__(self, result: Result | None, owner: type) -> Self | T:
        if result is None:
            return self
        record = result.record
        value = vars(result)[self.name] = self.convert(
            record.get(self.key) if self.optional else record[self.key]
        )
        return value

    def convert(self, entry: Any) -> T:
        return cast(T, entry)


class Rows(Field[pd.DataFrame]):
    """The same for a list of objects, as a table. It has `columns` even when it has no rows."""

    def __init__(self, doc: str, columns: str, key: str = "") -> None:
        super().__init__(doc, key)
        self.columns = columns.split()

    def convert(self, entry: Any) -> pd.DataFrame:
        table = pd.DataFrame(entry)
        return table.reindex(columns=list(dict.fromkeys([*self.columns, *table.columns])))

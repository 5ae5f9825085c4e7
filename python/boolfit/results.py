"""The result of each command. The manual's page on the command says what its figures mean."""

import contextlib
import io
from functools import cached_property
from typing import Any

import pandas as pd

from . import _core, display
from .arguments import Arguments, MemoryFile
from .calls import run
from .courses import courses_svg
from .family import Family
from .networks import Network
from .result import Field, ListResult, Result, Rows

PROOFS = "Sentences on what is proved of the networks, and which were used."


class Diagnosis(Result):
    """From `check`: how the inputs were understood."""

    rest = Field[str]("The rest rule that was given or chosen.")
    nodes = Field[list[str]]("Of the PKN.")
    stimuli = Field[list[str]]("The nodes that are stimulated.")
    inhibitors = Field[list[str]]("The nodes that are inhibited.")
    readouts = Field[list[str]]("The nodes that are measured.")
    unreachable_readouts = Field[list[str]]("Those that no treatment can reach.")
    least_weight = Field[int]("No network weighs less.")
    experiments = Rows("Each experiment, with its times.", "name times")
    unseen_responses = Rows("Readouts whose response never crosses the threshold.", "readout least greatest")
    unexplainable = Rows("Changes that no network could make.", "experiment readout from to reason")


class Identification(ListResult):
    """From `identify`: the networks that fit best, and what is proved of them."""

    score = Field[int | None]("The least found; None if no network was.")
    weight = Field[int | None]("The part of the score that is misfit.")
    bound = Field[int]("No network has a lower score.")
    rmse = Field[float | None]("Of one best fit.")
    optimal = Field[bool]("Whether the score is proved least.")
    complete = Field[bool]("Whether `networks` is proved to be the whole family.")

    @cached_property
    def family(self) -> Family:
        """All best networks, however few of them are listed."""
        return Family(self._answer, self.record, self.networks)

    def _figure(self) -> str:
        return display.image(self._drawing)

    @cached_property
    def _drawing(self) -> str:
        """The report's, with the least work that gives it. The inputs' files may be gone by now."""
        given = self._answer.options
        options = {key: given.get(key) for key in ("pkn", "data", "partial_bn", "fixpoints")}
        options |= {"networks": self, "curves": False, "sample": 1, "time_limit": display.LAYOUT_SECONDS}
        with contextlib.suppress(_core.InputError, TimeoutError):
            return run("report", options, Report._kept).files.get("family.svg", "")
        return ""


class Validation(ListResult):
    """From `validate`: a verdict on each network. `networks` has the true positives."""

    score = Field[int | None]("The least among the networks.")
    true_positive_rate = Field[float]("From 0 to 1.")
    table = Rows(
        "A network a row.", "row size verdict permissive_weight weight score bound rmse best", key="networks"
    )

    def _figure(self) -> str:
        return display.table(self.table)


class LeastError(Result):
    """From `mse`: the least error that any network reaches."""

    least_rmse = Field[float]("That of the data rounded to 0 and 1.")
    permissive = Field[dict[str, Any]]("The `weight` and `rmse` of the bound, and whether it is `optimal`.")
    exact = Field[dict[str, Any] | None]("The same under the semantics, with `check_exact`.", optional=True)


class Replay(Result):
    """From `replay`: a valid certificate. Any other raises InputError."""

    replayed = Field[int]("The networks that it certifies.")
    listed = Field[int]("By the run that wrote it.")
    least_weight = Field[int]("Among those replayed.")
    greatest_weight = Field[int]("Among those replayed.")


class Assessment(Result):
    """From `assess`: how far to trust the data's networks. It can be given to `report`."""

    p_value = Field[float | None]("Against shuffled data.")
    cross_validation = Field[dict[str, Any] | None]("Errors on conditions that were left out.")
    edges = Rows("Each edge of the PKN, the best supported first.", "source target sign support uses")

    def _figure(self) -> str:
        return display.table(self.edges)


class Forecast(Result):
    """From `predict`: the readouts' courses under other conditions."""

    trust = Field[float]("How far it rests on the networks, and not on regression alone.")
    rmse = Field[dict[str, Any] | None]("With `test`: its error, and those of other methods.", optional=True)
    claims = Field[list[str]](PROOFS)

    @cached_property
    def table(self) -> pd.DataFrame:
        """By condition, readout and time: the mean, its expected error and its 90% interval."""
        return self._read("output")

    def _figure(self) -> str:
        return display.image(courses_svg(self.table))

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ""}


class Design(Result):
    """From `design`: the experiments that tell the networks apart."""

    proposed = Rows("The experiments to do together.", "condition groups bits left doubt readouts", key="set")
    ranking = Rows("Every condition, the best first.", "condition groups bits left doubt readouts")
    claims = Field[list[str]](PROOFS)

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Each network's group, within which no experiment tells them apart."""
        return self._read("groups")

    def _figure(self) -> str:
        return display.table(self.ranking)

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"groups": ""}


class Controls(Result):
    """From `control`: the interventions that make a goal hold. It can be given to `report`."""

    table = Rows("A minimal set a row.", "text size share networks undecided interventions", key="sets")
    complete = Field[bool]("Whether every set that was tried was decided.")
    claims = Field[list[str]](PROOFS)

    def _figure(self) -> str:
        return display.table(self.table)


class Suggestions(Result):
    """From `suggest`: edges that the PKN lacks."""

    score = Field[int]("Without any of them.")
    table = Rows(
        "An edge a row.",
        "source target sign gain rank proved score weight function explains",
        key="suggestions",
    )

    def _figure(self) -> str:
        return display.table(self.table.drop(columns="explains"))


class Comparison(Result):
    """From `compare`: what differs between data sets."""

    cost = Field[int]("The misfit that one network for all of them adds.")
    data_sets = Rows("How well each is fitted.", "name score weight optimal shared_weight", key="data")
    differences = Rows("The nodes that must differ, with a function for each data set.", "node functions")

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each node's function in each data set."""
        return self._read("output")

    def _figure(self) -> str:
        return display.table(self.differences)

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ""}


class Report(Result):
    """From `report`: one HTML page."""

    claims = Field[list[str]](PROOFS)

    @property
    def html(self) -> str:
        """The page, which needs no other file."""
        return self._answer.files["output"]

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Those that `export` writes, by name, such as `regulators` and `fit`."""
        return {name[:-4]: self._read(name) for name in self._answer.files if name.endswith(".csv")}

    @property
    def figures(self) -> dict[str, str]:
        """As SVG, by name: `family` and `fit`."""
        return {name[:-4]: svg for name, svg in self._answer.files.items() if name.endswith(".svg")}

    def _repr_html_(self) -> str:
        return display.frame(self.html)

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ""}


class Reconstruction(Result):
    """From `reconstruct`: a ranking of edges. It can be given as a PKN."""

    @cached_property
    def edges(self) -> pd.DataFrame:
        """Every pair of variables, the likeliest first."""
        return self._read("output", "\t")

    @cached_property
    def segments(self) -> pd.DataFrame:
        """With `segments`, the network in each; otherwise empty."""
        return self._read("segment_networks", "\t")

    def _figure(self) -> str:
        return display.table(self.edges) + display.image(self._answer.files.get("curves", ""))

    def _as_file(self, keyword: str) -> MemoryFile:
        return MemoryFile(self._answer.files["output"])

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        needs = {"output": "series", "curves": "truth", "segment_networks": "segments"}
        return {output: "" for output, option in needs.items() if arguments.given(option)}


class Simulation(ListResult):
    """From `simulate`: time series. It can be given as data."""

    @cached_property
    def table(self) -> pd.DataFrame:
        """In MIDAS' columns."""
        return pd.read_csv(io.StringIO(self._answer.files["output"]), float_precision="round_trip")

    @property
    def network(self) -> Network:
        """The one behind the data."""
        return self.networks[0]

    def _figure(self) -> str:
        return display.table(self.table)

    def _as_file(self, keyword: str) -> MemoryFile:
        return (
            self.network._as_file(keyword)
            if keyword == "networks"
            else MemoryFile(self._answer.files["output"])
        )

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ""}


class Conversion(ListResult):
    """From `convert`: the networks of a file."""

    @property
    def text(self) -> str:
        """What was written, in the format `to`; empty if it went into several files."""
        return self._answer.files["output"]

    def _repr_html_(self) -> str:
        return self.networks._repr_html_()

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ".csv"}


class Merger(ListResult):
    """From `merge`: the whole of a run's shards. Its record is of the same kind as theirs."""

    def _as_file(self, keyword: str) -> MemoryFile:
        return MemoryFile(self._answer.record) if keyword == "assessment" else super()._as_file(keyword)

    @staticmethod
    def _kept(arguments: Arguments) -> dict[str, str]:
        return {"output": ""}

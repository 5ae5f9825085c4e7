"""The whole family of best networks, which may be far too large to list."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from .arguments import MemoryFile
from .calls import Answer, run
from .networks import Network, Networks

FIRST_BATCH, GROWTH = 1000, 8
# These choose what a run lists or writes, and leave the family as it is.
LISTING = {"limit", "sample", "diverse", "count", "output", "frequencies", "witness", "errors", "report"}


class UnknownFamilyError(RuntimeError):
    """The search did not establish the family. The networks that it found are in the result's `networks`."""


class Family:
    """All best networks of a run of `identify`.

    If the run listed them all, the answers come from that list. Otherwise the search runs again, and counts
    or samples them in a decision diagram without listing them.
    """

    def __init__(self, answer: Answer, record: dict[str, Any], listed: Networks) -> None:
        self._options = {key: value for key, value in answer.options.items() if key not in LISTING}
        self._record = record
        self._listed = listed

    @cached_property
    def count(self) -> int:
        """The number of networks. len() gives the same, as far as Python allows."""
        if self._record["complete"]:
            return len(self._listed)
        census = self._record.get("census")
        if not (census and census["exact"] and self._record["optimal"]):
            census = self._counted(count=True)[0]["census"]
        return int(census["networks"])

    def sample(self, count: int, seed: int = 0) -> Networks:
        """So many networks, drawn uniformly without repeats; all, if there are no more."""
        if self._record["complete"] or count == 0:
            return self._listed.sample(count, seed)
        return self._counted(sample=count, seed=seed)[1]

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return bool(self._listed)

    def __iter__(self) -> Iterator[Network]:
        """The listed networks, and then the others, in lists that grow only as far as they are used."""
        yield from self._listed
        record, batch = self._record, self._listed
        seen: set[tuple[str, ...]] = set()
        while not record["complete"]:
            seen.update(network._key() for network in batch)
            record, batch = self._again(limit=max(FIRST_BATCH, GROWTH * record["limits"]["limit"]))
            if not record["complete"] and len(batch) <= len(seen):
                raise UnknownFamilyError("the search could list no further networks")
            yield from (network for network in batch if network._key() not in seen)

    def __repr__(self) -> str:
        return f"<Family: {'' if self._record['complete'] else 'at least '}{len(self._listed)}>"

    def _as_file(self, keyword: str) -> MemoryFile:
        if not self._record["complete"]:
            raise UnknownFamilyError(f"the family is not all listed; give {keyword} a sample() of it")
        return self._listed._as_file(keyword)

    def _counted(self, **options: Any) -> tuple[dict[str, Any], Networks]:
        record, networks = self._again(**options)
        if not record["census"]["exact"]:
            raise UnknownFamilyError(f"the count ended early, at {record['census']['networks']} networks")
        return record, networks

    def _again(self, **options: Any) -> tuple[dict[str, Any], Networks]:
        first = self._record
        if first["stopped"] or first["out_of_effort"]:
            raise UnknownFamilyError(
                "the search ended early; give it more time, or use the result's networks"
            )
        answer = run("identify", self._options | options)
        record = json.loads(answer.record)
        if record["inputs"] != first["inputs"]:
            raise UnknownFamilyError("an input has changed since the search")
        if answer.stopped or record["out_of_effort"] or answer.networks is None:
            raise UnknownFamilyError("the search ended early when it was run again; give it more time")
        return record, Networks(answer.networks, answer.record)

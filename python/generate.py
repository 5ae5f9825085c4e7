"""Write commands.py and _core.pyi beside the built module, from the commands' own declarations."""

from __future__ import annotations

import importlib
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

from nanobind.stubgen import StubGen  # type: ignore[import-untyped]

if TYPE_CHECKING:
    from boolfit._core import Parameter, Signature

WIDTH = 110

RESULTS = {
    "assess": "Assessment",
    "check": "Diagnosis",
    "compare": "Comparison",
    "control": "Controls",
    "convert": "Conversion",
    "design": "Design",
    "identify": "Identification",
    "merge": "Merger",
    "mse": "LeastError",
    "predict": "Forecast",
    "reconstruct": "Reconstruction",
    "replay": "Replay",
    "report": "Report",
    "simulate": "Simulation",
    "suggest": "Suggestions",
    "validate": "Validation",
}

HEADER = '''"""Each command of boolfit as a function. The build writes this file; see python/generate.py."""

from collections.abc import Callable, Iterable
from typing import Literal

from . import results
from ._core import Progress
from .arguments import Input, Text, Words
from .calls import run

__all__ = {names}
'''


def wrapped(text: str, indent: int, hanging: int = 0) -> str:
    margin = " " * indent
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return textwrap.fill(text, WIDTH, initial_indent=margin, subsequent_indent=margin + " " * hanging)


def annotation(parameter: Parameter) -> str:
    if parameter.choices:
        return f"Literal{parameter.choices}"
    one = {"flag": "bool", "whole": "int", "real": "float", "text": "Text", "input": "Input"}[
        parameter.kind.name
    ]
    if not parameter.many:
        return one
    return "Words" if one == "Text" else f"{one} | Iterable[{one}]"


def declaration(parameter: Parameter) -> str:
    start = f"{parameter.keyword}: {annotation(parameter)}"
    # What a command must write to a file, a function can return.
    if parameter.required and parameter.keyword != "output":
        return start
    if parameter.kind.name == "flag" and not parameter.negatable:
        return f"{start} = False"
    return f"{start} | None = None"


def description(parameter: Parameter) -> str:
    default = f" (default: {parameter.default})" if parameter.default else ""
    return wrapped(f"{parameter.keyword}: {parameter.help}{default}.", 8, hanging=4)


def function(signature: Signature) -> str:
    result = "results." + RESULTS.get(signature.command, "Result")
    # Every result has its record, and every function takes `quiet`.
    parameters = [one for one in signature.parameters if one.keyword not in ("json", "quiet")]
    positional = [one for one in parameters if not one.name.startswith("-")]
    named = [one for one in parameters if one.name.startswith("-")]
    declarations = [
        *map(declaration, positional),
        "*",
        *map(declaration, named),
        "quiet: bool = False",
        "progress: Callable[[Progress], object] | None = None",
    ]
    lines = [
        f"def {signature.command}(",
        *(f"    {line}," for line in declarations),
        f") -> {result}:",
        f'    """{wrapped(signature.summary, 0)}.',
        "",
        f"    This is `boolfit {signature.command}`. An option that is None is not given.",
        "",
        "    Args:",
        *map(description, positional + named),
        "        quiet: Show no progress.",
        "        progress: Called with each Progress, in place of showing it.",
        '    """',
        f'    return {result}(run("{signature.command}", locals(), {result}._kept))',
    ]
    return "\n".join(lines) + "\n"


def main(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    core = importlib.import_module("_core")
    signatures = core.signatures()
    header = HEADER.format(names=[signature.command for signature in signatures])
    (folder / "commands.py").write_text("\n\n".join([header, *map(function, signatures)]), encoding="utf-8")

    stub = StubGen(core)
    stub.put(core)
    (folder / "_core.pyi").write_text(stub.get(), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

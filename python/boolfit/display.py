"""HTML for notebooks. Names come from users' files, so all text is escaped, and figures are inert images."""

import base64
import html
import subprocess

import pandas as pd

MOST_ROWS = 12
LAYOUT_SECONDS = 10


def page(text: str, *parts: str) -> str:
    # The classes keep a notebook from reading a `$` in a name as mathematics.
    summary = f'<pre style="white-space:pre-wrap">{html.escape(text)}</pre>'
    return f'<div class="tex2jax_ignore mathjax_ignore">{summary}{"".join(parts)}</div>'


def table(rows: pd.DataFrame, count: int | None = None) -> str:
    """The first rows, of `count` in all."""
    if rows.empty:
        return ""
    left = (count or len(rows)) - MOST_ROWS
    return rows.head(MOST_ROWS).to_html(na_rep="") + (f"<p>and {left} more</p>" if left > 0 else "")


def image(svg: str) -> str:
    if not svg:
        return ""
    source = base64.b64encode(svg.encode()).decode()
    style = "max-width:100%;max-height:700px;background:#fff"
    return f'<img src="data:image/svg+xml;base64,{source}" alt="figure" style="{style}">'


def frame(document: str) -> str:
    """A whole page, whose scripts and styles stay apart from the notebook's."""
    style = "width:100%;height:700px;border:0"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(document)}"></iframe>'


def lay_out(dot: str) -> str:
    """As SVG; nothing if Graphviz is missing or takes too long."""
    try:
        return subprocess.run(
            ["dot", "-Tsvg"],
            input=dot,
            capture_output=True,
            encoding="utf-8",
            timeout=LAYOUT_SECONDS,
            check=True,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return ""

"""The example notebook, and how results draw themselves."""

import base64
import re
from xml.etree import ElementTree

import boolfit
import nbclient
import nbformat
import pandas as pd
import pytest
from problems import NOTEBOOK, ROOT


def drawn_texts(html):
    """Of the first figure."""
    svg = base64.b64decode(re.search(r'base64,([^"]+)', html)[1])
    return set(ElementTree.fromstring(svg).itertext())


# The notebook runner's libraries warn of matters of their own.
@pytest.mark.filterwarnings("default")
def test_the_notebook_reaches_a_drug_target():
    notebook = nbformat.read(NOTEBOOK / "study.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOK}}).execute()

    def shown(code):
        (cell,) = (cell for cell in notebook.cells if cell.cell_type == "code" and code in cell.source)
        return "".join(output.get("text") or output.data.get("text/html", "") for output in cell.outputs)

    assert "2 networks listed" in shown("identify(")
    assert {"pi3k", "50%"} <= drawn_texts(shown("identify("))
    assert "Read back from SBML: True" in shown("convert(")
    assert "support" in shown("assess(")
    assert {"erk", "egf + meki"} <= drawn_texts(shown("predict("))
    assert re.search(r"inhibit mek and pi3k</td>\s*<td>1.0", shown("control("))
    assert re.search(r"inhibit ras</td>\s*<td>0.5", shown("control("))
    assert re.search(r"<th>0</th>\s*<td>egf \+ rasi", shown("design("))
    assert "<iframe sandbox" in shown("report(")


def test_the_manuals_example(monkeypatch, capsys):
    monkeypatch.chdir(NOTEBOOK)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    assert printed.startswith("mek\n") and "inhibit mek and pi3k" in printed


def test_names_stay_text():
    names = ['<b onclick="x">&', "=1", "007", "α"]
    edges = pd.DataFrame({"source": "egf", "target": names, "sign": 1})
    data = pd.DataFrame(
        {"TR:egf": [0, 0, 1, 1], "DA:ALL": [0, 5, 0, 5]} | {f"DV:{name}": [0, 0, 0, 1] for name in names}
    )
    fit = boolfit.identify(edges, data)
    forecast = boolfit.predict(edges, data, fit, conditions="egf")
    report = boolfit.report(edges, data, fit, curves=False)
    assert set(fit.networks.table) == set(forecast.table["readout"]) == set(names)
    assert set(report.tables["regulators"]["target"]) == set(names)
    for drawn in (fit, fit.networks[0], forecast):
        assert set(names) <= drawn_texts(drawn._repr_html_())
    assessment = boolfit.assess(edges, data, shuffles=1, resamples=1)
    for shown in (fit, fit.networks, fit.networks[0], forecast, report, assessment):
        assert "<b " not in shown._repr_html_()


def test_without_graphviz_the_text_is_still_shown(monkeypatch):
    monkeypatch.setenv("PATH", "")
    fit = boolfit.identify("pkn.sif", "data.csv")
    with pytest.warns(UserWarning, match="install the graphviz package"):
        pages = fit._repr_html_(), fit.networks[0]._repr_html_()
    assert all("erk = mek" in page and "<img" not in page for page in pages)

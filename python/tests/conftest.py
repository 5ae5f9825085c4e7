"""The tests use the installed package, and the command that was installed with it."""

import os
import shutil

import boolfit
import pytest
from problems import DATASETS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with the growth-factor example in it."""
    shutil.copytree(DATASETS / "growth-factor", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def no_new_files(folder):
    before = set(os.listdir(folder))
    yield
    assert set(os.listdir(folder)) == before


@pytest.fixture(scope="session")
def fit():
    return boolfit.identify(DATASETS / "growth-factor/pkn.sif", DATASETS / "growth-factor/data.csv")

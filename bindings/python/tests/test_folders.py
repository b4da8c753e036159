"""Folders and project files, which load as they do in the command."""

import pickle
from pathlib import Path

import pytest

import multiagent_economy as me


def smithy(folder: Path, bar: int, project: str | None = None) -> Path:
    (folder / "craft").mkdir()
    (folder / "prices.csv").write_text(f"item,buy,sell\nore,3,1\nbar,,{bar}\n")
    (folder / "craft/recipes.csv").write_text("recipe,inputs,outputs\nsmelt,2 ore,bar\n")
    if project is not None:
        settled = 'version = 1\nstart = 100\nstock = "unlimited"\nreviewed = true\n'
        (folder / "multiagent.toml").write_text(settled + project)
    return folder


def test_a_folder_is_the_model_of_its_files(tmp_path: Path) -> None:
    smithy(tmp_path, 5)
    named = me.load(tmp_path / "prices.csv", tmp_path / "craft/recipes.csv", start=100)
    assert me.load(tmp_path, start=100) == named


def test_an_unread_file_stays_in_doubt_through_a_pickle(tmp_path: Path) -> None:
    (smithy(tmp_path, 5, "") / "traders.yml").write_text("bar:\n  sell: 90\n")
    model = pickle.loads(pickle.dumps(me.load(tmp_path)))
    assert list(model.open_assumptions) == ["unread"]
    assert me.audit(model).conclusion == "undecided"


def test_a_project_gives_its_options_and_its_baseline(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(smithy(tmp_path, 9, 'baseline = "known.json"\n'))
    first = me.audit(me.load())
    assert (first.conclusion, first.status) == ("finding", "definitive")
    first.write_baseline("known.json")
    assert me.audit(me.load()).conclusion == "clear"


def test_a_folder_with_nothing_known_is_refused(tmp_path: Path) -> None:
    with pytest.raises(me.InputError, match="known format"):
        me.load(tmp_path)

"""Models, from files, data frames, a builder and pickles."""

import os
import pickle
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import multiagent_economy as me


def test_a_builder_gives_the_model_that_the_text_gives():
    text = """
    currency gold decimals 2
    asset gem max 3
    asset rock
    account ann: 5 gold + rock
    account bob
    players ann, bob
    turns 9
    rate dig by ann: ann.rock -> one of { 1: ann.gem, 3: nothing } keep 1 ann.gold burns stone
    intended rate work by bob: nothing -> 2 bob.gold when bob.gem == 0
    invariant stone: ann.rock
    view bob: bob.*
    reward ann: 2 ann.gem
    end when ann.gem >= 2
    goal ann.gem >= 1
    minimize bob.gold
    policy lazy: work when bob.gold <= 1
    """
    built = (
        me.Builder()
        .currency("gold", decimals=2)
        .asset("gem", max=3)
        .asset("rock")
        .account("ann", {"gold": 500, "rock": 1})
        .account("bob")
        .player("ann", reward={"ann.gem": 2})
        .player("bob", sees=["bob.*"])
        .turns(9)
        .rate(
            "dig",
            {"ann.rock": 1},
            outcomes=[(1, {"ann.gem": 1}), (3, {})],
            keep={"ann.gold": 100},
            by="ann",
            burns="stone",
        )
        .rate("work", None, {"bob.gold": 200}, when=[("bob.gem", "==", 0)], by="bob", intended=True)
        .invariant("stone", {"ann.rock": 1})
        .end_when(("ann.gem", ">=", 2))
        .goal(("ann.gem", ">=", 1))
        .minimize({"bob.gold": 1})
        .policy("lazy", "work", when=[("bob.gold", "<=", 100)])
        .build()
    )
    assert built.to_econ() == me.parse(text).to_econ()
    assert pickle.loads(pickle.dumps(built)) == built


@pytest.mark.parametrize("amount", [2**53 + 1, 2**64, 10**900], ids=["53", "64", "vast"])
def test_amounts_are_integers_of_any_size(amount):
    builder = me.Builder().currency("gold").asset("gem").account("player", {"gold": amount})
    builder.rate("buy", {"gold": amount}, {"gem": 1}).rate("sell", {"gem": 1}, {"gold": amount + 1})
    model = builder.build()
    assert model.open()["gold"] == amount == model.open().to_frame()["amount"].max()
    loop = me.audit(model).loops[0]
    assert (loop.gain, loop.capital) == (1, amount)


def test_a_float_is_no_amount():
    with pytest.raises(TypeError, match="minor units"):
        me.Builder().account("player", {"gold": 1.5})
    with pytest.raises(me.InputError):
        me.Builder().currency("gold").account("player", {"gold": -1}).build()


def test_an_error_has_its_file_place_and_cause(tmp_path):
    path = tmp_path / "shop.econ"
    path.write_text("currency gold\nrate buy: 10 glod -> nothing\n")
    with pytest.raises(ValueError, match="shop.econ:2:14: .*glod") as caught:
        me.load(path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is me.InputError
        assert (error.file, error.line, error.column) == (str(path), 2, 14)
        assert "gold" in error.help


def test_what_is_no_file_is_refused_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        me.load(tmp_path / "none.econ")
    os.mkfifo(tmp_path / "pipe.econ")
    for path, cause in ((tmp_path, "known format"), (tmp_path / "pipe.econ", "not a plain file")):
        with pytest.raises(me.InputError, match=cause):
            me.load(path)
    with pytest.raises(TypeError, match="must be a Model"):
        me.audit("shop.econ")


def test_a_review_counts_for_its_version_alone(example, shop):
    assert shop.is_reviewed and not example("arcade.json").is_reviewed
    grid = example("planning/job-shop.econ")
    assert grid.is_reviewed and not grid.set(horizon=21).is_reviewed
    assert not grid.set(horizon=21).reviewed().set(horizon=22).is_reviewed
    with pytest.raises(me.InputError, match="horizn"):
        grid.set(horizn=21)


def test_a_pickle_needs_no_file(root, tmp_path):
    for name in ("roads.econ", "roads.csv", "roads.econ.review"):
        (tmp_path / name).write_bytes((root / "examples/planning" / name).read_bytes())
    model = me.load(tmp_path / "roads.econ")
    stored = pickle.dumps(model)
    for path in tmp_path.iterdir():
        path.unlink()
    again = pickle.loads(stored)
    assert again == model and again.is_reviewed and me.solve(again).cost == 95


def test_pickles_of_the_first_format_open_whole():
    stored = (Path(__file__).parent / "samples/format-1.pickle").read_bytes()
    roads, built, tables, economy = pickle.loads(stored)
    assert roads.is_reviewed and me.solve(roads).cost == 95
    assert built.is_reviewed and me.audit(built).bound == 15
    assert me.audit(tables).verdict == "unbounded"
    assert (economy["gold"], economy["stamp"]) == (90, 1)


def test_results_that_the_first_release_pickled_open_whole_and_show(shop):
    old = pickle.loads((Path(__file__).parent / "samples/results-0.1.pickle").read_bytes())
    (loop,) = old["audit"].loops
    assert (loop.gain, loop.needs, loop.fixes[0].edit) == (5, {}, None) and repr(loop)
    assert (old["audit"].mend, old["audit"].files, old["audit"].warnings) == (None, {}, [])
    assert (old["search"].gain, old["solve"].cost, len(old["solve"].front)) == (5, 95, 4)
    assert (old["verify"].verdict, old["simulate"].runs) == ("unbounded", 5)
    assert old["sweep"].to_frame()["loops"].tolist() == [0, 1]
    assert old["refusal"].obstacles and "stamp" in str(old["refusal"])
    assert old["receipt"] == shop.open().apply("buy")
    assert old["start"].open()[old["start"].currency] == 1125
    assert (old["survey"].verdict, old["survey"].warnings) == ("unbounded", [])
    for job in ("audit", "survey", "search", "solve", "verify"):
        verification = me.verify(old[job].evidence)
        assert verification.valid and old[job].text() == verification.text()
    for job in ("audit", "search", "solve", "verify", "simulate", "sweep"):
        assert repr(old[job]) and old[job].text(all=True) and old[job].html()
    # The page of `verify` has no alerts, so its SARIF would look like an all-clear.
    with pytest.raises(me.InputError, match="do the job again"):
        old["audit"].sarif()


def test_a_pickle_of_a_later_format_is_refused(shop):
    with pytest.raises(me.InputError, match="format 2"):
        object.__new__(me.Model).__setstate__((2, *shop.__getstate__()[1:]))


READERS = {
    "pandas": pd.read_csv,
    "indexed": lambda path: pd.read_csv(path, index_col=0),
    "nullable": lambda path: pd.read_csv(path).convert_dtypes(),
    "narrow": lambda path: pd.read_csv(path, dtype={"buy": np.float32, "sell": np.float32}),
    "polars": pl.read_csv,
    "narrow polars": lambda path: pl.read_csv(path).cast({pl.Float64: pl.Float32}),
    "columns": lambda path: pd.read_csv(path).to_dict("list"),
    "rows": lambda path: pd.read_csv(path).to_dict("records"),
}


@pytest.mark.parametrize("read", READERS.values(), ids=READERS)
def test_data_frames_read_like_their_files(root, read):
    paths = [root / "examples/smithy" / name for name in ("prices.csv", "recipes.csv")]
    options = {"start": 100, "stock": "unlimited"}
    assert (
        me.from_tables(*map(read, paths), **options).version == me.load(*paths, **options).version
    )


def test_a_start_may_name_its_currency():
    prices = {"item": ["axe", "bow"], "buy": [5, 3], "sell": [1, 1], "currency": ["gold", "gems"]}
    named = me.from_tables(prices, start={"gold": 200}, stock="unlimited")
    assert named.version == me.from_tables(prices, start="gold=200", stock="unlimited").version
    assert named.version != me.from_tables(prices, start=200, stock="unlimited").version


def test_a_start_with_three_decimals_is_in_doubt_only_as_text(tmp_path):
    prices = tmp_path / "prices.csv"
    prices.write_text("item,buy,sell\naxe,5,1\n")
    exact = me.load(prices, start="1.1250").version
    assert me.load(prices, start=Decimal("1.125")).version == exact
    assert me.load(prices, start="1.125", decimal="point").version == exact
    with pytest.raises(me.InputError, match="thousands or decimals"):
        me.load(prices, start="1.125")


def test_a_float_that_has_been_rounded_is_refused_with_its_row():
    prices = {"item": ["log", "coal"], "buy": [1, 0.1 + 0.2], "sell": [Decimal("0.5"), 0]}
    with pytest.raises(me.InputError, match="table1.csv:3: column `buy`.*may not be exact"):
        me.from_tables(prices, start=10)


def test_a_data_frame_fills_a_table_statement(root, example):
    folder = root / "examples/planning"
    text = (folder / "roads.econ").read_text()
    model = me.parse(text, tables={"roads.csv": pd.read_csv(folder / "roads.csv")})
    assert model.version == example("planning/roads.econ").version
    with pytest.raises(me.InputError, match="not given such a table"):
        me.parse(text)


def test_a_model_lists_its_amounts(shop):
    buy = shop.to_frame().query("rate == 'buy'")[["side", "asset", "amount"]].to_numpy().tolist()
    assert buy == [["consume", "gold", 10], ["produce", "potion", 1], ["produce", "stamp", 1]]

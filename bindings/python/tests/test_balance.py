"""`balance`, `diff`, `tune` and a population, on a game that is worked out by hand."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import get_args, get_type_hints

import pytest

import multiagent_economy as me

# An ore takes 4 energy, so a day gives 25. Two ore and 4 gold make a bar.
MINE = """currency gold
asset energy, ore, coal, bar, relic, slag
let bar_price = 30
account player: 40 gold
intended rate day: nothing -> 100 energy
rate mine: 4 energy -> ore
rate sweep: 5 energy -> slag
rate buy_ore: 15 gold -> ore
rate buy_coal: 4 gold -> coal
rate smelt: 2 ore + coal -> bar
rate sell_ore: ore -> 10 gold
rate sell_bar: bar -> bar_price gold
rate sell_relic: relic -> 99 gold
"""


@pytest.fixture(scope="module")
def mine():
    return me.parse(MINE, name="mine.econ")


def test_a_balance_has_the_best_plan_the_margins_and_the_dead_content(mine):
    result = me.balance(mine, "day")
    assert (result.income, result.values["energy"]) == (12.5 * (30 - 4), 3.25)
    plan = result.to_frame().set_index("rate")
    assert (plan.loc["mine", "times"], plan.loc["smelt", "takes"]["ore"]) == (25, 25)
    margins = result.to_frame("margins").set_index("rate")
    assert margins.loc["sell_bar", ["break_even", "location.line"]].tolist() == [2 * 15 + 4, 12]
    assert (result.unobtainable, result.useless) == (["relic"], ["slag"])
    assert me.balance(mine, without="smelt").income == 25 * 10


def test_a_loop_that_nothing_paces_leaves_no_income(shop):
    result = me.balance(shop)
    assert (result.income, result.conclusion) == (None, "finding")
    assert result.to_frame("loops")["gain"].tolist() == [5]


def test_a_diff_keeps_what_each_version_has_set(mine):
    result = me.diff(mine.set(bar_price=22), mine.set(bar_price=26))
    assert result.to_frame()[["before", "after"]].to_numpy().tolist() == [["22", "26"]]
    assert (result.income.before, result.income.after) == (250, 12.5 * (26 - 4))
    assert "smelt" in result.entered and "sell_ore" in result.left
    assert "275" in pickle.loads(pickle.dumps(result)).markdown()

    opened = me.diff(mine, mine.set(bar_price=35))
    assert (opened.conclusion, opened.to_frame("new_loops")["gain"].tolist()) == ("finding", [1])


def test_models_with_no_files_are_compared():
    def tips(amount):
        game = me.Builder().currency("gold").account("player", {"gold": 1})
        return game.rate("day", None, {"gold": amount}, intended=True).build()

    income = me.diff(tips(3), tips(5)).income
    assert (income.before, income.after) == (3, 5)


def test_a_tuning_gives_the_changed_files(mine):
    result = me.tune(mine, "bar_price", income=me.balance(mine).income * 12 / 13)
    assert result.to_frame()[["now", "to"]].to_numpy().tolist() == [["30", "28"]]
    assert result.met and result.files == {"mine.econ": MINE.replace("= 30", "= 28").encode()}
    assert me.balance(result.to_model()).income == 300


def test_a_tuning_stops_short_of_a_loop(mine):
    result = me.tune(mine, ["bar_price"], income=1000)
    assert (result.met, result.changes[0].to, result.income.after) == (False, "34", 375)
    assert result.to_frame("obstacles")["kind"].tolist() == ["loop"]


@pytest.mark.filterwarnings("error")
def test_a_population_has_its_money_by_source_and_week(mine):
    result = me.simulate(mine, days=14, population={"best": 3, "casual": 2})
    groups = result.to_frame("groups").set_index("policy")
    assert groups["runs"].tolist() == [3, 2]
    assert groups["money.supply.mean"].is_monotonic_decreasing
    flows, weeks = result.to_frame("flows"), result.to_frame("weeks").set_index("week")
    kept = (flows["faucet"] - flows["sink"]).groupby(flows["week"]).sum()
    assert (5 * 40 + kept.cumsum()).tolist() == weeks["supply.total"].tolist()
    assert len(weeks) == 2 and "Faucets and sinks" in result.html()


@pytest.mark.filterwarnings("error")
def test_the_best_policy_earns_the_best_income(mine):
    result = me.simulate(mine, 2, days=100, policy="best")
    assert result.balances["player.gold"].mean == pytest.approx(100 * 325, rel=0.03)
    assert "An average day" in result.html()
    with pytest.raises(me.InputError, match="only a population"):
        result.to_frame("weeks")


def test_each_result_is_the_commands_and_has_each_of_its_frames(tmp_path, command, terminal):
    old, new = tmp_path / "old.econ", tmp_path / "new.econ"
    old.write_text(MINE)
    new.write_text(MINE.replace("= 30", "= 22"))
    assert terminal("review", old) and terminal("review", new)
    mine = me.load(old)
    pairs = [
        (me.balance(mine), ["balance", old]),
        (me.diff(mine, me.load(new)), ["diff", old, new]),
        (me.tune(mine, "sell_*", income=300), ["tune", old, "--vary", "sell_*", "--income", 300]),
        (me.simulate(mine, population={"best": 2}), ["simulate", old, "--population", "best=2"]),
    ]
    for result, words in pairs:
        assert result.json == command(*words)[1]
        assert pickle.loads(pickle.dumps(result)).text(all=True) == terminal(*words, "--all")
        assert result.text().splitlines()[0] in result._repr_html_()
        for name in get_args(get_type_hints(result.to_frame)["of"]):
            assert len(result.to_frame(name).columns) > 2
        with pytest.raises(me.InputError, match="give one of"):
            result.to_frame("nothing")


def test_a_sweep_has_each_income(mine):
    frame = me.sweep(mine, {"bar_price": [20, 28]}, partial(me.balance, per="day")).to_frame()
    assert frame["income"].tolist() == [250, 300]


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda mine: me.balance(mine, "week"), "per="),
        (lambda mine: me.balance(mine, without="smlet"), "smelt"),
        (lambda mine: me.tune(mine, "nope", income=3), "vary="),
        (lambda mine: me.tune(mine, [], income=3), "no number may change"),
        (lambda mine: me.tune(mine, "bar_price", income="lots"), "income="),
        (lambda mine: me.tune(mine, "bar_price", until="bar >= 1", time="soon"), "time="),
        (lambda mine: me.tune(mine, "bar_price", income=3, tolerance="x"), "tolerance="),
        (lambda mine: me.simulate(mine, 5, population={"best": 1}), "number of runs"),
        (lambda mine: me.simulate(mine, population={}), "no group"),
        (
            lambda mine: me.simulate(mine, population={"best": 1}, executor=ThreadPoolExecutor()),
            "executor=",
        ),
    ],
)
def test_an_error_is_in_pythons_words(mine, call, keyword):
    with pytest.raises(me.InputError) as caught:
        call(mine)
    assert keyword in str(caught.value) and "--" not in str(caught.value)

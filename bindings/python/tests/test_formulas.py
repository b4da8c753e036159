"""Formulas, chosen numbers and time."""

import pickle
from decimal import Decimal

import pytest

import multiagent_economy as me

DAY = 86_400_000


@pytest.fixture
def orchard(example):
    return example("orchard.econ")


def test_a_builder_says_what_a_file_says():
    text = """
currency gold decimals 2
asset gem
asset debt decimals 2
account player: 10 gold
rate buy: (1.5 * n) gold -> n gem choose n in 1..5 takes 1 minute
rate lend: gem -> floor(5% * gold) gold after 2 days when gold * gold >= 4
rate spin: gem -> one of { (1 + gem): 3 gold, 9: nothing }
rate reset: nothing -> nothing set debt to 0
target gold - debt
allow 5 gold per day
minimize time
"""
    built = (
        me.Builder()
        .currency("gold", decimals=2)
        .asset("gem")
        .asset("debt", decimals=2)
        .account("player", {"gold": 1000})
        .rate("buy", {"gold": "1.5 * n"}, {"gem": "n"}, choose={"n": (1, 5)}, takes="1 minute")
        .rate(
            "lend",
            {"gem": 1},
            {"gold": "floor(5% * gold)"},
            after="2 days",
            provided="gold * gold >= 4",
        )
        .rate("spin", {"gem": 1}, outcomes=[("1 + gem", {"gold": 300}), (9, {})])
        .rate("reset", set={"debt": 0})
        .target({"gold": 1, "debt": -1})
        .allow({"gold": 500}, per="day")
        .minimize({"time": 1})
        .build()
    )
    assert built.version == me.parse(text).version
    assert pickle.loads(pickle.dumps(built)) == built
    rows = built.to_frame().query("rate == 'buy'")
    assert rows["asset"].tolist() == ["gold", "gem"] and rows["amount"].isna().all()


def test_a_formula_or_a_duration_that_cannot_be_read_is_an_error():
    with pytest.raises(me.InputError, match="glod"):
        me.Builder().currency("gold").rate("mint", None, {"gold": "2 * glod"}).build()
    with pytest.raises(TypeError, match="2 days"):
        me.Builder().rate("grow", after=2)
    with pytest.raises(TypeError, match="least and its most"):
        me.Builder().rate("buy", choose={"n": range(1, 3)})


def test_an_exchange_chooses_its_number(orchard):
    economy, three = orchard.open(), me.Exchange("buy", chosen={"n": 3})
    assert economy.choices("buy", "n") == range(1, 5)
    assert three in economy.applicable()
    assert economy.apply(three).steps == (three,)
    assert (economy["gold"], economy.choices("buy", "n")) == (45, range(1, 2))
    with pytest.raises(me.Refused, match="`n`"):
        economy.apply("buy")


def test_goods_on_their_way_are_shown_and_survive_a_pickle(orchard):
    economy = orchard.open()
    economy.apply(me.Exchange("buy", chosen={"n": 1}))
    apples = me.Due("goods", 2 * DAY, account="player", asset="apple", amount=6)
    assert apples in economy.apply("plant").begun and apples in economy.due()
    economy = pickle.loads(pickle.dumps(economy))
    first = economy.apply("wait")
    assert (first.elapsed, len(first.fired), economy["apple"]) == (DAY, 1, 0)
    economy.apply("wait")
    assert (economy.time, economy["apple"]) == (2 * DAY, 6)


def test_a_busy_worker_is_an_obstacle():
    builder = me.Builder().asset("ore").account("ann").account("bob").player("ann").player("bob")
    for name in ("ann", "bob"):
        builder.rate(f"dig_{name}", None, {f"{name}.ore": 1}, by=name, takes="1 hour")
    economy = builder.rate("spill", set={"ann.ore": 0}, every="day").build().open()
    economy.apply("dig_ann")
    with pytest.raises(me.Refused, match="ann is busy for another 1 hour") as caught:
        economy.apply("dig_ann")
    assert caught.value.obstacles == (me.Obstacle("busy", "ann", None, {"left": DAY // 24}),)


SMITHY = """
currency gold
asset ore, bar
account player: 100 gold
rate buy: 10 gold -> ore
rate smelt: ore -> bar takes 1.5 seconds
rate sell: bar -> 11 gold
"""


def test_a_loop_has_its_time_and_an_allowance_its_answer():
    (loop,) = me.audit(me.parse(SMITHY)).loops
    assert (loop.seconds, loop.pace.gain, loop.pace.per) == (Decimal("1.5"), 2400, "hour")
    kept, broken = (
        me.audit(me.parse(f"{SMITHY}allow {most} gold per hour")).allow[0] for most in (2400, 2399)
    )
    assert (kept.kept, kept.most, kept.seconds) == (True, 2400, 3600)
    assert broken.kept is False and broken.routine.gain * 3600 > 2399 * broken.routine.seconds


def test_interest_compounds_from_a_balance():
    text = "currency gold\naccount player: 99 gold\nrate save: nothing -> floor(5% * gold) gold"
    (loop,) = me.audit(me.parse(text)).loops
    assert (loop.compounds.asset, loop.compounds.amount) == ("gold", 20)


def test_a_target_may_be_a_sum_whose_gain_is_in_its_own_minor_units():
    bank = me.parse("""
currency token
asset cash decimals 2
asset debt decimals 2
account player: token
rate borrow: nothing -> cash + debt
rate redeem: token -> 1.50 cash
""")
    audits = [me.audit(bank, True, target="cash - debt", max_gain=it) for it in (150, 149)]
    assert [(it.bound, it.conclusion) for it in audits] == [(150, "clear"), (150, "finding")]

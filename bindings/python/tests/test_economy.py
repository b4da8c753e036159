"""Stepping and forking."""

import pickle

import pytest

import multiagent_economy as me


def test_a_fork_is_isolated(shop):
    economy = shop.open()
    receipt = economy.apply(me.Exchange("buy", 3))
    assert me.Change("player", "gold", 100, 70) in receipt.changes
    fork = economy.fork()
    assert fork.assess("sell") == fork.apply("sell")
    assert (economy["gold"], fork["gold"]) == (70, 78)
    assert {it.rate for it in economy.applicable()} == {"buy", "sell"}
    with pytest.raises(me.InputError, match="glod"):
        economy["glod"]


def test_a_refusal_has_every_reason_and_changes_nothing(shop):
    economy = shop.open()
    with pytest.raises(me.Refused) as caught:
        economy.run(["buy", "redeem"])
    assert economy.balances() == shop.open().balances()
    amounts = {"needed": 5, "held": 1, "missing": 4}
    for refusal in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert refusal.obstacles == (me.Obstacle("shortfall", "player", "stamp", amounts),)
    with pytest.raises(me.Refused, match="steal"):
        economy.apply("steal")


def test_a_loop_repeats_any_number_of_times_at_once(shop):
    economy, loop = shop.open(), me.audit(shop).loops[0]
    economy.run([*loop.setup, me.Repeat(10**30, loop.steps)])
    assert economy["gold"] == 100 + 5 * 10**30


def test_draws_go_on_after_a_pickle_as_they_would_have(example):
    model = example("games/free-to-play.econ")
    economy = model.open(seed=2**100)
    first = economy.apply("quest")
    again = pickle.loads(pickle.dumps(economy))
    receipts = [economy.apply("quest") for _ in range(5)]
    assert receipts == [again.apply("quest") for _ in range(5)]
    steps = [step for receipt in [first, *receipts] for step in receipt.steps]
    held = {slot: amount for slot, amount in economy.balances().items() if amount}
    assert me.replay(model, steps, 2**100).balances == held


def test_a_player_sees_its_view(example):
    economy = example("games/auction.econ").open()
    assert "ann.value" in economy.balances("ann") and "bob.value" not in economy.balances("ann")

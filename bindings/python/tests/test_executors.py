"""Results are the same wherever they ran."""

import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest
from distributed import Client, LocalCluster

import multiagent_economy as me

SHOP = """
let reward = 15
let refund = 8
currency gold
asset potion, stamp
account player: 100 gold
rate buy:    10 gold -> potion + stamp
rate sell:   potion -> refund gold
rate redeem: 5 stamp -> reward gold
"""
VALUES = {"refund": [6, 7, 8, 9], "reward": range(4, 24, 2)}
RUNS = {"runs": 501, "seed": 9, "policy": "casual", "until": "hero >= 1"}


def audit_or_die(victim, grave, home, model):
    """The first worker to get one model is killed."""
    if model.version == victim and os.getpid() != home and not grave.exists():
        grave.write_text(str(os.getpid()))
        os.kill(os.getpid(), signal.SIGKILL)
    return me.audit(model)


@pytest.fixture(scope="module")
def model():
    return me.parse(SHOP)


@pytest.fixture(scope="module")
def local(model):
    return me.sweep(model, VALUES, reviewed=True)


@pytest.fixture
def deadly(model, tmp_path):
    victim = model.set(refund=8, reward=6).version
    yield partial(audit_or_die, victim, tmp_path / "grave", os.getpid())
    assert (tmp_path / "grave").exists()


@pytest.fixture(scope="module")
def client():
    places = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    # With no dashboard, the scheduler still serves its health on a port of its own.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **places) as it,
        Client(it) as client,
    ):
        assert len(set(client.run(os.getpid).values()) - {os.getpid()}) == 2
        yield client


def processes():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


def test_a_sweep_finds_just_the_values_that_pay(local):
    assert len(local) == 40
    for settings, result in local:
        pays = 5 * settings["refund"] + settings["reward"] > 50
        assert result.verdict == ("unbounded" if pays else "bounded")
    assert local.to_frame().query("refund == 8 and loops > 0")["reward"].min() == 12
    assert "20 of 40" in local._repr_html_() and "Unlimited gold" in local.text(all=True)


def test_a_cluster_gives_the_local_result(example, model, local, client):
    there = me.sweep(model, VALUES, reviewed=True, executor=client.get_executor())
    assert there == local
    assert [it.evidence for it in there.results] == [it.evidence for it in local.results]
    game = example("games/free-to-play.econ")
    assert me.simulate(game, executor=client, **RUNS) == me.simulate(game, **RUNS)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_cluster_that_loses_a_worker_gives_the_local_result(model, local, client, deadly):
    assert me.sweep(model, VALUES, deadly, reviewed=True, executor=client.get_executor()) == local


def test_a_pool_that_breaks_gives_the_local_result(model, local, deadly):
    with processes() as pool, pytest.warns(RuntimeWarning, match="the executor lost"):
        assert me.sweep(model, VALUES, deadly, reviewed=True, executor=pool) == local


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, processes])
def test_any_executor_gives_the_local_simulation(example, pool):
    game, policy = example("games/auction.econ"), {"ann": me.Mcts(20)}
    with pool() as executor:
        for runs in (1, 70):
            there = me.simulate(game, runs, policy=policy, executor=executor)
            assert there == me.simulate(game, runs, policy=policy)


def test_an_error_comes_back_from_a_worker_with_its_values(model, client):
    with pytest.raises(me.InputError) as caught:
        me.sweep(model, {"refund": [1, -1]}, executor=client.get_executor())
    assert caught.value.line == 8 and caught.value.__notes__ == ["with {'refund': -1}"]

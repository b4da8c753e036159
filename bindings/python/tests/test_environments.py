"""The environments, held against their libraries' own checks and against the kernel."""

import json
from functools import partial

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import multiagent_economy as me

GAMES = ["games/tic-tac-toe.econ", "games/auction.econ", "games/rescue.econ"]
MODELS = ["shop.econ", "cafe.json", "games/free-to-play.econ", *GAMES]


def action(env, rate):
    return env.actions.index(me.Exchange(rate))


@pytest.mark.parametrize("name", MODELS)
def test_gymnasium_accepts_the_environment(example, name):
    check_env(me.make_env(example(name), render_mode="ansi"))


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("name", ["shop.econ", *GAMES])
def test_pettingzoo_accepts_the_environment(example, name):
    make = partial(me.make_multi_env, example(name), max_steps=50, render_mode="ansi")
    api_test(make(), 200)
    seed_test(make, 100)


@pytest.mark.parametrize("name", ["shop.econ", "games/free-to-play.econ"])
def test_each_step_is_the_one_that_the_kernel_makes(example, name):
    model, rng = example(name), np.random.default_rng(1)
    env, economy = me.make_env(model), model.open(seed=5)
    observation, info = env.reset(seed=5)
    for _ in range(300):
        assert dict(zip(env.slots, observation, strict=True)) == economy.balances()
        offered = np.flatnonzero(info["action_mask"])
        assert {env.actions[it] for it in offered} == set(economy.applicable())
        chosen = rng.choice(offered) if rng.random() < 0.8 else rng.integers(len(env.actions))
        before = economy["gold"]
        observation, reward, terminated, _, info = env.step(chosen)
        try:
            economy.apply(env.actions[chosen])
            assert not info["refused"]
        except me.Refused as refusal:
            assert info["refusal"] == str(refusal)
        assert reward == economy["gold"] - before
        if terminated:
            break


def test_a_refused_action_changes_nothing_and_says_why(shop):
    env = me.make_env(shop)
    before, _ = env.reset()
    after, reward, terminated, truncated, info = env.step(action(env, "redeem"))
    assert (after.tolist(), reward, terminated, truncated) == (before.tolist(), 0, False, False)
    assert "needs 5 stamp, and holds 0" in info["refusal"]
    for wrong in (-1, 3):
        with pytest.raises(me.InputError, match="from 0 to 2"):
            env.step(wrong)


@pytest.mark.parametrize(
    ("more", "options", "flags"),
    [
        ("end when gold >= 6", {}, (True, False)),
        ("end when gold >= 6\nturns 3", {}, (True, False)),
        ("turns 3", {}, (False, True)),
        ("", {"until": "gold >= 5"}, (True, False)),
        ("", {"max_steps": 3}, (False, True)),
    ],
)
def test_an_end_terminates_and_a_limit_truncates(more, options, flags):
    env = me.make_env(me.parse(f"currency gold\nrate fish: nothing -> 2 gold\n{more}"), **options)
    env.reset()
    assert [env.step(0)[1:4] for _ in range(3)] == [(2, False, False)] * 2 + [(2, *flags)]
    _, reward, *again, info = env.step(0)
    assert (reward, tuple(again), info["refused"]) == (0, flags, True)


def test_a_balance_never_wraps_around():
    env = me.make_env(me.parse(f"currency gold\nrate mint: nothing -> {2**61} gold"))
    env.reset()
    assert env.step(0)[1:4] == (2**61, False, False)
    observation, *results, _ = env.step(0)
    assert (observation[0], results) == (2**62, [2**61, False, True])
    assert env.trace().balances == {"player.gold": 2**62}
    with pytest.raises(me.InputError):
        me.make_env(me.parse(f"currency gold\nrate mint: nothing -> {2**62} gold"))


def test_nothing_hidden_is_observed(example):
    env = me.make_env(example("games/rescue.econ"))
    firsts, victims = set(), set()
    for seed in range(30):
        observation, info = env.reset(seed=seed)
        firsts.add((observation.tobytes(), info["action_mask"].tobytes()))
        victims |= {slot for slot in env.trace().balances if "victim" in slot}
    assert (len(firsts), len(victims)) == (1, 3)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_batch_is_its_environments_one_by_one(example, name, threads):
    model, rng = example(name), np.random.default_rng(2)
    options = {"player": model.players[-1], "max_steps": 12}
    batch = me.make_vector_env(model, 5, threads=threads, **options)
    plain = gymnasium.vector.SyncVectorEnv([partial(me.make_env, model, **options)] * 5)
    (ours, info), (theirs, told) = batch.reset(seed=3), plain.reset(seed=3)
    assert np.array_equal(ours, theirs) and ours in batch.observation_space
    for _ in range(80):
        assert np.array_equal(info["action_mask"], told["action_mask"])
        actions = (rng.random(info["action_mask"].shape) + 0.7 * info["action_mask"]).argmax(1)
        (*ours, info), (*theirs, told) = batch.step(actions), plain.step(actions)
        assert all(map(np.array_equal, ours, theirs))
        refusals = [it and str(it) for it in map(batch.refusal, range(5))]
        assert refusals == list(told.get("refusal", [None] * 5))
    assert batch.trace(4).evidence == plain.envs[4].trace().evidence


def test_the_rewards_of_several_agents_add_up_to_what_they_hold(example):
    env, rng = me.make_multi_env(example("games/tic-tac-toe.econ")), np.random.default_rng(3)
    for seed in range(10):
        env.reset(seed=seed)
        totals = dict.fromkeys(env.agents, 0)
        for agent in env.agent_iter():
            observation, reward, terminated, truncated, _ = env.last()
            totals[agent] += reward
            legal = np.flatnonzero(observation["action_mask"])
            env.step(None if terminated or truncated else rng.choice(legal))
        held = env.trace().balances
        lead = held.get("x.score", 0) - held.get("o.score", 0)
        assert totals == {"x": lead, "o": -lead}


@pytest.mark.parametrize("name", MODELS)
def test_the_command_accepts_an_episode_and_no_altered_one(example, command, tmp_path, name):
    env, path = me.make_env(example(name), max_steps=40), tmp_path / "episode.json"
    _, info = env.reset()
    while info["action_mask"].any() and not info.get("refused"):
        *_, info = env.step(env.action_space.sample(info["action_mask"]))
    env.trace().save(path)
    code, printed = command("verify", path)
    assert (code, printed["valid"], printed["claim"]["kind"]) == (0, True, "trace")
    evidence = json.loads(path.read_text())
    evidence["claim"]["trace"]["steps"].pop()
    assert not me.verify(json.dumps(evidence))

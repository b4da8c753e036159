"""Steps the potion shop in the batched environment, and as a plain Python Gymnasium environment.

Both get the same legal actions, drawn beforehand, and must give the same results.

cargo xtask python-bench
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import multiagent_economy as me

TURNS, STEPS, ROUNDS = 200, 1_005, 7
SHOP = f"""
currency gold
asset potion, stamp
account player: 1000 gold
turns {TURNS}
rate buy:    10 gold -> potion + stamp
rate redeem: 5 stamp -> 15 gold
rate sell:   potion -> 8 gold
"""

Words = NDArray[np.int64]
Info = dict[str, Any]


class Shop(gymnasium.Env[Words, np.int64]):
    """The same game by hand, with no wrapper around it."""

    def __init__(self) -> None:
        self.action_space = gymnasium.spaces.Discrete(3)
        self.observation_space = gymnasium.spaces.Box(0, 2**62, (4,), np.int64)

    def _observe(self) -> tuple[Words, Info]:
        mask = np.array((self.gold >= 10, self.stamps >= 5, self.potions >= 1), np.int8)
        held = self.gold, self.potions, self.stamps, self.turns
        return np.array(held, np.int64), {"action_mask": mask}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Words, Info]:
        self.gold, self.potions, self.stamps, self.turns = 1000, 0, 0, TURNS
        return self._observe()

    def step(self, action: int | np.int64) -> tuple[Words, float, bool, bool, Info]:
        before = self.gold
        if action == 0 and self.gold >= 10:
            self.gold -= 10
            self.potions += 1
            self.stamps += 1
        elif action == 1 and self.stamps >= 5:
            self.stamps -= 5
            self.gold += 15
        elif action == 2 and self.potions >= 1:
            self.potions -= 1
            self.gold += 8
        self.turns -= self.gold != before
        observation, info = self._observe()
        is_stuck = self.gold < 10 and self.stamps < 5 and self.potions < 1
        return observation, float(self.gold - before), is_stuck, self.turns == 0, info


def legal_actions(model: me.Model, lanes: int) -> Words:
    """A row for each step. The first lanes are checked against the plain game."""
    batch, rng = me.make_vector_env(model, lanes), np.random.default_rng(0)
    checked = min(lanes, 8)
    plain = gymnasium.vector.SyncVectorEnv([Shop] * checked)
    plain.reset()
    info, rows = batch.reset(seed=0)[1], []
    for _ in range(STEPS):
        rows.append((rng.random(info["action_mask"].shape) * info["action_mask"]).argmax(1))
        *results, info = batch.step(rows[-1])
        for ours, theirs in zip(results, plain.step(rows[-1][:checked])[:4], strict=True):
            assert np.array_equal(ours[:checked], theirs) and not info["refused"].any()
    return np.array(rows)


def one_by_one(env: gymnasium.Env[Words, Any], actions: Words) -> Callable[[], int]:
    lanes = actions.T.tolist()

    def play() -> int:
        for lane in lanes:
            is_over = False
            env.reset()
            for action in lane:
                if is_over:
                    is_over = False
                    env.reset()
                else:
                    _, _, terminated, truncated, _ = env.step(action)
                    is_over = terminated or truncated
        return actions.size

    return play


def batched(env: gymnasium.vector.VectorEnv[Any, Any, Any], actions: Words) -> Callable[[], int]:
    def play() -> int:
        env.reset(seed=0)
        for row in actions:
            env.step(row)
        return actions.size

    return play


def main() -> None:
    model = me.parse(SHOP)
    few = legal_actions(model, 64)
    peers = {
        "plain Python": one_by_one(Shop(), few),
        "plain Python, 64 in `SyncVectorEnv`": batched(
            gymnasium.vector.SyncVectorEnv([Shop] * 64), few
        ),
        "`make_env`": one_by_one(me.make_env(model), few[:, :16]),
    }
    for lanes, threads in ((64, 1), (1024, 1), (8192, 1), (8192, 2)):
        name = f"`make_vector_env(model, {lanes}, threads={threads})`"
        batch = me.make_vector_env(model, lanes, threads=threads)
        peers[name] = batched(batch, legal_actions(model, lanes))
    speeds: dict[str, list[float]] = {name: [] for name in peers}
    for _ in range(ROUNDS):
        for name, play in peers.items():
            start = time.perf_counter()
            steps = play()
            speeds[name].append(steps / (time.perf_counter() - start))
    medians = {name: statistics.median(it) for name, it in speeds.items()}
    print("| environment | steps a second | ratio |\n|---|---|---|")
    for name, speed in medians.items():
        print(f"| {name} | {round(speed, -3):,.0f} | {speed / medians['plain Python']:.2f} |")


if __name__ == "__main__":
    main()

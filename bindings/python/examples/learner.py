"""A Q-learner finds the loop in a shop, and the verifier confirms it.

python bindings/python/examples/learner.py examples/shop.econ
"""

import random
import sys
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

import multiagent_economy as me
from multiagent_economy.gymnasium import Env

EPISODES, STEPS = 600, 60
DISCOUNT, EXPLORING = 0.99, 0.3

Stock = tuple[int, ...]
Values = dict[Stock, NDArray[np.float64]]


def stock(env: Env, observation: NDArray[np.int64]) -> Stock:
    """All but the money. A loop leads back to the same stock."""
    held = zip(env.slots, observation.tolist(), strict=True)
    return tuple(amount for slot, amount in held if slot.partition(".")[2] != env.model.currency)


def best(values: NDArray[np.float64], mask: NDArray[np.int8]) -> int:
    return int(np.where(mask, values, -np.inf).argmax())


def learn(env: Env, seed: int) -> Values:
    values: Values = defaultdict(lambda: np.zeros(len(env.actions)))
    rng = random.Random(seed)
    for episode in range(EPISODES):
        observation, info = env.reset(seed=episode)
        is_over = not info["action_mask"].any()
        while not is_over:
            here, mask = values[stock(env, observation)], info["action_mask"]
            explores = rng.random() < EXPLORING
            action = rng.choice(np.flatnonzero(mask).tolist()) if explores else best(here, mask)
            observation, reward, terminated, truncated, info = env.step(action)
            there = values[stock(env, observation)]
            ahead = 0 if terminated else there[best(there, info["action_mask"])]
            here[action] += 0.5 * (reward + DISCOUNT * ahead - here[action])
            is_over = terminated or truncated
    return values


def habit(env: Env, values: Values) -> tuple[list[me.Exchange], list[me.Exchange]]:
    """What the learner does until it has some stock again: a set-up, and then one pass."""
    observation, info = env.reset(seed=0)
    steps: list[me.Exchange] = []
    seen: dict[Stock, int] = {}
    while (here := stock(env, observation)) not in seen and info["action_mask"].any():
        seen[here] = len(steps)
        action = best(values[here], info["action_mask"])
        steps.append(env.actions[action])
        observation, *_, info = env.step(action)
    start = seen.get(here, 0)
    return steps[:start], steps[start:]


def discover(model: me.Model, seed: int = 0) -> me.Verification:
    """Raises `Rejected` if what was learnt is no loop that gains."""
    env = me.make_env(model, max_steps=STEPS)
    setup, steps = habit(env, learn(env, seed))
    return me.confirm_loop(model, steps, setup=setup)


if __name__ == "__main__":
    try:
        print(discover(me.load(sys.argv[1])))
    except me.Error as error:
        sys.exit(str(error))

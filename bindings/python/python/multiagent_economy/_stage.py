"""What the environments share: a player's spaces, and episodes that are read into arrays."""

import json
import secrets
import warnings
from collections.abc import Iterable, Mapping
from typing import SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _engine, _errors
from ._errors import Error, InputError
from ._evidence import Verification, replay
from ._model import Model, vouched
from ._numbers import amount, count, whole
from ._steps import lift_exchange

Words = NDArray[np.int64]
Mask = NDArray[np.int8]

_SPARE_STEPS = 1_000
# No balance passes it, and a space can still add 1 to it.
_HIGHEST = 2**63 - 2


class Seat:
    """One player's actions and observations."""

    def __init__(self, stage: _engine.Stage, name: str, position: int) -> None:
        described = json.loads(stage.describe(position))
        self.position = position
        self.actions = tuple(map(lift_exchange, described["actions"]))
        self.shares: tuple[int | None, ...] = tuple(described["shares"])
        self.slots = tuple(slot for slot, _ in described["observed"])
        if not self.actions:
            raise InputError(f"`{name}` has no rate to fire", "no-action")
        if not described["rewarded"]:
            warnings.warn(f"`{name}` has no reward: declare one, or a currency", stacklevel=4)
        caps = [_HIGHEST if it is None else amount(it) for _, it in described["observed"]]
        highs = np.array([min(max(cap, 1), _HIGHEST) for cap in caps], np.int64)
        self.observation_space = spaces.Box(np.zeros_like(highs), highs, dtype=np.int64)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(self.actions))

    def action(self, action: SupportsIndex) -> int:
        position = whole(action, "an action")
        if not 0 <= position < len(self.actions):
            raise InputError(f"the action {position} is not from 0 to {len(self.actions) - 1}")
        return position


class Stage:
    """An environment of the engine, and the episodes that are being played on it."""

    def __init__(
        self, model: Model, policies: Mapping[str, str], until: str | None, max_steps: int | None
    ) -> None:
        self.model = model
        self._native = _engine.Stage(vouched(model)._native, list(policies.items()), until)
        default = min((model.turns or 0) + _SPARE_STEPS, _HIGHEST)
        self._max_steps = default if max_steps is None else count(max_steps, "max_steps", 1)
        self._episodes: _engine.Episodes | None = None
        self._lanes = 0
        self._agents = [at for at, name in enumerate(model.players) if name not in policies]

    def seat(self, player: str) -> Seat:
        return Seat(self._native, player, self.model.players.index(player))

    @property
    def episodes(self) -> _engine.Episodes:
        if self._episodes is None:
            raise InputError("the environment must be reset first")
        return self._episodes

    def reset(self, seeds: Iterable[int | None], threads: int = 1) -> None:
        """As in a simulation, the high half of Nature's seed counts the episodes of a lane."""

        def lower(lane: int, seed: int | None) -> int:
            if seed is not None:
                return count(seed, "the seed", bits=128)
            if self._episodes is None:
                return secrets.randbits(64)
            return (self._episodes.seed(lane) + 2**64) % 2**128

        lowered = [lower(lane, seed) for lane, seed in enumerate(seeds)]
        self._episodes = _engine.Episodes(
            self._native, lowered, self._agents, self._max_steps, threads
        )
        self._lanes = len(lowered)

    def step(
        self, actions: Words, restarts: bool = False
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each agent's reward in each lane, and rows for terminated, truncated and refused."""
        rewards = np.empty(self._lanes * len(self._agents))
        flags = np.empty((3, self._lanes), np.int8)
        self.episodes.step(actions.data, restarts, rewards.data, flags.data)
        return rewards, flags.view(np.bool_)

    def observe(self, seat: Seat) -> tuple[Words, Mask]:
        observations = np.empty((self._lanes, len(seat.slots)), np.int64)
        masks = np.empty((self._lanes, len(seat.actions)), np.int8)
        self.episodes.observe(seat.position, observations.data, masks.data)
        return observations, masks

    def lane(self, lane: int) -> int:
        if not 0 <= lane < max(self._lanes, 1):
            raise IndexError(f"there is no environment {lane}")
        return lane

    def refusal(self, lane: int, action: int) -> Error:
        return _errors.from_json(self.episodes.refusal(self.lane(lane), action))

    def trace(self, lane: int) -> Verification:
        steps = map(lift_exchange, json.loads(self.episodes.exchanges(self.lane(lane))))
        return replay(self.model, steps, self.episodes.seed(lane))

    def picture(self, seat: Seat) -> str:
        held = zip(seat.slots, self.observe(seat)[0][0], strict=True)
        return "\n".join(f"{slot}: {balance}" for slot, balance in held if balance)


def alone(
    model: Model,
    player: str | None,
    opponents: str | Mapping[str, str],
    until: str | None,
    max_steps: int | None,
) -> tuple[Stage, Seat]:
    """A stage on which every player but one follows a policy."""
    vouched(model)
    player = model.players[0] if player is None else player
    if player not in model.players:
        raise InputError(f"no player `{player}` is declared", "unknown-name")
    others = [it for it in model.players if it != player]
    if isinstance(opponents, str):
        policies = dict.fromkeys(others, opponents)
    elif player in opponents:
        raise InputError(f"`{player}` is the agent, and no opponent")
    else:
        policies = {**dict.fromkeys(others, "random"), **opponents}
    stage = Stage(model, policies, until, max_steps)
    return stage, stage.seat(player)


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi"):
        raise InputError("the only render mode is `ansi`")
    return mode

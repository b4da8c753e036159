"""Gymnasium environments, which `make_env` and `make_vector_env` give."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _threads
from ._errors import Error, InputError
from ._evidence import Verification
from ._numbers import count
from ._stage import Mask, Seat, Stage, Words, check_render_mode

__all__ = ["Env", "VectorEnv"]

Flags = NDArray[np.bool_]

_WORTH_A_THREAD = 2_048


class Env(gymnasium.Env[Words, np.int64]):
    """One player's side of a model.

    `info` has the `action_mask`, and after a refused action, the `refusal` in words.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, stage: Stage, seat: Seat, render_mode: str | None) -> None:
        self._stage, self._seat = stage, seat
        self.model, self.render_mode = stage.model, check_render_mode(render_mode)
        self.actions = self._seat.actions
        """The exchange of each action."""
        self.shares = self._seat.shares
        """For each action in a wide range, the percentage of the way up its valid numbers."""
        self.slots = self._seat.slots
        """The name of each balance in an observation."""
        self.action_space = self._seat.action_space
        self.observation_space = self._seat.observation_space

    def _observe(self) -> tuple[Words, dict[str, Any]]:
        observations, masks = self._stage.observe(self._seat)
        return observations[0], {"action_mask": masks[0]}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Words, dict[str, Any]]:
        super().reset(seed=seed)
        self._stage.reset([seed])
        return self._observe()

    def step(
        self, action: int | np.integer[Any]
    ) -> tuple[Words, float, bool, bool, dict[str, Any]]:
        position = self._seat.action(action)
        rewards, flags = self._stage.step(np.array([position], np.int64))
        terminated, truncated, refused = flags[:, 0].tolist()
        observation, info = self._observe()
        if refused:
            info["refusal"] = str(self._stage.refusal(0, position))
        return observation, float(rewards[0]), terminated, truncated, {**info, "refused": refused}

    def action_masks(self) -> Flags:
        """The mask, as Stable-Baselines3's `MaskablePPO` asks for it."""
        mask: Flags = self._stage.observe(self._seat)[1][0].view(np.bool_)
        return mask

    def trace(self) -> Verification:
        """The episode so far, replayed by the kernel and verified. It has `save`."""
        return self._stage.trace(0)

    def render(self) -> Any:
        return self._stage.picture(self._seat) if self.render_mode else None


class VectorEnv(gymnasium.vector.VectorEnv[Words, Words, NDArray[Any]]):
    """Copies of an `Env`. One that has ended starts again on the next step, whatever its action.

    `info` has the `action_mask` of each, and whether its action was `refused`.
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(self, stage: Stage, seat: Seat, num_envs: int, threads: int | None) -> None:
        self.model, self.num_envs = stage.model, count(num_envs, "num_envs", 1, 24)
        default = min(max(self.num_envs // _WORTH_A_THREAD, 1), _threads.available())
        self._threads = count(default if threads is None else threads, "threads", 1, 10)
        self._stage, self._seat = stage, seat
        self.actions, self.slots = self._seat.actions, self._seat.slots
        self.shares = self._seat.shares
        self.single_action_space = self._seat.action_space
        self.single_observation_space = self._seat.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self._every = np.ones(self.num_envs, np.bool_)
        self._every.flags.writeable = False
        self._actions, self._refused = np.zeros(self.num_envs, np.int64), ~self._every

    def _info(self, masks: Mask) -> dict[str, Any]:
        return {"action_mask": masks, "_action_mask": self._every}

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Words, dict[str, Any]]:
        """Copy number `i` gets `seed + i`."""
        if options and "reset_mask" in options:
            raise InputError("the copies are reset together, or each by the step after its end")
        if not isinstance(seed, Sequence):
            super().reset(seed=seed)
            seed = [None if seed is None else seed + at for at in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise InputError(f"there must be {self.num_envs} seeds")
        self._stage.reset(seed, self._threads)
        self._refused = ~self._every
        observations, masks = self._stage.observe(self._seat)
        return observations, self._info(masks)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Words, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise InputError(f"the actions must be {self.num_envs} integers")
        words = given.astype(np.int64, order="C")
        # With no sign, one below zero is the highest.
        self._seat.action(given[words.view(np.uint64).argmax()])
        rewards, flags = self._stage.step(words, restarts=True)
        self._actions, self._refused = words, flags[2].copy()
        observations, masks = self._stage.observe(self._seat)
        info = {**self._info(masks), "refused": flags[2], "_refused": self._every}
        return observations, rewards, flags[0], flags[1], info

    def refusal(self, index: int) -> Error | None:
        """Why a copy's last action was refused. To word each would cost more than its step."""
        is_refused = self._refused[self._stage.lane(index)]
        return self._stage.refusal(index, int(self._actions[index])) if is_refused else None

    def trace(self, index: int) -> Verification:
        """The episode of a copy, as for `Env`. One that has ended is there until the next step."""
        return self._stage.trace(index)

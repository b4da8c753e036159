"""The PettingZoo environment, which `make_multi_env` gives."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._evidence import Verification
from ._stage import Stage, check_render_mode

__all__ = ["MultiEnv"]

Observation = dict[str, Any]


class MultiEnv(AECEnv[str, Observation, Any]):
    """Each player is an agent, whose observation has its view and its `action_mask`.

    After a refused action it is the same agent's move, and its `info` has the `refusal` in words.
    """

    metadata = {"name": "economy_v1", "render_modes": ["ansi"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, stage: Stage, render_mode: str | None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._stage = stage
        self._seats = {player: stage.seat(player) for player in stage.model.players}
        self.model, self.render_mode = stage.model, check_render_mode(render_mode)
        self.possible_agents = list(self._seats)
        self.actions = {player: seat.actions for player, seat in self._seats.items()}
        """The exchange of each action of each agent."""
        self.shares = {player: seat.shares for player, seat in self._seats.items()}
        """For each of those in a wide range, the percentage of the way up its valid numbers."""
        self.slots = {player: seat.slots for player, seat in self._seats.items()}
        """The name of each balance that each agent observes."""
        self.action_spaces = {player: seat.action_space for player, seat in self._seats.items()}
        self.observation_spaces = {
            player: spaces.Dict(
                observation=seat.observation_space,
                action_mask=spaces.Box(0, 1, (len(seat.actions),), np.int8),
            )
            for player, seat in self._seats.items()
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observe(self, agent: str) -> Observation:
        observations, masks = self._stage.observe(self._seats[agent])
        return {"observation": observations[0], "action_mask": masks[0]}

    def _take_stock(self, rewards: list[float]) -> None:
        terminated, truncated = self._stage.episodes.flags(0)
        self.rewards = dict(zip(self.agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = {agent: {} for agent in self.agents}
        self.agent_selection = self.possible_agents[self._stage.episodes.mover(0) or 0]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._stage.reset([seed])
        self.agents = list(self.possible_agents)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._take_stock([0.0] * len(self.agents))

    def step(self, action: int | None) -> None:
        is_over, agent = any(self._stage.episodes.flags(0)), self.agent_selection
        if is_over:
            return self._was_dead_step(action)
        position = self._seats[agent].action(action)  # type: ignore[arg-type]
        rewards, flags = self._stage.step(np.array([position], np.int64))
        self._cumulative_rewards[agent] = 0.0
        self._take_stock(rewards.tolist())
        self._accumulate_rewards()
        if flags[2, 0]:
            self.infos[agent] = {"refused": True, "refusal": str(self._stage.refusal(0, position))}

    def trace(self) -> Verification:
        """The episode so far, replayed by the kernel and verified. It has `save`."""
        return self._stage.trace(0)

    def render(self) -> str | None:
        """What the agent whose move it is sees."""
        return self._stage.picture(self._seats[self.agent_selection]) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

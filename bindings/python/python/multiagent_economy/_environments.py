"""The ways to an environment. Each imports its library only when it is called."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ._model import Model

if TYPE_CHECKING:
    from .gymnasium import Env, VectorEnv
    from .pettingzoo import MultiEnv


@contextmanager
def _needing(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as cause:
        raise ImportError(f"this needs `pip install multiagent-economy[{extra}]`") from cause


def make_env(
    model: Model,
    *,
    player: str | None = None,
    opponents: str | Mapping[str, str] = "random",
    until: str | None = None,
    max_steps: int | None = None,
    render_mode: str | None = None,
) -> "Env":
    """A Gymnasium environment for one player, by default the first.

    The others follow the policy `opponents`. An episode also terminates once `until` holds, and
    is truncated after `max_steps` steps: by default, 1,000 more than the model has turns.
    """
    with _needing("gymnasium"):
        from gymnasium.envs.registration import EnvSpec

        from ._stage import alone
        from .gymnasium import Env
    env = Env(*alone(model, player, opponents, until, max_steps), render_mode)
    given = {"player": player, "opponents": opponents, "until": until, "max_steps": max_steps}
    kwargs = {"model": model, **given, "render_mode": render_mode}
    env.spec = EnvSpec("Economy-v1", "multiagent_economy:make_env", kwargs=kwargs)
    return env


def make_vector_env(
    model: Model,
    num_envs: int,
    *,
    player: str | None = None,
    opponents: str | Mapping[str, str] = "random",
    until: str | None = None,
    max_steps: int | None = None,
    threads: int | None = None,
) -> "VectorEnv":
    """Many copies of `make_env`, which step together in Rust. No result depends on `threads`."""
    with _needing("gymnasium"):
        from ._stage import alone
        from .gymnasium import VectorEnv
    return VectorEnv(*alone(model, player, opponents, until, max_steps), num_envs, threads)


def make_multi_env(
    model: Model,
    *,
    until: str | None = None,
    max_steps: int | None = None,
    render_mode: str | None = None,
) -> "MultiEnv":
    """A PettingZoo environment, in which each player is an agent and they move in turn."""
    with _needing("pettingzoo"):
        from ._stage import Stage
        from .pettingzoo import MultiEnv
    return MultiEnv(Stage(model, {}, until, max_steps), render_mode)

"""The money of a population, in major units and for all of its players together."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """What one rate gave, and what it took."""

    rate: str
    faucet: float
    sink: float


@dataclass(frozen=True)
class Supply:
    """What all players hold at one moment, and how evenly."""

    total: float
    mean: float
    p10: float
    median: float
    p90: float
    max: float
    gini: float | None
    """It is 0 where all hold the same, and near 1 where one holds everything."""
    top_tenth: float | None
    """The share that the richest tenth hold."""


@dataclass(frozen=True)
class Week:
    """One week, counted from 1, with the supply at its end."""

    week: int
    playing: int
    faucets: float
    sinks: float
    supply: Supply
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class Money:
    """The opening plus the faucets less the sinks is the total of the closing supply."""

    asset: str
    opening: float
    faucets: float
    sinks: float
    supply: Supply
    sources: tuple[Source, ...]
    weeks: tuple[Week, ...]

"""Models, from files, text and data frames."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, replace
from functools import cached_property
from typing import Any, Literal, Self

from . import _engine, _source
from ._display import Shown
from ._economy import Economy
from ._errors import InputError
from ._frames import Frame, Table, to_csv, to_frame
from ._numbers import Value, amount, digits, major, optional, written
from ._request import Job, Response, respond
from ._source import File, Source
from ._spelling import respell

_PICKLE_FORMAT = 1


class Model(Shown):
    """The rules of an economy and its opening state. It never changes.

    Make one with `load`, `parse`, `from_tables` or a `Builder`.
    """

    def __init__(self, native: _engine.Model, source: Source, is_vouched: bool = False) -> None:
        recorded = [review[0] for review in source.reviews if native.is_recorded_in(review)]
        self._native = native.reviewed() if is_vouched or recorded else native
        self._source, self._is_vouched = source, is_vouched
        self._review: object = "none"
        """Where a review was found, as a page is told."""
        if recorded:
            self._review = {"recorded": recorded[0]}
        elif source.reviews:
            self._review = {"outdated": source.reviews[0][0]}

    def _respond(self, job: Job, *outputs: str, detail: str = "brief") -> Response:
        return respond(self._native, job, outputs, detail=detail, review=self._review)

    @cached_property
    def _facts(self) -> dict[str, Any]:
        return self._respond("check").report

    @property
    def version(self) -> str:
        """`sha256:` and a hash of its meaning. Comments, layout and the review are not in it."""
        return self._native.version()

    @property
    def is_reviewed(self) -> bool:
        """Whether someone vouches for it, here or in a `.review` file beside it."""
        return bool(self._facts["reviewed"])

    @property
    def currency(self) -> str | None:
        currency: str | None = self._facts["currency"]
        return currency

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(self._native.players())

    @property
    def turns(self) -> int | None:
        """The cap on single firings."""
        return optional(self._facts["turns"])

    @property
    def open_assumptions(self) -> dict[str, str]:
        """What it takes for granted and nobody has confirmed, by id."""
        return {it["id"]: respell(it["text"]) for it in self._facts["openAssumptions"]}

    def decimals(self, slot: str) -> int:
        """The decimal places of the major unit of an asset."""
        return self._native.decimals(slot)

    def reviewed(self) -> "Model":
        """The same model, with your word that it says what the real rules say."""
        return Model(self._native, self._source, is_vouched=True)

    def set(self, values: Mapping[str, Value] | None = None, /, **more: Value) -> "Model":
        """The same text with other values for some `let`. Your word does not carry over."""
        settings = _written({**(values or {}), **more})
        return Model(*_source.make(_source.with_settings(self._source, settings)))

    def repriced(self, prices: Iterable[tuple[str, str, int]]) -> "Model":
        """The same files with other prices: each is a rate, a target, and what the rate adds."""
        job = {"reprice": [(rate, target, digits(adds)) for rate, target, adds in prices]}
        return with_files(self._source, self._respond(job).files)

    def open(self, seed: int = 0) -> Economy:
        """The opening state, with the seed that decides every draw."""
        return Economy(self, seed)

    def convert(self, to: Literal["econ", "pnml", "mps"]) -> str:
        """The model in another format. `mps` is the problem of `solve`, for an outside solver."""
        return self._respond("mps" if to == "mps" else {"convert": to}, "model").outputs["model"]

    def to_econ(self) -> str:
        """The model as `.econ`, with every schema written out."""
        return self.convert("econ")

    def to_frame(self) -> Frame:
        """A row for each amount that a rate consumes, produces or keeps for certain.

        `of` is the account or the role, where the rate names one. A formula, or a balance that the
        rate sets, has a row with no `amount`.
        """
        rows = (row for it in json.loads(self._native.document())["rates"] for row in _rows(it))
        return to_frame(rows, ["rate", "side", "of", "asset", "amount"])

    def text(self, all: bool = False) -> str:
        """What `multiagent check` prints."""
        return self._respond("check", "text", detail="all" if all else "brief").outputs["text"]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (self.version, self.is_reviewed) == (other.version, other.is_reviewed)

    def __hash__(self) -> int:
        return hash(self.version)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __getstate__(self) -> tuple[Any, ...]:
        return _PICKLE_FORMAT, self.version, self._is_vouched, astuple(self._source)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] != _PICKLE_FORMAT:
            message = f"the model was pickled in format {state[0]}, which this engine does not read"
            raise InputError(message, "unknown-version", "upgrade multiagent-economy")
        _, version, is_vouched, parts = state
        source = Source(*parts)
        native = _source.remake(source)
        # A word for one version is none for another.
        Model.__init__(self, native, source, is_vouched and native.version() == version)


def _rows(rate: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for side in ("consume", "produce", "keep"):
        for good in rate.get(side, ()):
            yield {"rate": rate["name"], "side": side, **good, "amount": amount(good["amount"])}
    for part in (it["part"] for it in rate.get("formulas", ())):
        for side, place in part.items() if isinstance(part, dict) else ():
            yield {"rate": rate["name"], "side": side, **place, "amount": None}


def _written(values: Mapping[str, Value]) -> dict[str, str]:
    return {name: written(value) for name, value in values.items()}


def _amount(value: Value) -> str:
    """The text `1.125` could be a thousand and more, but a number cannot. A fourth place says so."""
    text = written(value)
    return f"{text}0" if not isinstance(value, str) and len(text.partition(".")[2]) == 3 else text


def _reading(
    settings: Mapping[str, Value] | None = None,
    start: Value | Mapping[str, Value] | None = None,
    **options: Value | None,
) -> dict[str, object]:
    given: dict[str, object] = {name: written(it) for name, it in options.items() if it is not None}
    if isinstance(start, Mapping):
        given["start"] = sorted(f"{name}={_amount(it)}" for name, it in start.items())
    elif start is not None:
        given["start"] = [_amount(start)]
    return {"set": sorted(_written(settings or {}).items()), **given}


def _read(
    files: list[File], table: Callable[[str, str], File], reading: Mapping[str, object]
) -> Model:
    if not files:
        raise InputError("a model needs at least one file or table")
    return Model(*_source.make(Source(tuple(files), (), json.dumps(reading)), table))


def load(
    path: str | os.PathLike[str] = "multiagent.toml",
    *more: str | os.PathLike[str],
    set: Mapping[str, Value] | None = None,
    start: Value | Mapping[str, Value] | None = None,
    stock: Literal["unlimited"] | None = None,
    markup: Value | None = None,
    decimal: Literal["point", "comma"] | None = None,
    columns: Mapping[str, str] | None = None,
) -> Model:
    """Reads files, folders or a `multiagent.toml` as one model, just as the command does.

    The options are the command's flags, so `start` is in major units, and `{"gold": 200}` names
    its currency. A review counts where it does there.
    """
    reading = _reading(set, start, stock=stock, markup=markup, decimal=decimal)
    reading["column"] = list((columns or {}).items())
    source, is_vouched = _source.gather([os.fsdecode(it) for it in (path, *more)], reading)
    return Model(*_source.make(source, _source.table_beside), is_vouched)


def parse(
    text: str,
    *,
    name: str = "model.econ",
    tables: Mapping[str, Table] | None = None,
    set: Mapping[str, Value] | None = None,
) -> Model:
    """Reads the text of a file, whose name says its format. It opens no file.

    `tables` has a data frame for the path of each `table … from` statement.
    """
    given = {path: to_csv(table, path) for path, table in (tables or {}).items()}

    def table(model: str, path: str) -> File:
        if path not in given:
            return _source.no_table(model, path)
        return path if path.lower().endswith(".csv") else f"{path}.csv", given[path]

    return _read([(name, text.encode())], table, _reading(set))


def from_tables(
    *tables: Table,
    start: Value | Mapping[str, Value] | None = None,
    stock: Literal["unlimited"] | None = None,
) -> Model:
    """Reads data frames of prices and recipes as one model. Their headers tell them apart."""
    names = [f"table{number}.csv" for number in range(1, len(tables) + 1)]
    files = [(name, to_csv(table, name)) for name, table in zip(names, tables, strict=True)]
    return _read(files, _source.no_table, _reading(start=start, stock=stock, decimal="point"))


def with_files(source: Source, files: Mapping[str, bytes]) -> Model:
    """A model with some files in place of those of the same name, or beside them."""
    if not files:
        raise InputError("there are no new files for the model")
    tables = tuple((wanted, (name, files.get(name, old))) for wanted, (name, old) in source.tables)
    loaded = {name for _, (name, _) in tables} - dict(source.files).keys()
    every = {**dict(source.files), **{name: files[name] for name in files if name not in loaded}}
    return Model(*_source.make(replace(source, files=tuple(every.items()), tables=tables)))


def vouched(model: Model, reviewed: bool = False) -> Model:
    if not isinstance(model, Model):
        raise TypeError(f"the model must be a Model, as from `load`, not {type(model).__name__}")
    return model.reviewed() if reviewed else model


def in_major_units(model: Model, target: str | None, gain: int | None) -> str | None:
    """A gain as the options of a job have it. With no target, the job says what is missing."""
    if gain is None:
        return None
    target = target or vouched(model)._source.target or model.currency
    return major(gain, vouched(model).decimals(target) if target else 0)

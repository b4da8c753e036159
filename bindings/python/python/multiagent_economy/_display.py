"""How a result shows in a terminal and in a notebook: its answer, a table, and its caveats."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice

_ROWS = 20
_CELL = 160
_COLOURS = {"clear": "#2e9e5b", "finding": "#d9480f", "undecided": "#c99700"}


@dataclass(frozen=True)
class Page:
    answer: str
    heads: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    notes: Sequence[str] = ()
    conclusion: str = ""

    def cells(self) -> list[list[str]]:
        rows = [self.heads, *self.rows[:_ROWS]] if self.rows else []
        return [[_clip(cell) for cell in row] for row in rows]

    def remarks(self) -> list[str]:
        more = len(self.rows) - _ROWS
        return [f"And {counted(more, 'more row')}."] * (more > 0) + [*self.notes]


def _clip(cell: object) -> str:
    text = "" if cell is None else f"{cell:.6g}" if isinstance(cell, float) else str(cell)
    return text if len(text) <= _CELL else text[: _CELL - 1] + "…"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(items: Iterable[object], most: int = 8) -> str:
    some = [str(it) for it in islice(items, most + 1)]
    return ", ".join(some[:most] + ["…"] * (len(some) > most))


class Shown(ABC):
    @abstractmethod
    def _page(self) -> Page: ...

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._page().answer}>"

    def __str__(self) -> str:
        page = self._page()
        cells = page.cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        table = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n\n".join("\n".join(it) for it in ([page.answer], table, page.remarks()) if it)

    def _repr_html_(self) -> str:
        page = self._page()

        def row(cells: list[str], tag: str) -> str:
            style = "text-align:left;vertical-align:top;padding:.2em .6em"
            return f"<tr>{''.join(f'<{tag} style={style!r}>{escape(it)}</{tag}>' for it in cells)}</tr>"

        cells = page.cells()
        body = "".join(row(it, "td") for it in cells[1:])
        table = (
            f"<table><thead>{row(cells[0], 'th')}</thead><tbody>{body}</tbody></table>"
            if cells
            else ""
        )
        notes = "".join(f"<p style='opacity:.8'>{escape(it)}</p>" for it in page.remarks())
        edge = f"border-left:4px solid {_COLOURS.get(page.conclusion, '#8888')};padding-left:.8em"
        # These classes keep Jupyter from taking a name between two `$` for a formula.
        return (
            f"<div class='tex2jax_ignore mathjax_ignore' style='{edge}'>"
            f"<p><b>{escape(page.answer)}</b></p>{table}{notes}</div>"
        )

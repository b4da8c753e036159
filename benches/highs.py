"""The bare linear program of some tables, for HiGHS to solve in floats.

It has a column for each offer and recipe, and a row for each good, which may not fall. It knows
nothing of order, tools or the start, and reading is not timed.
"""

import csv
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

Column = dict[str, float]


@dataclass
class Economy:
    """What each rate adds to each good, and the counted stock of each shelf."""

    columns: list[Column] = field(default_factory=list)
    stocks: dict[str, float] = field(default_factory=dict)

    def read(self, path: Path) -> None:
        for row in csv.DictReader(path.read_text().splitlines()):
            if "recipe" in row:
                self.add_recipe(row)
            else:
                self.add_offer(row)

    def add_recipe(self, row: dict[str, str]) -> None:
        column: Column = {}
        for side, sign in [("inputs", -1), ("outputs", 1)]:
            for good in filter(str.strip, row[side].split("+")):
                *count, item = good.split()
                column[item] = column.get(item, 0) + sign * float(count[0] if count else 1)
        self.columns.append(column)

    def add_offer(self, row: dict[str, str]) -> None:
        item, money = row["item"], row.get("currency") or "money"
        shelf = f"{row.get('shop')}.{item}" if row.get("stock") else None
        if shelf:
            self.stocks[shelf] = float(row["stock"])
        for side, sign in [("buy", 1), ("sell", -1)]:
            if row[side]:
                column = {item: sign, money: -sign * float(row[side])}
                self.columns.append(column | ({shelf: -sign} if shelf else {}))


def solve(tables: list[Path], money: str | None) -> tuple[float, float]:
    """The CPU time of the interior point method, and its optimum.

    With money, that is the most of it that can be gained: from the counted stock, or else with one
    firing of each rate. With none, it is the number of goods that can grow.
    """
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    economy = Economy()
    for path in tables:
        economy.read(path)
    columns = economy.columns
    gains = [column.pop(money or "", 0) for column in columns]
    goods = {good: at for at, good in enumerate(dict.fromkeys(g for it in columns for g in it))}
    bounds = [(0, 1 if money and not economy.stocks else None)] * len(columns)
    if not money:
        columns += [{good: -1} for good in goods]
        gains += [1] * len(goods)
        bounds += [(0, 1)] * len(goods)
    uses = [(-n, goods[good], at) for at, it in enumerate(columns) for good, n in it.items()]
    amounts, rows, places = zip(*uses, strict=True)
    matrix = coo_array((amounts, (rows, places)), shape=(len(goods), len(columns))).tocsr()
    limits = [economy.stocks.get(good, 0) for good in goods]
    start = time.process_time()
    result = linprog([-it for it in gains], matrix, limits, bounds=bounds, method="highs-ipm")
    seconds = time.process_time() - start
    if not result.success:
        print(f"HiGHS on {tables[0]}: {result.message}", file=sys.stderr)
    return seconds, -result.fun if result.success else float("nan")

"""Tries input past each stated limit, with 2 GB of address space and 5 s, and prints a table.

python3 benches/limits.py target/release/multiagent [WORD...]

With some words, only the cases whose names hold one of them are tried.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

MEMORY = 2_000_000_000
SECONDS = 5
CAPPED = f'ulimit -v {MEMORY // 1024} && ulimit -t {4 * SECONDS} && exec "$0" "$@"'
SAMPLES = Path(__file__).resolve().parent.parent / "crates"
GOLD = "currency gold\n"
SHOP = GOLD + "asset ore\naccount player: 10 gold\n"
SHOP += "rate buy: 10 gold -> ore\nrate sell: ore -> 12 gold\n"
Make = Callable[[Path], object]


@dataclass
class Case:
    name: str
    command: str
    make: Make
    #: The exit codes that are an answer: 2 is a refusal, 3 a stop, and 1 invalid evidence.
    codes: tuple[int, ...] = (2,)
    file: str = "a.econ"


def text(contents: Callable[[], str]) -> Make:
    return lambda path: path.write_text(contents())


def econ(name: str, contents: Callable[[], str], command: str = "check") -> Case:
    return Case(name, command, text(contents))


def sparse(size: int) -> Make:
    def make(path: Path) -> None:
        with path.open("wb") as file:
            file.truncate(size + 1)

    return make


def each(pattern: str, count: int, glue: str = "") -> str:
    return glue.join(pattern.format(n) for n in range(count))


def workbook(change: Callable[[dict[str, bytes]], None]) -> Make:
    def make(path: Path) -> None:
        with zipfile.ZipFile(SAMPLES / "formats/tests/samples/libreoffice/bakery.xlsx") as book:
            parts = {name: book.read(name) for name in book.namelist()}
        change(parts)
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            for name, part in parts.items():
                book.writestr(name, part)

    return make


def swap(part: str, old: str, new: Callable[[], str]) -> Make:
    def change(parts: dict[str, bytes]) -> None:
        assert old.encode() in parts[part]
        parts[part] = parts[part].replace(old.encode(), new().encode(), 1)

    return workbook(change)


def numbers() -> Iterator[Case]:
    yield econ("an amount of a million digits", lambda: f"{GOLD}account a: {'9' * 10**6} gold")
    yield econ("a power of 10^10^10", lambda: f"{GOLD}account a: (10 ^ 10 ^ 10) gold")
    squares = "".join(f"let a{n + 1} = a{n} * a{n}\n" for n in range(60))
    yield econ("60 squarings", lambda: f"{GOLD}let a0 = 99\n{squares}account a: a60 gold")
    yield econ("a billion decimal places", lambda: "currency gold decimals 1000000000")
    for cell in ["9" * 10**6, "1e999999999"]:
        table = f"item,buy,sell\na,{cell},1\n"
        yield Case(f"a price of {cell[:12]}", "check", text(table.__str__), file="a.csv")
    yield Case("1.0E999999999", "check", text(lambda: "worth:\n  a: 1.0E999999999"), file="a.yml")
    doubling = f"{GOLD}rate dig: nothing -> {'9' * 1000} gold"
    search = "search --highest --depth 1000000000 --max-digits 1002"
    yield Case("a balance that outgrows its digits", search, text(lambda: doubling), (3,))


def nesting() -> Iterator[Case]:
    deep = 10**6
    yield econ("brackets in .econ", lambda: f"let a = {'(' * deep}1{')' * deep}")
    for name, chain in [("minus signs", "- "), ("powers", "1 ^ "), ("sums", "1 + ")]:
        source = f"{GOLD}let a = {chain * deep}1"
        yield Case(f"a million {name} in a row", "check", text(source.__str__), (0, 2))
    lets = "".join(f"let a{n} = a{n + 1}\n" for n in range(200_000)) + "let a200000 = 1\n"
    yield Case("200,000 lets in a chain", "check", text(lambda: GOLD + lets), (0, 2))
    yield Case("brackets in JSON", "check", text(lambda: '{"a":' * deep), file="a.json")
    yield Case("brackets in evidence", "verify", text(lambda: '{"a":' * deep), file="e.json")
    yield Case("brackets in YAML", "check", text(lambda: "worth: " + "[" * deep), file="a.yml")
    yield Case("elements in XML", "check", text(lambda: "<pnml>" + "<a>" * deep), file="a.pnml")
    condition = "(" * 50_000 + "gold>=1" + ")" * 50_000
    yield econ("brackets in a condition", lambda: SHOP, f"explore --always {condition}")
    tangle = each("(gold=={0}\tand\tore=={0})", 60, "\tor\t")
    yield econ("ways to break a condition", lambda: SHOP, f"explore --always {tangle}")


def ranges() -> Iterator[Case]:
    vast, accounts = 10**30, f"{GOLD}account p\naccount a(n) for n in 1..2000\n"
    rate = "rate r(n) for {}: nothing -> gold"
    yield econ("10^30 assets", lambda: f"asset a(n) for n in 1..{vast}")
    yield econ("1,000,001 assets", lambda: "asset a(n) for n in 0..1000000")
    yield econ("10^30 rates", lambda: GOLD + rate.format(f"n in 1..{vast}"))
    yield econ("2,000,001 rates", lambda: GOLD + rate.format("n in 0..2000000"))
    yield econ("10^30 rates, none kept", lambda: GOLD + rate.format(f"n in 1..{vast} where n < 0"))
    idle = each("rate r{}(n) for n in 1..20000000 where n < 2: nothing -> gold\n", 1000)
    yield econ("1,000 schemas of 20,000,000 steps", lambda: GOLD + idle)
    many = each("x{} in 1..9", 33, ", ")
    yield econ("33 ranges in one for", lambda: GOLD + rate.format(f"n in 1..9, {many}"))
    yield econ("a sum of 10^30", lambda: f"{GOLD}rate r: nothing -> sum gold for n in 1..{vast}")
    doubled = "".join(f"let f{n + 1}(x) = f{n}(x) + f{n}(x)\n" for n in range(60))
    yield econ("a function of 2^60 parts", lambda: f"{GOLD}let f0(x) = x\n{doubled}")
    roles = f"rate r({each('x{} in a(_)', 17, ', ')}): {each('x{}.gold', 17, ' + ')} -> nothing"
    yield econ("17 roles", lambda: accounts + roles)
    pay = "rate r(x in a(_), y in a(_)): x.gold -> y.gold"
    yield econ("4,000,000 bindings", lambda: accounts + pay, "audit")
    wide = "asset b(n) for n in 1..100000\nrate r(x in a(_)): sum x.b(n) for n in 1..100000 -> gold"
    yield econ("200,000,000 mentions", lambda: accounts + wide)
    tosses = " + one of { 1: gold, 1: nothing }" * 60
    yield econ("2^60 outcomes", lambda: f"{GOLD}rate r: nothing -> gold{tosses}")
    ends = "asset a(n) for n in 0..64\nend when a(n) >= 1 for n in 0..64"
    yield econ("65 ends of play", lambda: GOLD + ends)
    sweep = f"simulate --sweep a=1..{vast}"
    yield econ("a sweep of 10^30", lambda: f"let a = 1\n{SHOP}", sweep)
    yield econ("2^64 runs", lambda: SHOP, f"simulate --runs {2**64}")
    far = f"{SHOP}goal gold >= {vast}"
    yield Case("a goal of 10^30 for cp", "solve --solver cp", text(lambda: far), (2, 3))


def sizes() -> Iterator[Case]:
    yield Case("a model of 128 MiB", "check", sparse(128 << 20))
    yield Case("evidence of 512 MiB", "verify", sparse(512 << 20), file="e.json")
    yield econ("a name of 10 MB", lambda: "asset " + "a" * 10**7)
    yield econ("65 columns", lambda: f"table t({each('c{}', 65, ', ')}): {each('{}', 65, ', ')}")
    yield econ("2,000,001 cells in place", lambda: "table t(a): " + "1;" * 2_000_001)

    def cells(path: Path) -> None:
        path.write_text(f'table t({each("c{}", 10, ", ")}) from "t.csv"')
        rows = "1,1,1,1,1,1,1,1,1,1\n" * 1_000_001
        path.with_name("t.csv").write_text(each("c{}", 10, ",") + "\n" + rows)

    yield Case("10,000,010 cells in a file", "check", cells)
    attributes = "<pnml " + each('a{}="1" ', 10**6) + "/>"
    yield Case("a million attributes", "check", text(lambda: attributes), file="a.pnml")

    def quotes() -> str:
        book = json.loads((SAMPLES / "formats/tests/samples/potion-shop.json").read_text())
        book["source"] += "a" * 10**7 + each("aaaa{} ", 10**5)
        book["actions"][0]["clauses"] = [f"aaaa{n}" for n in range(10**5)]
        return json.dumps(book)

    yield Case("100,000 quotes from 10 MB", "check", text(quotes), file="a.json")


def inflating() -> Iterator[Case]:
    laughs = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}*a{n}]\n" for n in range(20))
    yield Case("YAML aliases", "check", text(lambda: f"a0: &a0 1\n{laughs}worth:"), file="a.yml")
    entities = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(20))
    net = f'<!DOCTYPE pnml [<!ENTITY a0 "ha">{entities}]><pnml>&a20;</pnml>'
    yield Case("XML entities", "check", text(lambda: net), file="a.pnml")
    sheet, strings = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
    corner = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    row = f"<row>{'<c><v>1</v></c>' * 1000}</row>"
    shared = '<row><c t="s"><v>0</v></c></row>' * 500_000 + "</sheetData>"

    def long_string(parts: dict[str, bytes]) -> None:
        parts[strings] = parts[strings].replace(b"</t>", b"a" * 30_000 + b"</t>", 1)
        parts[sheet] = parts[sheet].replace(b"</sheetData>", shared.encode())

    books = {
        "a workbook of 1 GiB": swap(strings, "</sst>", lambda: " " * 2**30 + "</sst>"),
        "a workbook of 15,000,000 cells": swap(
            sheet, "<sheetData>", lambda: "<sheetData>" + row * 15_000
        ),
        "a long string in 500,000 cells": workbook(long_string),
    }
    for name, make in books.items():
        yield Case(name, "check", make, file="a.xlsx")
    last = swap(sheet, "</sheetData>", lambda: corner)
    yield Case("a workbook's last cell", "check", last, (0, 2), "a.xlsx")
    count = swap(strings, 'uniqueCount="', lambda: 'uniqueCount="99999999')
    yield Case("a workbook that overstates its strings", "check", count, (0, 2), "a.xlsx")


def evidence(binary: Path) -> Iterator[Case]:
    def forged(line: str, change: Callable[[Any], None]) -> Make:
        def make(path: Path) -> None:
            path.with_name("shop.econ").write_text(SHOP)
            words = [*line.split(), "shop.econ", "--reviewed", "--evidence", path.name]
            subprocess.run([binary, *words], cwd=path.parent, capture_output=True, check=False)
            file = json.loads(path.read_text())
            change(next(iter(file["claim"].values())))
            path.write_text(json.dumps(file))

        return make

    def exhaustion(states: int) -> Make:
        proof = {"exhaustion": {"states": states, "ignored": [], "pruning": None}}
        return forged("audit", lambda claim: claim.update(loops=[], rest=None, proof=proof))

    def repeats(depth: int, times: str) -> Make:
        def change(claim: Any) -> None:
            for _ in range(depth):
                loop = claim["loops"][0]
                loop["steps"] = [{"repeat": times, "steps": loop["steps"]}]

        return forged("audit", change)

    search = {"depth": 2**64 - 1, "outcome": {"exhausted": 2**64 - 1}}
    files = {
        "evidence of 2^64 states": exhaustion(2**64 - 1),
        "evidence of an endless search": forged(
            "search --highest --depth 2", lambda claim: claim.update(search)
        ),
        "evidence of 10^1000 passes": repeats(1, "9" * 1000),
        "evidence of 50 levels of repeats": repeats(50, "3"),
        "evidence with a million digits": repeats(1, "9" * 10**6),
    }
    for name, make in files.items():
        yield Case(name, "verify", make, (1, 2, 3), "e.json")
    # This count is within the limit on states, so only the recount or the clock ends it.
    name = "evidence of 10,000,000 of endless states"
    yield Case(name, "verify --max-seconds 2", exhaustion(10**7), (1, 3), "e.json")


def attempt(binary: Path, case: Case) -> bool:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        # The peak of a child counts what its parent held, so the file is made in another.
        if (maker := os.fork()) == 0:
            case.make(Path(folder, case.file))
            os._exit(0)
        assert os.waitpid(maker, 0)[1] == 0
        words = ["sh", "-c", CAPPED, str(binary), *case.command.split(" "), case.file, "--json"]
        start = time.monotonic()
        child = subprocess.Popen(words, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, code = time.monotonic() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read().decode()
    report: Any = json.loads(printed) if printed.startswith("{") else {"reason": printed.strip()}
    answer = report.get("error", {}).get("message") or report.get("stop") or report.get("reason")
    passed = code in case.codes and seconds < SECONDS
    cells = [case.name, code, f"{seconds:.2f}", usage.ru_maxrss // 1000, str(answer or "")[:70]]
    print("|", " | ".join(map(str, cells)), "|" if passed else "| FAILED", flush=True)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("words", nargs="*")
    args = parser.parse_args()
    kinds = [numbers(), nesting(), ranges(), sizes(), inflating(), evidence(args.binary)]
    cases = (case for kind in kinds for case in kind)
    print("| input | exit | s | MB | answer |\n|---|---|---|---|---|")
    passed = [
        attempt(args.binary, case)
        for case in cases
        if not args.words or any(word in case.name for word in args.words)
    ]
    print(f"\n{sum(passed)} of {len(passed)} ended as they should within the caps.")
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()

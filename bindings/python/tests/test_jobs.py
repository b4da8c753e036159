"""The jobs, held against the command line, and how they show."""

import json
import pickle
import signal
import subprocess
import sys
import threading
from html.parser import HTMLParser

import pytest

import multiagent_economy as me

CONCLUSIONS = {0: "clear", 1: "finding", 3: "undecided"}
# No search of it ends.
ENDLESS = "currency gold\nasset a, b, c\n" + "".join(
    f"rate {it}: nothing -> {it}\n" for it in "abc"
)


def test_each_known_case_gets_the_answer_of_the_command(root, command):
    cases = sorted((root / "crates/cli/tests/cases").glob("*.econ"))
    assert len(cases) > 40
    for path in cases:
        code, printed = command("audit", path, "--reviewed")
        result = me.audit(me.load(path), reviewed=True)
        assert (result.conclusion, result.verdict) == (CONCLUSIONS[code], printed["verdict"])
        assert result.json["loops"] == printed["loops"]
        assert me.verify(result.evidence).valid and str(result)


def test_the_shop_has_its_loop_and_the_mended_one_its_bound(example, shop):
    result = me.audit(shop)
    assert (result.verdict, result.status, result.complete) == ("unbounded", "definitive", True)
    (loop,) = result.loops
    assert (loop.gain, loop.capital, loop.certificate) == (5, 50, "cycle")
    assert {(it.rate, it.at_most) for it in loop.fixes} == {
        ("sell", 7),
        ("buy", -11),
        ("redeem", 10),
    }
    assert result.to_frame()["gain"].tolist() == [5]
    assert pickle.loads(pickle.dumps(result)) == result
    mended = example("shop-mended.econ")
    assert (me.audit(mended).verdict, me.audit(mended).bound) == ("bounded", 16)
    over = me.audit(mended, max_gain=10)
    assert over.conclusion == "finding" and "10 gold" in str(over)


def test_a_model_that_nobody_has_reviewed_gets_no_certificate(root):
    model = me.parse((root / "examples/shop.econ").read_text())
    result = me.audit(model)
    assert (result.status, result.loops[0].withheld) == ("provisional", ("unreviewed",))
    assert repr(result).startswith("<Audit: ") and "(provisional)" in repr(result)
    assert me.verify(result.evidence).verdict is None
    assert me.audit(model, reviewed=True).loops[0].certificate == "cycle"


def test_with_no_currency_every_asset_is_audited():
    result = me.audit(me.parse("asset gold, gem\nrate dupe: nothing -> gem"), True)
    assert (result.verdict, result.loops[0].target) == ("unbounded", "gem")
    assert "gem is unlimited" in str(me.verify(result.evidence))


def test_search_and_solve(example, shop):
    found = me.search(shop, 11, min_gain=5, restore=True)
    assert (found.outcome, found.gain, len(found.to_frame())) == ("found", 5, 11)
    assert me.search(shop, 10).outcome == "exhausted"
    assert me.solve(example("planning/workshop.econ"), "dijkstra").cost == 43
    best = me.solve(example("planning/job-shop.econ"), "cp")
    assert (best.cost, best.optimal) == (11, True)
    assert me.verify(best.evidence).costs == [(11,)]
    assert len(me.solve(example("planning/roads.econ"), pareto=True).front) == 4
    never = me.solve(me.parse("asset gem\ngoal gem >= 1"))
    assert (never.outcome, never.cost, never.steps) == ("unreachable", None, ())
    assert "Unreachable" in str(never)


def test_a_simulation_is_that_of_the_command(example, command):
    path, until = "games/free-to-play.econ", "sword >= 1"
    ours = me.simulate(example(path), 200, 7, policy="casual", until=until)
    flags = ["--runs", 200, "--seed", 7, "--policy", "casual", "--until", until]
    assert ours.json["balances"] == command("simulate", path, *flags)[1]["balances"]
    low, high = ours.balances["player.day"].confidence
    assert 29 < low < ours.to_frame().loc["player.day", "mean"] < high < 32
    policy = {"x": me.Mcts(200), "o": "random"}
    assert me.simulate(example("games/tic-tac-toe.econ"), 20, policy=policy).rewards["x"].mean > 0.7


def test_altered_evidence_is_invalid(shop, tmp_path):
    evidence = json.loads(me.audit(shop).evidence)
    evidence["claim"]["audit"]["loops"][0]["gain"] = "6"
    (tmp_path / "altered.json").write_text(json.dumps(evidence))
    result = me.verify(tmp_path / "altered.json")
    assert not result and result.reason and result.verdict is None


def test_a_limit_gives_a_report_that_is_no_all_clear():
    result = me.search(me.parse(ENDLESS), 10**6, limits=me.Limits(states=1000))
    assert (result.outcome, result.stop, result.conclusion) == ("stopped", "states", "undecided")


def test_other_threads_run_during_a_job():
    started, model, done = threading.Event(), me.parse(ENDLESS), []

    def work():
        started.set()
        done.append(me.simulate(model, 10**12, limits=me.Limits(seconds=1, threads=1)))

    # Now only a call that gives up the GIL lets this thread run.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        thread = threading.Thread(target=work)
        thread.start()
        started.wait()
        turns = 0
        while not done:
            turns += 1
            thread.join(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert turns > 20 and done[0].stop == "time"


@pytest.mark.parametrize(
    "job",
    [
        "me.simulate(model, 10**12)",
        "me.search(model, 10**6, limits=me.Limits(states=10**12))",
        "me.sweep(model, {'n': range(9)}, lambda it: me.simulate(it, 10**12))",
    ],
)
def test_ctrl_c_ends_a_job_and_its_threads(job):
    script = f"""
import os, signal, threading, time
import multiagent_economy as me
signal.signal(signal.SIGINT, signal.default_int_handler)
model = me.parse({ENDLESS!r} + "let n = 1")
threading.Timer(0.3, os.kill, (os.getpid(), {signal.SIGINT:d})).start()
try:
    {job}
except KeyboardInterrupt:
    while os.path.isdir("/proc/self/task") and len(os.listdir("/proc/self/task")) > 1:
        time.sleep(0.01)
    print(me.audit(model).verdict)
"""
    assert subprocess.check_output([sys.executable, "-c", script], timeout=60) == b"bounded\n"


def test_names_stay_text_in_a_notebook():
    name = "<script>alert(1)</script>"
    builder = me.Builder().currency("gold").asset(name).account("player", {name: 1})
    model = builder.rate(name, None, {"gold": 1}).assumption("a", name).build()
    results = [
        model,
        model.open(),
        me.audit(model),
        me.search(model, 1),
        me.simulate(model, 2, steps=1),
    ]
    for result in results:
        tags, texts, parser = set(), [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.add(tag)
        parser.handle_data = texts.append
        parser.feed(result._repr_html_())
        assert "script" not in tags and name in "".join(texts)

"""Python has the library's jobs and pages, and names each option by its own keyword."""

import json
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import multiagent_economy as me
from multiagent_economy import _engine, _errors, _spelling

PRICES = {"item": ["log", "plank"], "buy": [5, 3], "sell": [4, 2]}
RECIPES = [{"recipe": "saw", "inputs": "log + glue", "outputs": "4 plank"}]


def test_each_job_shows_as_in_the_terminal(root, terminal):
    path, roads = root / "examples/shop.econ", root / "examples/planning/roads.econ"
    shop = me.load(path)
    pairs = [
        (shop, ["check", path]),
        (me.audit(shop), ["audit", path]),
        (me.search(shop, 11), ["search", path, "--depth", 11, "--highest"]),
        (me.explore(shop, depth=3), ["explore", path, "--depth", 3]),
        (me.solve(me.load(roads)), ["solve", roads]),
    ]
    for result, words in pairs:
        assert result.text() == terminal(*words)
        assert pickle.loads(pickle.dumps(result)).text(all=True) == terminal(*words, "--all")


@pytest.mark.filterwarnings("error")
def test_a_baseline_accepts_its_loops(root, shop, terminal, tmp_path):
    path = tmp_path / "known.json"
    me.audit(shop).write_baseline(path)
    for baseline in (path, str(path), path.read_text(), path.read_bytes()):
        result = me.audit(shop, baseline=baseline, max_gain=1000)
        assert (result.conclusion, result.loops[0].accepted) == ("clear", True)
    flags = ["--baseline", path, "--max-gain", 1000, "--all"]
    assert result.text(all=True) == terminal("audit", root / "examples/shop.econ", *flags)
    assert result.text().splitlines()[0] in result.html()


def test_a_gain_is_in_minor_units():
    model = me.parse("currency gold decimals 2\nturns 1\nrate tip: nothing -> 0.05 gold")
    assert me.search(model, 1, min_gain=5).outcome == "found"
    assert me.search(model, 1, min_gain=6).outcome == "exhausted"


def test_a_fix_is_an_edit_and_a_mend_gives_the_files(root, shop):
    result = me.audit(shop, mend=True)
    (change,) = result.mend.changes
    edit, lines = change.edit, (root / "examples/shop.econ").read_text().splitlines(keepends=True)
    line = lines[edit.start.line - 1]
    lines[edit.start.line - 1] = (
        line[: edit.start.column - 1] + edit.text + line[edit.end.column - 1 :]
    )
    assert result.files == {edit.file: "".join(lines).encode()}
    mended = result.to_model()
    assert not mended.is_reviewed and me.audit(mended).verdict == result.mend.verdict == "bounded"
    assert mended == shop.repriced([(change.rate, "gold", change.at_most)])
    assert json.loads(result.sarif())["runs"][0]["results"][0]["fixes"]
    with pytest.raises(me.InputError, match="mend=True"):
        me.audit(shop).to_model()


def test_an_exploration_gives_a_counterexample(example):
    result = me.explore(example("shop-mended.econ"), always="gold <= 100")
    assert (result.holds, result.counterexample.balances["player.gold"]) == (False, 108)
    assert me.verify(result.evidence).valid


def test_an_outside_solution_is_replayed():
    model = me.parse("asset gem\nrate dig: nothing -> gem\ngoal gem >= 3")
    assert "ENDATA" in model.convert("mps")
    result = me.solve(model, solution=b"dig 3\n")
    assert (result.outcome, result.cost, result.optimal) == ("found", 3, False)


def test_a_converted_model_reads_back(shop):
    net = me.parse(shop.convert("pnml"), name="net.pnml")
    assert me.explore(net, depth=4).states == me.explore(shop, depth=4).states


def test_accepting_names_settles_their_assumption():
    model = me.from_tables(PRICES, RECIPES, start=10, stock="unlimited")
    accepted = me.accept(model)
    assert "unpriced" in model.open_assumptions and b"glue" in accepted.files["accepted.csv"]
    assert "unpriced" not in accepted.to_model().open_assumptions


def test_ranges_of_runs_show_as_one_simulation(shop):
    with ThreadPoolExecutor(2) as pool:
        merged = me.simulate(shop, 70, steps=5, first_run=9, target="stamp", executor=pool)
        with pytest.warns(RuntimeWarning, match="limit on time"):
            stopped = me.simulate(shop, 10**12, limits=me.Limits(seconds=0.01), executor=pool)
    whole = me.simulate(shop, 70, steps=5, first_run=9, target="stamp")
    assert merged == whole and merged.text(all=True) == whole.text(all=True)
    assert (stopped.stop, stopped.conclusion) == ("time", "undecided")


def test_an_output_of_a_run_that_ends_otherwise_is_warned_of(shop):
    result = me.simulate(shop, 10**12, limits=me.Limits(seconds=0.2))
    result.json["runs"] = -1
    with pytest.warns(RuntimeWarning, match="not the same"):
        result.text(all=True)


def test_every_setting_has_a_keyword():
    with pytest.raises(me.InputError, match="expected one of") as caught:
        _engine.respell('{"?": ""}', "")
    assert set(re.findall(r"`([a-z-]+)`", caught.value.message)) == set(_spelling.SPELLING)


def test_no_page_names_a_flag(shop):
    tables = me.from_tables(PRICES, RECIPES)
    stopped = me.search(shop, 99, limits=me.Limits(states=5))
    assert 'start="AMOUNT"' in str(tables) and "Limits(states=" in str(stopped)
    texts = list(tables.open_assumptions.values())
    for result in (tables, me.audit(tables), me.accept(tables), stopped, me.simulate(shop, 2)):
        texts += [result.text(), result.text(all=True), result.html().split("</style>")[-1]]
    for text in [*texts, me.audit(tables).sarif()]:
        assert not re.search(r"(?<!var\()--[a-z]", text)


@pytest.mark.parametrize(
    ("call", "keyword"),
    [
        (lambda shop: me.from_tables(PRICES, start="lots"), "start="),
        (lambda shop: me.parse('item;buy;sell\naxe;"1,125";1', name="a.csv"), 'decimal="point"'),
        (lambda shop: shop.set(price=1), "set="),
        (lambda shop: me.audit(shop, target="glod"), "target="),
        (lambda shop: me.audit(shop, max_gain=-1), "max_gain="),
        (lambda shop: me.audit(shop, baseline="{}"), ".write_baseline("),
        (lambda shop: me.simulate(shop, clock="day"), "clock="),
    ],
)
def test_no_error_names_a_flag(shop, call, keyword):
    with pytest.raises(me.InputError) as caught:
        call(shop)
    assert keyword in str(caught.value) and "--" not in str(caught.value)


def test_an_error_carries_the_others():
    other = {"code": "usage", "message": "second", "help": "give `--start N`", "line": 2}
    error = _errors.from_json(json.dumps({"code": "usage", "message": "first", "others": [other]}))
    for it in (error, pickle.loads(pickle.dumps(error))):
        assert (it.others[0].line, str(it)) == (2, 'first\n2: second (use start="N")')


def test_a_notebook_is_not_restyled(shop):
    shown = me.audit(shop)._repr_html_()
    assert "<style" not in shown and "mathjax_ignore" in shown

"""Solvers from outside, which only propose."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import cp_sat
import learner
import planner
import pytest

import multiagent_economy as me


@pytest.mark.parametrize("seed", range(3))
def test_the_learner_finds_the_loop_and_the_verifier_confirms_it(shop, seed):
    confirmed = learner.discover(shop, seed)
    assert (confirmed.valid, confirmed.verdict) == (True, "unbounded")
    assert [(it["gain"], it["certificate"]) for it in confirmed.claim["loops"]] == [("5", "cycle")]


def test_nothing_that_is_learnt_in_the_mended_shop_is_confirmed(example):
    with pytest.raises(me.Rejected):
        learner.discover(example("shop-mended.econ"))


def test_a_schedule_counts_only_if_it_replays(example):
    model = example("planning/job-shop.econ")

    def confirm(jobs):
        return me.confirm_plan(model, cp_sat.plan(jobs, cp_sat.schedule(jobs)))

    assert confirm(cp_sat.JOBS).costs == [(11,)]
    with_two_saws = {**cp_sat.JOBS, "bench": [("other saw", 2), *cp_sat.JOBS["bench"][1:]]}
    starts = {"chair": [0, 4, 7], "bench": [0, 2, 6], "stool": [0, 4, 7]}
    with pytest.raises(me.Rejected, match=r"needs 1 free\(saw"):
        me.confirm_plan(model, cp_sat.plan(with_two_saws, starts))
    with pytest.raises(me.Rejected):
        confirm({**cp_sat.JOBS, "chair": [("saw", 1), *cp_sat.JOBS["chair"][1:]]})


def test_the_illegal_moves_of_a_language_model_are_refused(example, monkeypatch):
    model, requests = example("planning/maze.econ"), []
    way = [it.rate for it in me.solve(model).steps]
    answers = iter([way[-1], "Sure! I teleport.", "", *(f"`{it}`\n" for it in way)])

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            assert (self.path, self.headers["Authorization"]) == (
                "/v1/chat/completions",
                "Bearer k",
            )
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            message = {"role": "assistant", "content": next(answers)}
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_MODEL", "scripted")
        monkeypatch.setenv("OPENAI_API_KEY", "k")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        confirmed = planner.plan(model, planner.chat)
        server.shutdown()
    assert confirmed.costs == [(10,)]
    told = [it["messages"][-1]["content"] for it in requests]
    assert [it.startswith("Refused") for it in told[1:]] == [True] * 3 + [False] * 9
    assert len({it.partition("The balances")[2] for it in told[:4]}) == 1
    with pytest.raises(me.Rejected):
        planner.plan(model, lambda _: way[-1], tries=3)

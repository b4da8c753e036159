"""A language model plans one move at a time. The kernel refuses an illegal one, and says why.

It calls any OpenAI-compatible API, at OPENAI_BASE_URL with OPENAI_MODEL and OPENAI_API_KEY.

python bindings/python/examples/planner.py examples/planning/maze.econ
"""

import json
import os
import sys
import urllib.request
from collections.abc import Callable

import multiagent_economy as me

Messages = list[dict[str, str]]

TASK = "Reach the goal of this economy. Answer each time with the name of one rate, and no more."


def chat(messages: Messages) -> str:
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"].rstrip("/") + "/chat/completions",
        json.dumps({"model": os.environ["OPENAI_MODEL"], "messages": messages}).encode(),
        {"Content-Type": "application/json"},
    )
    if key := os.environ.get("OPENAI_API_KEY"):
        request.add_unredirected_header("Authorization", f"Bearer {key}")
    with urllib.request.urlopen(request, timeout=120) as response:
        return str(json.load(response)["choices"][0]["message"]["content"] or "")


def plan(model: me.Model, ask: Callable[[Messages], str], tries: int = 60) -> me.Verification:
    """Raises `Rejected` if the accepted moves do not reach the goal."""
    economy, news = model.open(), ""
    steps: list[str] = []
    messages = [{"role": "system", "content": f"{TASK}\n\n{model.to_econ()}"}]
    for _ in range(tries):
        if economy.goal_holds:
            break
        held = {slot: amount for slot, amount in economy.balances().items() if amount}
        messages.append({"role": "user", "content": f"{news}The balances are {held}."})
        move = ask(messages).strip().strip("`")
        messages.append({"role": "assistant", "content": move})
        try:
            economy.apply(move)
        except me.Refused as refusal:
            news = f"Refused: {refusal}. "
        else:
            news = "Accepted. "
            steps.append(move)
        print(f"{move[:60]!r}: {news}")
    return me.confirm_plan(model, steps)


if __name__ == "__main__":
    if not {"OPENAI_BASE_URL", "OPENAI_MODEL"} <= os.environ.keys():
        sys.exit("set OPENAI_BASE_URL and OPENAI_MODEL, and OPENAI_API_KEY if the API needs one")
    try:
        print(plan(me.load(sys.argv[1]), chat))
    except (me.Error, OSError) as error:
        sys.exit(str(error))

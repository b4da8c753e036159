import json
import os
import subprocess
from pathlib import Path

import pytest

import multiagent_economy as me

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def example():
    return lambda name, **options: me.load(ROOT / "examples" / name, **options)


@pytest.fixture(scope="session")
def shop(example):
    return example("shop.econ")


@pytest.fixture(scope="session")
def command():
    """The exit code and the JSON of the command line, in the folder of the examples."""
    binary = os.environ.get("MULTIAGENT", ROOT / "target/debug/multiagent")

    def run(*words):
        line = [binary, *map(str, words), "--json"]
        done = subprocess.run(line, capture_output=True, cwd=ROOT / "examples", check=False)
        return done.returncode, json.loads(done.stdout)

    return run

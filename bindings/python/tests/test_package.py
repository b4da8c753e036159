"""The wheel as it is installed, and its manual."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import multiagent_economy as me


def test_the_wheel_audits_an_example_outside_the_checkout_with_no_other_package(root, tmp_path):
    package = Path(me.__file__).parent
    assert "site-packages" in package.parts and (package / "py.typed").exists()
    (tmp_path / "multiagent_economy").symlink_to(package)
    (tmp_path / "shop.econ").write_text((root / "examples/shop.econ").read_text())
    script = """
import multiagent_economy as me
model = me.load("shop.econ")
result = me.audit(model, reviewed=True)
print(result.verdict, result.loops[0].gain, me.verify(result.evidence).valid)
for needs in (lambda: me.make_env(model), lambda: me.make_multi_env(model), result.to_frame):
    try:
        needs()
    except ImportError as error:
        print(str(error).split("[")[1].split("]")[0])
"""
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=tmp_path, text=True)
    assert printed.split() == ["unbounded", "5", "True", "gymnasium", "pettingzoo", "pandas"]


def test_the_stubs_are_those_of_the_engine(tmp_path):
    line = [sys.executable, "-m", "mypy.stubtest", "multiagent_economy._engine"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    "page", ["docs/python.md", "docs/environments.md", "bindings/python/README.md"]
)
def test_the_samples_of_the_manual_run(root, tmp_path, page):
    samples = re.findall(
        r"^```python\n(.*?)^```", (root / page).read_text(), re.DOTALL | re.MULTILINE
    )
    assert samples
    (tmp_path / "examples").symlink_to(root / "examples")
    plain = [it for it in samples if "__main__" not in it]
    for script in ["\n".join(plain), *(it for it in samples if it not in plain)]:
        (tmp_path / "sample.py").write_text(script)
        subprocess.run([sys.executable, "sample.py"], cwd=tmp_path, check=True)

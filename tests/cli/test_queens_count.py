import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import assert_refused, cli

from puzzlecore import _simd, queens


def test_count_prints_the_bare_number():
    assert cli("queens", "count", 8).stdout == "92\n"
    assert cli("queens", "count", 8, "--unique", "--method", "join").stdout == "12\n"
    assert cli("queens", "count", 8, "--fix", "0,0", "--block", "1,4").stdout == "3\n"
    assert cli("queens", "count", 12, "--symmetry", "half-turn").stdout == "80\n"


def test_a_checkpoint_that_the_join_began_goes_on_by_the_join(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "run/checkpoints/1-count-even.ckpt", tmp_path)
    result = cli("queens", "count", 16, "--checkpoint", path, "--json")
    assert [json.loads(result.stdout)[key] for key in ("count", "method")] == [14772512, "join"]
    assert "was begun by --method join" in " ".join(result.stderr.split())


def test_a_count_and_an_estimate_take_a_puzzle():
    puzzle = "Q...." + "\n....." * 4
    assert cli("queens", "count", 5, "--puzzle", "-", stdin=puzzle).stdout == "2\n"
    assert "2 (exact)" in cli("queens", "estimate", 5, "--puzzle", "-", stdin=puzzle).stdout


def test_count_as_json():
    result = json.loads(cli("queens", "count", 6, "--json").stdout)
    assert result.pop("seconds") >= 0
    assert result == {"n": 6, "count": 4, "method": "backtrack"}
    assert json.loads(cli("queens", "count", 15, "--json").stdout)["method"] == "colours"


def test_a_count_imports_neither_numpy_nor_rich():
    script = (
        "import sys; from puzzlecore._cli import main; main(['queens', 'count', '14']);"
        "print({'numpy', 'rich', 'filelock'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"365596", b"set()"]


def test_estimate_gives_its_figures_or_says_why_not():
    assert "724 (exact)" in cli("queens", "estimate", 10).stdout
    result = json.loads(cli("queens", "estimate", 10, "--seed", 1, "--json").stdout)
    assert (result["count"], result["count_error"]) == (724, 0)
    assert "too little" in cli("queens", "estimate", 26, "--time-limit", 0).stdout
    result = cli("queens", "estimate", 32, "--time-limit", 0, "--json")
    assert json.loads(result.stdout)["cpu_seconds"] is None
    assert "too little" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["count", -1], "from 0 to 32"),
        (["count", 10**50], "from 0 to 32"),
        (["count", "8.5"], "whole number"),
        (["count", 8, "--fix", "8,0"], "off the 8x8 board"),
        (["count", 8, "--fix", "a1"], "ROW,COLUMN"),
        (["count", 8, "--fix", "0,0", "--unique"], "unique"),
        (["estimate", 33], "from 0 to 32"),
        (["estimate", 20, "--time-limit", "nan"], "time limit"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    assert_refused(cli("queens", *arguments), cause)


def test_info_names_the_instruction_set(simd):
    assert json.loads(cli("info", "--json").stdout)["simd"] == simd
    assert f"instruction set  {simd}\n" in cli("info").stdout


def test_a_set_that_cannot_run_here_is_refused():
    lacking = "avx2" if "neon" in _simd.AVAILABLE else "neon"
    assert_refused(cli("queens", "count", 8, env={"PUZZLECORE_SIMD": lacking}), "CPU lacks")
    assert_refused(cli("info", env={"PUZZLECORE_SIMD": "mmx"}), "no such instruction set")


def test_the_help_and_the_refusal_name_every_method():
    shown = cli("queens", "count", "--help").stdout
    assert all(name in shown for name in queens.COUNT_METHODS)
    assert_refused(cli("queens", "count", 8, "--method", "magic"), *queens.COUNT_METHODS)
    assert_refused(cli("queens", "squares", 8, "--method", "join"), "colours", "'join'")

"""The examples in the manual, the docstrings and the help texts are real."""

import argparse
import ast
import doctest
import importlib
import os
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import COMMAND

import puzzlecore
from puzzlecore import runs
from puzzlecore._cli import build_parser

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
MODULES = [
    module.name
    for module in pkgutil.walk_packages(puzzlecore.__path__, "puzzlecore.")
    if (path := Path(module.module_finder.path, module.name.rpartition(".")[2] + ".py")).exists()
    and ">>>" in path.read_text(encoding="utf-8")
]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def parsers(parser):
    yield parser
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from parsers(command)


@each_page
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pytest.importorskip("matplotlib").use("agg")
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, "", "", 0)
    assert doctest.DocTestRunner(optionflags=FLAGS).run(examples).failed == 0


@each_page
@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_console_examples_run(page, tmp_path):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        result = subprocess.run(
            f'puzzlecore() {{ {shlex.join(COMMAND)} "$@"; }}; {command}',
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        printed = re.sub(r"(?m)^after \d.*\n", "", result.stdout)  # A slow machine logs progress.
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), result


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
def test_the_slurm_script_runs_its_shard(tmp_path):
    (script,) = (text for text in blocks(ROOT / "docs" / "long-runs.md", "sh") if "SBATCH" in text)
    script = script.replace("puzzlecore", shlex.join(COMMAND)).replace("count 26", "count 14")
    task = {**os.environ, "SLURM_ARRAY_TASK_ID": "7"}
    subprocess.run(script, shell=True, cwd=tmp_path, env=task, check=True)
    status = runs.status(tmp_path / "q26-7.ckpt")
    assert (status.complete, status.shard) == (True, (7, 100))


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
        assert (page.parent / target).exists()


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples_run(name):
    module = importlib.import_module(name)
    # doctest's own finder would skip the public classes, which name another module as theirs.
    nodes = ast.walk(ast.parse(Path(module.__file__).read_text("utf-8")))
    documented = ast.Module, ast.ClassDef, ast.FunctionDef
    texts = [ast.get_docstring(node) or "" for node in nodes if isinstance(node, documented)]
    own = [doctest.DocTestParser().get_doctest(text, vars(module), name, "", 0) for text in texts]
    runner = doctest.DocTestRunner(optionflags=FLAGS)
    assert sum(runner.run(found).failed for found in own) == 0


@pytest.mark.parametrize("parser", list(parsers(build_parser())), ids=lambda parser: parser.prog)
def test_every_help_has_an_example_that_parses(parser):
    examples = re.findall(r"\bpuzzlecore ([^|\n]+)", parser.format_help().partition("\nexample")[2])
    assert examples
    for example in examples:
        assert build_parser().parse_args(shlex.split(example)).handler


def test_the_reference_pages_name_every_command_flag_and_function():
    commands = (ROOT / "docs" / "commands.md").read_text("utf-8")
    for parser in parsers(build_parser()):
        flags = [flag for action in parser._actions for flag in action.option_strings[-1:]]
        for name in [parser.prog.removeprefix("puzzlecore "), *flags]:
            assert name in commands
    api = (ROOT / "docs" / "api.md").read_text("utf-8")
    for module in ("queens", "alphabet", "plot", "reference"):
        for name in importlib.import_module(f"puzzlecore.{module}").__all__:
            assert re.search(rf"[`.]{name}\b", api), name

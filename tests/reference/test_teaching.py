import inspect
import re
from pathlib import Path

import pytest

from puzzlecore.queens import solutions
from puzzlecore.reference import teaching
from puzzlecore.reference.teaching import Steps, backtracking, brute_force, eager, lazy


@pytest.mark.parametrize("solver", [brute_force, eager, backtracking, lazy])
@pytest.mark.parametrize("n", range(7))
def test_each_solver_gives_the_streams_boards(solver, n):
    assert list(solver(n)) == list(solutions(n))


@pytest.mark.parametrize("solver", [backtracking, lazy])
def test_the_frugal_solvers_keep_step_with_the_stream(solver):
    steps, stream = Steps(), solutions(7)
    for _ in zip(solver(7, steps), stream, strict=True):
        assert steps.count == stream.steps
    assert steps.count == stream.steps


def test_the_lazy_solver_never_repeats_a_step():
    steps = Steps()
    boards = lazy(4, steps)
    assert [(len(boards.take(k)), steps.count) for k in (0, 1, 1, 2, 3)] == [
        (0, 0),
        (1, 8),
        (1, 8),
        (2, 12),
        (2, 16),
    ]


def test_the_manual_quotes_the_solvers_as_they_are():
    page = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    excerpts = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(excerpts) >= 4
    for excerpt in excerpts:
        assert excerpt in inspect.getsource(teaching)

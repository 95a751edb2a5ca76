import io
import json
import os
import signal
import subprocess
import sys

import pytest
from helpers import COMMAND, assert_refused, cli

from puzzlecore._cli import main
from puzzlecore.queens import solutions, solve, trace


@pytest.fixture
def queens(capsys):
    """Run a queens command in this process, which is quicker than starting one."""

    def run(line, *more):
        status = main(["queens", *line.split(), *map(str, more)])
        return subprocess.CompletedProcess(line, status, *capsys.readouterr())

    return run


@pytest.fixture
def check(queens, tmp_path):
    def run(text, flags=""):
        (tmp_path / "boards").write_text(text, encoding="utf-8")
        return queens(f"check {flags}", tmp_path / "boards")

    return run


@pytest.mark.parametrize(("n", "limit"), [(1, 5), (4, 1), (11, 10**30), (21, 3)])
def test_list_prints_the_streams_boards(queens, n, limit):
    boards = solutions(n).take(limit)
    lines = queens(f"list {n} --limit {limit}").stdout.splitlines()
    assert lines == [" ".join(map(str, board)) for board in boards]
    lines = queens(f"list {n} --limit {limit} --json").stdout.splitlines()
    assert lines == [json.dumps(board) for board in boards]


def test_list_takes_constraints_and_draws(queens):
    assert len(queens("list 8 --unique").stdout.splitlines()) == 12
    assert queens("list 5 --fix 0,0 --block 1,2").stdout == "0 3 1 4 2\n"
    assert queens("list 4 --board").stdout == "\n\n".join(map(str, solutions(4))) + "\n"
    nothing = queens("list 64 --limit 0")
    assert (nothing.returncode, nothing.stdout) == (0, "")


def test_trace_prints_each_step(queens):
    assert queens("trace 4 --limit 4").stdout == "0\n0 2\n0 3\n0 3 1\n"
    lines = queens("trace 4 --json").stdout.splitlines()
    assert [tuple(json.loads(line)) for line in lines] == list(trace(4))


def test_trace_draws_each_step_with_its_attacked_squares(queens):
    steps = queens("trace 4 --board").stdout.split("\n\n")
    assert len(steps) == 16
    assert steps[4] == "step 5\nx Q x x\nx x x .\n. x . x\n. x . ."
    assert steps[7] == "step 8: a solution\nx Q x x\nx x x Q\nQ x x x\nx x Q x"


def test_solve_marks_fixed_queens_and_blocked_squares(queens, check, tmp_path):
    drawn = queens("solve 4 --fix 1,0 --block 3,3 --board --picture", tmp_path / "a.svg").stdout
    assert drawn == " .  .  Q  .\n[Q] .  .  .\n .  .  .  Q\n .  Q  .  x\n"
    assert check(drawn).returncode == 0
    picture = (tmp_path / "a.svg").read_text()
    assert '<polygon points="0,1 1,1 1,2 0,2"' in picture
    assert '<polygon points="3.3,3.22 ' in picture


def test_a_png_has_the_same_marks(queens, tmp_path):
    image = pytest.importorskip("matplotlib.image")
    queens("solve 4 --fix 1,0 --block 3,3 --picture", tmp_path / "a.png")
    pixels = (image.imread(tmp_path / "a.png")[..., :3] * 255).round()
    side = len(pixels) // 4
    assert pixels[side + 3, 3].tolist() == [0x1D, 0x4E, 0xD8]
    assert pixels[7 * side // 2, 7 * side // 2].tolist() == [0x7F, 0x1D, 0x1D]


@pytest.mark.parametrize("form", ["", "--json"])
def test_running_out_of_time_is_not_no_solution(queens, tmp_path, form):
    (tmp_path / "dark").write_text("\n".join(("x." * 33)[row % 2 + 1 :][:63] for row in range(63)))
    result = queens(f"solve 63 --time-limit 0 {form} --puzzle", tmp_path / "dark")
    assert (result.returncode, result.stdout) == (124, "")
    assert "gave up" in result.stderr


@pytest.mark.parametrize("command", ["list", "solve"])
def test_a_puzzle_adds_to_the_flags(command):
    result = cli(
        "queens", command, 5, "--puzzle", "-", "--block", "1,2", stdin="q....\n" + ".....\n" * 4
    )
    assert (result.returncode, result.stdout, result.stderr) == (0, "0 3 1 4 2\n", "")


def test_check_refuses_a_first_line_that_may_be_a_header_if_the_verdict_hangs_on_it(check):
    assert_refused(check("0,1,2,3\n1,3,0,2"), "line 1: this may be a header")
    assert check("0,1,2,3\n1,3,0,2\n1,3,2,0").returncode == check("0,1,2,3").returncode == 1
    assert check("[0, 1, 2, 3]\n[1, 3, 0, 2]").returncode == 1
    assert check("#0,1,2,3\n1,3,0,2").returncode == 0


def test_check_notes_the_lines_that_it_passes_over(check):
    result = check("Four queens\n1 3 0 2\nTotal: 1")
    assert result.returncode == 0
    assert "2 lines with no board, starting at line 1" in result.stderr
    assert_refused(check("Solutions: 0"), "no board")


def test_solve_prints_the_librarys_board(queens):
    assert json.loads(queens("solve 99 --seed 3 --json").stdout)["board"] == list(solve(99, rng=3))
    assert queens("solve 4 --fix 0,2").stdout == "2 0 3 1\n"


@pytest.mark.parametrize(
    ("line", "output"),
    [("list 3", ""), ("solve 4 --fix 0,0", ""), ("solve 2 --json", '{"board": null}\n')],
)
def test_no_solution_is_status_one(queens, line, output):
    result = queens(line)
    assert (result.returncode, result.stdout) == (1, output)
    assert "no solution" in result.stderr


@pytest.mark.parametrize("command", ["list", "solve"])
@pytest.mark.parametrize("n", [0, 1, 4, 7])
@pytest.mark.parametrize("form", ["", "--json", "--board"])
def test_check_reads_all_that_list_and_solve_print(queens, check, command, n, form):
    result = check(queens(f"{command} {n} {form}").stdout, "--json")
    boards = len(list(solutions(n))) if command == "list" else 1
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == ['{"valid": true, "conflicts": []}'] * boards


def test_check_names_the_queens_that_attack_each_other(check):
    result = check("1 3 2 0")
    assert result.returncode == 1
    assert "(1, 3) and (2, 2) share a diagonal" in result.stdout
    assert json.loads(check("1 3 2 0", "--json").stdout) == {"valid": False, "conflicts": [[1, 2]]}
    assert "and 79 more" in check("0 " * 100).stdout
    assert check("1 3 0 2\n1 3 0 3").stdout.splitlines() == [
        "invalid: 1 of 2 boards",
        "  line 2: the queens at (1, 3) and (3, 3) share a column",
    ]


def test_check_says_when_boards_repeat_or_differ_in_size(check):
    result = check("1 3 0 2\n" * 92)
    assert result.returncode == 0
    assert "91 repeat an earlier board, which leaves 1 distinct" in result.stdout
    assert "differ in size: 4x4, 5x5" in check("1 3 0 2\n0 2 4 1 3").stdout
    assert "1 repeats" in check("1 3 0 2\n" * 2, "--json").stderr


def test_check_holds_boards_to_fixed_and_blocked_squares(check, tmp_path):
    (tmp_path / "puzzle").write_text(".Q..\n....\n....\n....")
    assert check("1 3 0 2", "--fix 0,1 --block 0,2").returncode == 0
    assert check("1 3 0 2", "--fix 0,2 --block 1,3").stdout.splitlines()[1:] == [
        "  the square (0, 2) is fixed, but has no queen",
        "  the square (1, 3) is blocked, but has a queen",
    ]
    result = cli("queens", "check", "--json", "--puzzle", tmp_path / "puzzle", stdin="2 0 3 1")
    assert result.returncode == 1
    assert json.loads(result.stdout) == {"valid": False, "conflicts": [], "broken": [[0, 1]]}


def test_check_notes_columns_that_count_from_one():
    result = cli("queens", "check", stdin="2 4 1 3\n3 1 4 2\n")
    assert (result.returncode, result.stdout) == (0, "valid: all 2 boards are solutions\n")
    assert result.stderr.count("1 to 4") == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("list 65", "64"),
        ("list 8 --limit -1", "--limit"),
        ("list 8 --board --json", "cannot be combined"),
        ("trace -1", "64"),
        ("trace 4 --board --json", "cannot be combined"),
        ("solve 8 --time-limit -1", "time limit"),
        ("solve 8 --puzzle missing", "missing"),
        ("solve 8 --fix 8,0", "off the 8x8 board"),
        ("solve 1001 --board", "1,000"),
        ("solve 100001 --picture a.svg", "100,000"),
        ("solve 8 --picture a.gif", ".svg or .png"),
        ("solve 8 --picture missing/a.svg", "missing/a.svg"),
        ("check missing", "missing"),
    ],
)
def test_bad_input_is_refused(queens, monkeypatch, tmp_path, line, cause):
    monkeypatch.chdir(tmp_path)
    assert_refused(queens(line), cause)
    assert not os.listdir()


def test_only_png_needs_matplotlib(queens, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert_refused(queens("solve 8 --picture", tmp_path / "a.png"), "[plot]")
    assert queens("solve 8 --picture", tmp_path / "a.SVG").returncode == 0
    assert (tmp_path / "a.SVG").read_text() == solve(8)._repr_svg_()


@pytest.mark.parametrize(
    ("no_color", "encoding", "n", "coloured"),
    [
        ("", "utf-8", 8, True),
        ("1", "utf-8", 8, False),
        ("", "ascii", 8, False),
        ("", "utf-8", 30, False),
    ],
)
def test_a_terminal_gets_colour_if_it_can_show_it(monkeypatch, no_color, encoding, n, coloured):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding)
    terminal.isatty = lambda: True
    for name, value in {"NO_COLOR": no_color, "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdout", terminal)
    assert main(["queens", "solve", str(n), "--board"]) == 0
    assert (b"\x1b[" in terminal.buffer.getvalue()) is coloured


def test_a_closed_pipe_ends_a_long_list_quietly():
    command = [*COMMAND, "queens", "list", "20"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"0 2 4 1 3 ")
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_ends_a_long_list_quietly():
    command = [*COMMAND, "queens", "list", "20"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            assert (process.communicate(timeout=20)[1], process.returncode) == (b"", 130)
        finally:
            process.kill()


@pytest.mark.parametrize("line", ["list 6", "solve 99 --seed 1 --board", "trace 4", "check"])
def test_these_commands_do_not_import_numpy(line):
    result = cli("queens", *line.split(), stdin="0", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.returncode == 0
    assert "puzzlecore" in result.stderr
    assert "numpy" not in result.stderr

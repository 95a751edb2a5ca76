import io
import pickle
import sys
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlecore import queens
from puzzlecore.queens import _checking
from puzzlecore.queens._attacks import fingerprints, listed_solutions
from puzzlecore.queens._files import board_reading
from puzzlecore.reference import boards as plain

BOARDS = list(plain.solutions(8)) + list(islice(queens.solutions(11), 400))
ELEVEN = BOARDS[92:]
FORMS = {
    "grid": lambda board: f"{queens.Board(board)}\n",
    "plain": lambda board: " ".join(map(str, board)),
    "csv from one": lambda board: ",".join(str(column + 1) for column in board),
    "list": lambda board: str(list(board)),
    "record": lambda board: f'{{"board": {list(board)}}}',
}


def check(boards, form="plain", **options):
    return queens.check(io.StringIO("\n".join(map(FORMS[form], boards))), **options)


@given(st.lists(st.sampled_from(BOARDS[:92]), min_size=1, max_size=3), st.booleans(), st.data())
def test_the_listing_kernel_agrees_with_its_twin(boards, from_one, data):
    text = "".join(f"{[column + from_one for column in board]}\n" for board in boards)
    at, patch = data.draw(st.integers(0, len(text))), data.draw(st.text("019 ,\n", max_size=2))
    text = text[:at] + patch + text[at + data.draw(st.integers(0, 1)) :]
    form = f"{[0] * 8}\n"
    expected = plain.listed_solutions(text, form, from_one)
    found = listed_solutions(text.encode(), form.encode(), from_one)
    assert found == (expected and b"".join(map(bytes, expected)))


@given(st.lists(st.tuples(*[st.integers(0, 255)] * 5)))
def test_fingerprints_agree_with_their_twin(boards):
    expected = [plain.fingerprint(board).to_bytes(8, sys.byteorder) for board in boards]
    assert fingerprints(b"".join(map(bytes, boards)), 5) == b"".join(expected)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("fixed", [[], [(0, 0)]])
@pytest.mark.parametrize("last", [ELEVEN[0], tuple(range(11)), BOARDS[0]])
def test_a_long_listing_gets_the_verdicts_of_short_ones(form, fixed, last, monkeypatch):
    monkeypatch.setattr("puzzlecore._files.unpacking.CHUNK_SIZE", 3000)
    quick = check([*ELEVEN, last], form, fixed=fixed, blocked=[(1, 5)] * len(fixed))
    monkeypatch.setattr(board_reading, "_FEWEST_LISTED", 10**6)
    assert quick == check([*ELEVEN, last], form, fixed=fixed, blocked=[(1, 5)] * len(fixed))
    wrong = [
        board
        for board in [*ELEVEN, last]
        if plain.conflicts(board) or (fixed and (board[0] != 0 or board[1] == 5))
    ]
    assert (quick.boards, quick.invalid, quick.repeats) == (401, len(wrong), last in ELEVEN)
    assert [fault.board for fault in quick.faults] == wrong[:20]


@pytest.mark.parametrize("copies", [1, 1500])
def test_repeats_and_sizes_are_reported(copies):
    checked = check(BOARDS[:92] * copies + [BOARDS[0], (1, 3, 0, 2)])
    assert (checked.valid, checked.repeats, checked.sizes) == (True, 92 * copies - 91, (4, 8))
    assert pickle.loads(pickle.dumps(checked)) == checked


def test_large_boards_repeat_too():
    first, second = queens.solve(300, rng=1), queens.solve(300, rng=2)
    assert check([first, second, first]).repeats == 1


def test_a_note_says_where_the_search_for_repeats_ended(monkeypatch):
    monkeypatch.setattr(_checking, "_MOST_COMPARED", 2)
    assert "first 2 boards" in check(BOARDS[:3]).notes[0]


def test_a_puzzle_takes_the_size_of_the_boards():
    def against(boards):
        return check(boards, puzzles=[io.StringIO(".Q..\nx...\n....\n....")])

    checked = against([(1, 3, 0, 2), (2, 0, 3, 1)])
    assert checked.faults == (queens.Fault(2, (2, 0, 3, 1), ((0, 1), (1, 0))),)
    with pytest.raises(ValueError, match="line 2: this board is not of the puzzle's size"):
        against([(1, 3, 0, 2), BOARDS[0]])
    with pytest.raises(ValueError, match="N is 8"):
        against([BOARDS[0]])
    with pytest.raises(ValueError, match="off the 4x4 board"):
        check([(1, 3, 0, 2)], fixed=[(4, 0)])

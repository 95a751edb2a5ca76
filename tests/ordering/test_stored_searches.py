"""A checkpoint of a search whose fields are out of range is refused, whatever its checksum."""

import shutil
from pathlib import Path

import pytest
from checkpoint_edits import edit

from puzzlecore import CheckpointError, runs

FIXTURES = Path(__file__).parents[1] / "run" / "checkpoints"


@pytest.mark.parametrize(
    ("name", "keys", "value"),
    [
        ("anneal", ("parameters", "decimals"), 10**9),
        ("anneal", ("parameters", "subpoints"), 0),
        ("anneal", ("parameters", "method"), "quick"),
        ("anneal", ("parameters", "steps"), -1),
        ("anneal", ("pieces", 0, 2, "score"), 10**400),
        ("anneal", ("pieces", 0, 2, "orders"), [[0, "\x1b[2J"]]),
        ("anneal", ("pieces", 0, 2, "orders"), []),
        ("anneal", ("paused", 0, 1, "best_score"), 1.5),
        ("prove", ("parameters", "decimals"), 10**9),
        ("prove", ("parameters", "letters"), "\x1b[2J"),
        ("prove", ("parameters", "all_orders"), "yes"),
        ("prove", ("pieces", 0, 2, "paths"), ["00"]),
        ("prove", ("pieces", 0, 2, "ceilings"), {"root": 1.5}),
        ("prove", ("paused", 0, 1, "path"), "00"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_field_out_of_range_is_refused(name, keys, value, tmp_path):
    def change(fields):
        inner = fields
        for key in keys[:-1]:
            inner = inner[key]
        inner[keys[-1]] = value
        return fields

    path = edit(Path(shutil.copy(FIXTURES / f"1-{name}.ckpt", tmp_path)), change)
    with pytest.raises(CheckpointError, match="damaged"):
        runs.status(path)

"""Half-done runs that the releases wrote end as a fresh run does."""

import shutil
from pathlib import Path

import pytest

from puzzlecore import runs
from puzzlecore.alphabet import anneal

FIXTURES = Path(__file__).parents[2] / "run" / "checkpoints"
WORDS = (FIXTURES / "words.txt").read_text().split()
PAIRS = {word[:2]: len(word) / 4 for word in WORDS}
COOLED = {"restarts": 4, "steps": 30_000, "start": "zyx", "temperature": 2, "target": 99}


@pytest.mark.parametrize(
    ("name", "words", "options"),
    [
        ("classic-762386a", WORDS, {"method": "classic", **COOLED}),
        ("classic-221b234", WORDS, {"method": "classic", **COOLED}),
        ("pairs", PAIRS, {"method": "memetic", "restarts": 3, "steps": 2000}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_released_checkpoint_resumes(name, words, options, tmp_path):
    path = shutil.copy(FIXTURES / f"1-anneal-{name}.ckpt", tmp_path)
    assert 0 < runs.status(path).done < options["restarts"]
    resumed = anneal(words, rng=1, checkpoint=path, **options)
    assert resumed == anneal(words, rng=1, **options) == runs.merge([path])

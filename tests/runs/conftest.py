import pytest

from puzzlecore import queens


def count_12(**run):
    return queens.count(12, **{"method": "colours", **run})


@pytest.fixture
def count():
    return count_12


@pytest.fixture
def shard(tmp_path):
    """Run a shard into a new file, and give its path."""

    def run_one(first, step, call=count_12, **options):
        path = tmp_path / f"run{len(list(tmp_path.iterdir()))}"
        assert call(shard=(first, step), checkpoint=path, **options).complete
        return path

    return run_one

import pytest

from puzzlecore.alphabet import Words


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save text or bytes as a file, and read its words."""
    # The process that reads spreadsheets has a memory limit, which a sanitizer is past at once.
    monkeypatch.delenv("LD_PRELOAD", raising=False)

    def read(content, name="words.txt", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Words.read(path, **options)

    return read

"""Checking a million boards, against listing them."""

import pytest
from timing import puzzlecore, timed


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["columns", "json"])
def test_check_against_list(compare, tmp_path, flags):
    def listed():
        return puzzlecore("queens", "list", 15, "--limit", 10**6, *flags).stdout

    (path := tmp_path / "boards").write_text(listed())
    verdict = "valid: all 1,000,000 boards are solutions\n"
    compare(timed(lambda: puzzlecore("queens", "check", path).stdout, verdict), timed(listed))

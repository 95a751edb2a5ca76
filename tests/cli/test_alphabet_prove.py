import json
import random
import signal
import subprocess
import sys
import time
from string import ascii_lowercase

import pytest
from helpers import COMMAND, assert_refused, cli

from puzzlecore.alphabet import Words, prove


def write_tangle(path, size, count):
    rng = random.Random(size)
    words = ["".join(rng.sample(ascii_lowercase[:size], 3)) for _ in range(count)]
    path.write_text("\n".join(words))
    return Words(words)


def test_fractional_weights_give_fractional_json():
    result = cli("alphabet", "prove", "-", "--weights", "--json", stdin="ab 0.5\nba 0.25\nb 1\n")
    assert json.loads(result.stdout) == {"order": "AB", "score": 1.5, "bound": 1.5, "optimal": True}


def test_all_lists_the_orders_after_the_verdict():
    result = cli("alphabet", "prove", "-", "--all", "--quiet", stdin="ab\nc\n")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "order    CAB",
        "score    2",
        "bound    2: the order is optimal",
        "orders   3: all that have this score",
        "ABC",
        "ACB",
        "CAB",
    ]


def test_keep_gives_the_best_order_that_keeps_the_words():
    result = cli(
        "alphabet", "prove", "-", "--keep", "ba", "--keep", "ax", "--json", stdin="ab\nb\n"
    )
    assert json.loads(result.stdout) == {"order": "BAX", "score": 1, "bound": 1, "optimal": True}
    refused = cli("alphabet", "prove", "-", "--quiet", "--keep", "aba", stdin="ab\n")
    assert_refused(refused, "cycle")


def test_a_time_limit_ends_the_search_with_a_bound(tmp_path):
    write_tangle(tmp_path / "words.txt", 26, 3000)
    result = cli("alphabet", "prove", tmp_path / "words.txt", "--time-limit", 0.1)
    assert result.returncode == 0
    assert "the search is unfinished" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_gives_the_best_order_so_far_and_a_bound(tmp_path):
    words, checkpoint = write_tangle(tmp_path / "words.txt", 26, 3000), tmp_path / "proof.ckpt"
    arguments = ["alphabet", "prove", tmp_path / "words.txt", "--json", "--checkpoint", checkpoint]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            while not checkpoint.exists() and process.poll() is None:
                time.sleep(0.02)
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            output, notes = process.communicate(timeout=60)
        finally:
            process.kill()
    proof = json.loads(output)
    assert (process.returncode, proof["optimal"]) == (130, False)
    assert words.score(proof["order"]) == proof["score"] < proof["bound"]
    assert "Traceback" not in notes


def test_merged_shards_print_what_one_run_does(tmp_path):
    words = write_tangle(tmp_path / "words.txt", 13, 50)
    files = [tmp_path / f"{part}.ckpt" for part in range(2)]
    for part, file in enumerate(files):
        shard = ["--shard", f"{part}/2", "--checkpoint", file]
        result = cli("alphabet", "prove", tmp_path / "words.txt", "--all", *shard)
        assert (result.returncode, result.stdout) == (0, "")
    merged, whole = json.loads(cli("merge", *files, "--json").stdout), prove(words, all_orders=True)
    expected = {**vars(whole), "orders": list(whole.orders), "audited": 0}
    assert merged | {"all_orders": True} == expected


def test_a_bad_time_limit_is_refused():
    assert_refused(cli("alphabet", "prove", "--time-limit", "-1"), "time limit")

"""How soon `anneal` reaches the best known scores of hard linear ordering problems.

    python bench/lolib.py FOLDER [--seconds 10] [--seeds 3] [--workers 1] [--words]

FOLDER has instances of LOLIB (Martí, Reinelt and Duarte), each as NAME or NAME.gz: n, then an
n × n matrix. Its best-known.csv has the columns `instance` and `score`, on the scale where each
pair of rows counts only the difference of its two entries. It times `ranking.anneal`, or
with --words, `alphabet.anneal` on a list of two-letter words.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from matrices import listed

from puzzlecore import alphabet, ranking

QUICK_SECONDS = 3


def as_words(gains):
    pairs = np.ndenumerate(gains)
    return alphabet.Words({chr(0x4E00 + i) + chr(0x4E00 + j): w for (i, j), w in pairs if w})


def seconds_to_reach(problem, score, seed, args):
    """CPU time with one worker, which a busy machine does not stretch. Otherwise wall time."""
    clock = time.process_time if args.workers == 1 else time.perf_counter
    started = clock()
    found = (alphabet if args.words else ranking).anneal(
        problem, target=score, time_limit=args.seconds, rng=seed, workers=args.workers
    )
    seconds = clock() - started
    assert problem.score(found.order) == found.score
    return seconds if found.score >= score else float("inf")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--words", action="store_true")
    args = parser.parse_args()
    table = []
    for row, matrix in listed(args.folder / "best-known.csv"):
        gains, score = np.maximum(matrix - matrix.T, 0), int(row["score"])
        problem = as_words(gains) if args.words else ranking.Matrix(gains)
        table.append([seconds_to_reach(problem, score, s + 1, args) for s in range(args.seeds)])
        print(f"{row['instance']:12}", *(f"{seconds:6.2f}" for seconds in table[-1]), flush=True)
    for limit in (QUICK_SECONDS, args.seconds):
        print(f"{f'in {limit:g} s':12}", *(f"{n:6}" for n in (np.array(table) <= limit).sum(0)))
    print(f"mean {statistics.fmean(np.ravel(table)):.3f} s, of {len(table)} instances")


if __name__ == "__main__":
    main()

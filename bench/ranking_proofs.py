"""How fast `ranking.prove` is, beside igraph's `feedback_arc_set` and any other prover.

    python bench/ranking_proofs.py FOLDER [NAME...] [--baseline FILE] [--seconds 20]

FOLDER has the instances as matrices.py reads them, and scores.csv. Its rows whose `job` is `prove`
give each `instance` and its best `score`. FILE is Python with `prove(matrix, seconds)`, which
returns a bound and whether it is proved. igraph is left out if it is not installed.

Each prover runs in a process of its own, which is ended at the limit. Times are of the CPU, with
one thread, and the least of a few runs where a run is short. An unfinished run counts as the
limit, and is marked >.
"""

import argparse
import multiprocessing
import runpy
import statistics
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from matrices import listed

from puzzlecore import ranking
from puzzlecore.reference.certificates import check

REPEATED_SECONDS = 0.5
MOST_RUNS = 10


def ours(matrix):
    proved = ranking.prove(matrix, workers=1)
    return proved.score if proved.optimal else None


def by_igraph(matrix):
    import igraph

    margins = np.maximum(matrix - matrix.T, 0)
    arcs, weights = np.argwhere(margins).tolist(), margins[margins > 0]
    lost = igraph.Graph(len(matrix), arcs, directed=True).feedback_arc_set(weights.tolist(), "ip")
    return np.minimum(matrix, matrix.T).sum() // 2 + weights.sum() - weights[lost].sum()


def by_baseline(path, seconds, matrix):
    bound, is_proved = runpy.run_path(path)["prove"](matrix, seconds)
    return bound if is_proved else None


def race(prover, matrix, score, pipe):
    prover(np.eye(3, k=1, dtype=int) + np.eye(3, k=-2, dtype=int))  # For the imports.
    pipe.send(None)
    times = []
    while sum(times) < REPEATED_SECONDS and len(times) < MOST_RUNS:
        started = time.process_time()
        found = prover(matrix)
        times.append(time.process_time() - started)
        assert found in (score, None), f"{found} is not the best score"
    pipe.send((min(times), found is not None))


def timed(prover, matrix, score, seconds):
    """The seconds, and whether it finished."""
    here, there = multiprocessing.Pipe()
    process = multiprocessing.Process(target=race, args=(prover, matrix, score, there))
    process.start()
    there.close()
    try:
        here.recv()
        return here.recv() if here.poll(seconds) else (seconds, False)
    finally:
        process.kill()
        process.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--baseline")
    parser.add_argument("--seconds", type=float, default=20)
    args = parser.parse_intermixed_args()
    rivals = (
        {"baseline": partial(by_baseline, args.baseline, args.seconds)} if args.baseline else {}
    )
    rivals |= {"igraph": by_igraph} if find_spec("igraph") else {}
    print(f"{'':14}{'ours':>9}", *(f"{name:>10} {'ratio':>8}" for name in rivals))
    ratios = {name: [] for name in rivals}
    for row, matrix in listed(args.folder / "scores.csv", "prove", args.names):
        score = int(row["score"])
        seconds, is_proved = timed(ours, matrix, score, args.seconds)
        assert is_proved
        assert check(ranking.prove(matrix).certificate.as_dict(), matrix) == score
        print(f"{row['instance']:14}{seconds:9.4f}", end="")
        for name, prover in rivals.items():
            theirs, is_proved = timed(prover, matrix, score, args.seconds)
            ratios[name].append(theirs / seconds)
            mark = "" if is_proved else ">"
            print(f" {f'{mark}{theirs:.4f}':>10} {f'{mark}{theirs / seconds:.1f}':>8}", end="")
        print(flush=True)
    means = (f"{statistics.geometric_mean(each):19.1f}" for each in ratios.values())
    print(f"{'geometric mean':23}", *means)


if __name__ == "__main__":
    main()

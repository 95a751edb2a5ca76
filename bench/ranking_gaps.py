"""How near `ranking.anneal` comes to the best known scores of large matrices, beside MA-EDM.

    python bench/ranking_gaps.py FOLDER [NAME...] [--seconds 5] [--seed 1]

FOLDER has the instances as matrices.py reads them, and scores.csv. Its rows whose `job` is
`anneal` give each `instance`, its best known `score`, and `ma_edm_20_s`, the score that MA-EDM
(Lugo, Segura and Miranda) reached in 20 s. Gaps are relative to the best known score.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from matrices import listed

from puzzlecore import ranking


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_intermixed_args()
    print(f"{'':14} {'ours':>8} {'MA-EDM':>8}  CPU")
    gaps = []
    for row, cells in listed(args.folder / "scores.csv", "anneal", args.names):
        matrix, started = ranking.Matrix(cells), time.process_time()
        found = ranking.anneal(matrix, time_limit=args.seconds, rng=args.seed, workers=1)
        seconds = time.process_time() - started
        assert matrix.score(found.order) == found.score
        gaps.append(1 - np.array([found.score, int(row["ma_edm_20_s"])]) / int(row["score"]))
        shown = (f"{gap:8.4%}" for gap in gaps[-1])
        print(f"{row['instance']:14}", *shown, f" {seconds:.1f} s", flush=True)
    ours, theirs = np.sum(gaps, axis=0)
    print(f"{'sum':14} {ours:8.4%} {theirs:8.4%}  ours is {ours / theirs:.2f} of theirs")


if __name__ == "__main__":
    main()

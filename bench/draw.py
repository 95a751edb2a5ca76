"""Draw the growth benchmarks: python bench/draw.py RESULTS.json FIGURE.png"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

PANELS = {
    "test_the_colour_split_against_backtracking": (
        *("n", "Seconds to count", 1, "Colour split", "Backtracking"),
    ),
    "test_a_reinsertion_step_against_a_classic_one": (
        *("Words, in puzzle lists of 67,230", "Microseconds a step", 1e6, "Reinsert", "Classic"),
    ),
}


def main(results, target):
    runs = json.loads(Path(results).read_text())["benchmarks"]
    figure = Figure(figsize=(8, 3.2), dpi=100, layout="constrained")
    for ax, (test, panel) in zip(figure.subplots(1, 2), PANELS.items(), strict=True):
        across, up, scale, *labels = panel
        points = [run for run in runs if run["name"].startswith(f"{test}[")]
        sizes = [float(run["param"]) for run in points]
        for side, label in zip(("ours", "theirs"), labels, strict=True):
            ax.plot(sizes, [scale * run["extra_info"][side] for run in points], "o-", label=label)
        ax.set(xlabel=across, ylabel=up, yscale="log", xscale="linear" if across == "n" else "log")
        ax.grid(alpha=0.3)
        ax.legend()
    figure.savefig(target)


if __name__ == "__main__":
    main(*sys.argv[1:])

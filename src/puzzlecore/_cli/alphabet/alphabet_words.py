"""`alphabet score` and `alphabet profile`."""

import argparse
import os
import warnings
from typing import TYPE_CHECKING

from puzzlecore._arguments import whole_number
from puzzlecore._cli.alphabet.word_input import add_word_options, read_words
from puzzlecore._cli.common import DONE, Commands, add_command, add_seed, integer, note, print_json
from puzzlecore._cli.figures import add_plot_option, check_plot, save_plot
from puzzlecore._cli.table_options import utf8
from puzzlecore._seeds import seed_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "score",
        score,
        "count the words that an order keeps",
        "alphabet score ABCDEFGHIJKLMNOPQRSTUVWXYZ --kept",
    )
    parser.add_argument("order", metavar="ORDER", type=utf8, help="the letters, in either case")
    add_word_options(parser)
    parser.add_argument("--kept", action="store_true", help="list the kept words, one a line")

    parser = add_command(
        commands,
        "profile",
        profile,
        "show how fast random orders lose words, by position",
        "alphabet profile --plot profile.png",
    )
    add_word_options(parser)
    parser.add_argument(
        "--samples", type=integer, default=10_000, help="random orders to draw (default: 10000)"
    )
    add_seed(parser)
    add_plot_option(parser)


def score(args: argparse.Namespace) -> int:
    from puzzlecore.alphabet._lists.spelling import Spelling, is_word

    if not is_word(args.order) and os.path.isfile(args.order):
        raise ValueError(f"{args.order} is a file; give the order first, as in: score ORDER FILE")
    # Refuse a bad order before a long read. It is not yet known which marks stand by themselves.
    Spelling.of(args.letters, args.fold_accents).letters_of(args.order, args.order)
    words = read_words(args)
    kept = words.kept(args.order) if args.kept else None
    with warnings.catch_warnings(action=None if kept is None else "ignore"):  # Warn only once.
        score = words.score(args.order)
    if args.json:
        result = {"order": words.as_order(args.order), "score": score, "words": len(words)}
        print_json(result if kept is None else {**result, "kept": kept})
    elif kept is None:
        print(score)
    else:
        note(args, f"score {score:,}")
        print("".join(f"{word}\n" for word in kept), end="")
    return DONE


def profile(args: argparse.Namespace) -> int:
    from puzzlecore.alphabet import random_profile
    from puzzlecore.alphabet._profile import MOST_SAMPLES

    samples, seed = whole_number("--samples", args.samples, 1, MOST_SAMPLES), seed_of(args.seed)
    check_plot(args)
    words = read_words(args)
    result = random_profile(words, samples=samples, rng=seed)
    columns = {"mean": result.mean.tolist(), "min": result.min.tolist(), "max": result.max.tolist()}
    if args.json:
        print_json({**columns, "samples": samples, "seed": seed, "words": len(words)})
    else:
        note(args, f"share lost by each position; repeat with --samples {samples} --seed {seed}")
        print("position    mean     min     max")
        for position, shares in enumerate(zip(*columns.values(), strict=True), 1):
            print(f"{position:8}", *(f"{share:7.4f}" for share in shares))

    def draw(ax: "Axes") -> None:
        from puzzlecore import plot

        plot.loss_profile(result, ax)

    save_plot(args, draw)
    return DONE

"""`alphabet prove`."""

import argparse
from typing import TYPE_CHECKING, Any

from puzzlecore._cli.alphabet.alphabet_anneal import add_keep_option
from puzzlecore._cli.alphabet.word_input import add_word_options, read_words
from puzzlecore._cli.common import Commands, add_command, number, print_json
from puzzlecore._cli.long_jobs import add_run_options, call_long_job, check_run_options

if TYPE_CHECKING:
    from puzzlecore.alphabet import Proof
    from puzzlecore.runs import Merged


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "prove",
        prove,
        "find the best order, and prove that none is better",
        "alphabet prove words.txt --all --time-limit 600",
    )
    add_word_options(parser)
    parser.add_argument(
        "--all", action="store_true", help="list every best order, one a line, up to 100,000"
    )
    add_keep_option(parser)
    parser.add_argument(
        "--time-limit",
        type=number,
        metavar="SECONDS",
        help="then give the best order so far, and a bound on all the others",
    )
    add_run_options(parser)


def prove(args: argparse.Namespace) -> int:
    from puzzlecore import alphabet

    check_run_options(args)
    named = {"all_orders": args.all, "keep": args.keep, "time_limit": args.time_limit}
    proof, status = call_long_job(args, alphabet.prove, read_words(args), **named)
    if proof is not None and args.json:
        print_json(_as_json(proof))
    elif proof is not None:
        _print(proof)
    return status


def merged_json(merged: "Merged") -> dict[str, Any]:
    return _as_json(merged.result)


def print_merged(merged: "Merged") -> None:
    _print(merged.result)


def _as_json(proof: "Proof") -> dict[str, Any]:
    fields = ["order", "score", "bound", "optimal"] + ["orders", "complete"] * proof.all_orders
    return {field: getattr(proof, field) for field in fields}


def _print(proof: "Proof") -> None:
    verdict = "the order is optimal" if proof.optimal else "the search is unfinished"
    print(f"order    {proof.order}")
    print(f"score    {proof.score:,}")
    print(f"bound    {proof.bound:,}: {verdict}")
    if proof.all_orders:
        extent = "all that have this score" if proof.complete else "there may be more"
        print(f"orders   {len(proof.orders):,}: {extent}")
        print("\n".join(proof.orders))

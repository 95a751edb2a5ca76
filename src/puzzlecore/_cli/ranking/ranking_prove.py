"""`ranking prove`."""

import argparse
import os
from typing import TYPE_CHECKING

from puzzlecore._cli.common import (
    DONE,
    INTERRUPTED,
    Commands,
    add_command,
    complain,
    number,
    print_json,
)
from puzzlecore._cli.figures import add_plot_option, check_plot
from puzzlecore._cli.interrupts import take_ending_signals
from puzzlecore._cli.long_jobs import add_workers
from puzzlecore._cli.ranking.matrix_input import add_matrix_options, read_matrix_file
from puzzlecore._cli.ranking.ranking_output import print_ranking, save_ranking_plot
from puzzlecore._errors import Interrupted
from puzzlecore._run import RunOptions
from puzzlecore._run.files import check_writable

if TYPE_CHECKING:
    from puzzlecore.ranking import ProvedRanking

_KEYS = ("order", "score", "against", "bound", "optimal", "branches")


def add_commands(commands: Commands) -> None:
    parser = add_command(
        commands,
        "prove",
        prove,
        "find the best order, and prove that none is better",
        "ranking prove votes.csv --unlisted last --certificate proof.json",
    )
    add_matrix_options(parser)
    parser.add_argument(
        "--time-limit",
        type=number,
        metavar="SECONDS",
        help="then give the best order so far, and a bound on all the others",
    )
    parser.add_argument(
        "--certificate", metavar="FILE", help="write what is needed to check the bound, as JSON"
    )
    add_plot_option(parser)
    add_workers(parser)


def prove(args: argparse.Namespace) -> int:
    from puzzlecore import ranking

    options = {"time_limit": args.time_limit, "workers": args.workers}
    RunOptions.checked(**options)  # Before a file that may be large is read.
    check_plot(args)
    if args.certificate is not None:
        check_writable(args.certificate)
    matrix = read_matrix_file(args)
    take_ending_signals()
    try:
        proof, status = ranking.prove(matrix, progress=not args.quiet, **options), DONE
    except Interrupted as interrupt:
        proof, status = interrupt.result, INTERRUPTED
    if proof is None:
        return status
    _print(args, proof)
    if args.certificate is not None:
        _write_certificate(args.certificate, proof)
    save_ranking_plot(args, matrix, proof)
    return status


def _print(args: argparse.Namespace, proof: "ProvedRanking") -> None:
    if args.json:
        print_json({key: getattr(proof, key) for key in _KEYS})
        return
    print_ranking(proof)
    verdict = "the order is optimal" if proof.optimal else "the search is unfinished"
    print(f"bound    {proof.bound:,}: {verdict}")


def _write_certificate(path: str, proof: "ProvedRanking") -> None:
    if proof.certificate is not None:
        proof.certificate.write(path)
        return
    state = "is left as it was" if os.path.exists(path) else "was not written"
    complain(f"there is no certificate, as the proof had too many cases to keep; {path} {state}")

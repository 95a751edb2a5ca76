"""Checkpoints that are half finished, of format 1, or wrong under a good checksum."""

import json

import pytest

from puzzlecore import runs
from puzzlecore._run.checkpoint import record
from puzzlecore._run.ledger import Ledger


def fields_of(path):
    return json.loads(path.read_text().splitlines()[1])


def edit(path, change):
    """`change` takes the fields, and gives those to replace."""
    fields, version = fields_of(path), int(path.read_text().split()[2])
    path.write_bytes(record.sealed(json.dumps(fields | change(fields)).encode(), version))
    return path


def miscount(path, piece=0, by=24):
    """A sum that is wrong by 24 passes the check of the total."""
    pieces = fields_of(path)["pieces"]
    pieces[piece][2] += by
    return edit(path, lambda _: {"pieces": pieces})


def as_format_1(path):
    """Rewrite a finished count as the first release would have saved it."""
    fields, status = fields_of(path), runs.status(path)
    fields = {key: fields[key] for key in fields.keys() - {"parts", "interleaved", "runs"}}
    fields["pieces"] = [[0, status.units, status.tally]]
    path.write_bytes(record.sealed(json.dumps(fields).encode(), 1))
    return path


def stop_at(share, call, path, **options):
    """Run until about this share of the units is done, and stop as Ctrl-C does."""
    hand_out = Ledger.hand_out

    def up_to_the_share(ledger, most):
        if ledger._job.kind != fields_of(path)["kind"]:  # A proof anneals first.
            return hand_out(ledger, most)
        if (left := int(share * ledger.size) - ledger.done) <= 0:
            raise KeyboardInterrupt
        return hand_out(ledger, min(most, left))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Ledger, "hand_out", up_to_the_share)
        with pytest.raises(KeyboardInterrupt):
            call(checkpoint=path, workers=1, **options)
    return path


def stop_within_a_unit(call, path):
    """Run in the shortest turns until a unit has paused, and stop as Ctrl-C does."""
    hand_out = Ledger.hand_out

    def until_one_pauses(ledger, most):
        if ledger.paused:
            raise KeyboardInterrupt
        return hand_out(ledger, most)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("puzzlecore._run.workers.Threads.turn_seconds", 0)
        patch.setattr(Ledger, "hand_out", until_one_pauses)
        with pytest.raises(KeyboardInterrupt):
            call(checkpoint=path, workers=1)
    return path

"""The manifest: a job's result, with all that a stranger needs to check it."""

import json
import os
from collections.abc import Sequence
from typing import Any

import puzzlecore
from puzzlecore._arguments import printable
from puzzlecore._errors import CheckpointError
from puzzlecore._run.checkpoint.record import checked_record, making_sense, parsed
from puzzlecore._run.fields import text, typed
from puzzlecore._run.job import SummingJob
from puzzlecore.runs._evidence import Evidence, plain
from puzzlecore.runs._kinds import KINDS
from puzzlecore.runs._saved import SavedFile

MANIFEST_VERSION = 1
_MARKS_AND_SPACE = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # What may come first in any encoding of JSON.


def manifest_of(job: Evidence, files: Sequence[SavedFile], audited: float) -> dict[str, Any]:
    record, job_type, used = job.first.record, job.first.job_type, set(job.cover.files)
    asked = {name: getattr(record, name) for name in ("kind", "scheme", "parameters", "units")}
    result: dict[str, Any]
    if issubclass(job_type, SummingJob):
        result = {job_type.result_key: plain(job.result)}
        asked |= {"divisor": job.first.status().divisor, "sum": job.cover.tally(job_type)}
    else:
        result = {"order": job.result.order, "score": job.result.score}
    runs = {run.id: vars(run) for file in files for run in file.record.runs}
    return {
        **result,
        "audited": audited,
        "manifest": MANIFEST_VERSION,
        "version": puzzlecore.__version__,
        "command": KINDS[record.kind].command,
        "job": asked,
        "runs": [{key: run[key] for key in run if key != "counted"} for run in runs.values()],
        "files": [_entry(file, file in used) for file in files],
    }


def _entry(file: SavedFile, is_used: bool) -> dict[str, Any]:
    """The folder is left out of the name, since it may name a user."""
    entry = {"name": os.path.basename(file.name), "sha256": file.sha256, "used": is_used}
    own_sum = {"sum": file.state.tally} if issubclass(file.job_type, SummingJob) else {}
    # Plain lists for our own tuples, so that a pickle of the manifest names no private class.
    fields: dict[str, Any] = json.loads(json.dumps(file.record.fields()))
    return entry | own_sum | fields


def may_be_manifest(start: bytes) -> bool:
    return start.lstrip(_MARKS_AND_SPACE).startswith(b"{")


def read_manifest(path: str, data: bytes) -> tuple[dict[str, Any], list[SavedFile]]:
    """What it says, and the checkpoints that it holds."""
    name = printable(path)
    try:
        manifest = parsed(data)
    except (ValueError, RecursionError) as error:
        raise CheckpointError(f"{name} is no checkpoint, nor a whole manifest: {error}") from None
    if not isinstance(manifest, dict) or type(manifest.get("manifest")) is not int:
        raise CheckpointError(f"{name} is no checkpoint, nor what 'merge --manifest' writes")
    if manifest["manifest"] > MANIFEST_VERSION:
        raise CheckpointError(f"{name} is a manifest from a newer release; upgrade puzzlecore")
    with making_sense(name):
        files = [
            SavedFile.checked(
                f"{text(entry['name'], 4096)} in {path}",
                checked_record(entry),
                text(entry["sha256"]),
            )
            for entry in typed(manifest["files"], list)
        ]
        if not files:
            raise ValueError("a manifest has files")
    return manifest, files


def false_statement(stated: dict[str, Any], rebuilt: dict[str, Any]) -> str | None:
    """A key of a manifest that does not follow from the checkpoints in it, if there is one."""
    facts = {**rebuilt, "version": stated.get("version"), "runs": stated.get("runs"), "files": None}
    parameters = rebuilt["job"]["parameters"]  # The command line repeats some, such as `n`.
    facts |= {name: value for name, value in parameters.items() if name in stated}
    for key, value in facts.items():
        if key != "files" and stated.get(key) != value:
            return key
    for entry, fact in zip(stated["files"], rebuilt["files"], strict=True):
        if any(entry.get(key) != fact.get(key) for key in ("sum", "used")):
            return "files"
    return None

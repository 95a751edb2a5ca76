"""Instances of the linear ordering problem, in the form of LOLIB: n, then n × n whole numbers."""

import csv
import gzip

import numpy as np


def read_matrix(path):
    """From NAME.gz if there is one, or else from NAME."""
    packed = path.with_name(f"{path.name}.gz")
    text = gzip.decompress(packed.read_bytes()) if packed.exists() else path.read_bytes()
    size, *cells = map(int, text.split())
    matrix = np.reshape(cells, (size, size))
    np.fill_diagonal(matrix, 0)
    return matrix


def listed(table, job=None, names=()):
    """Each row of a CSV file of instances, with its matrix: all, or those of a job, or by name."""
    for row in csv.DictReader(table.read_text().splitlines()):
        if row.get("job") == job and (not names or row["instance"] in names):
            yield row, read_matrix(table.with_name(row["instance"]))

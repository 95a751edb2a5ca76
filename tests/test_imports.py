"""Imports run one way."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "puzzlecore"
BASICS = {"_arguments", "_errors", "_public", "_seeds"}
MAY_IMPORT = {
    "__init__": {"_errors"},
    "__main__": {"_cli"},
    "_cli": {
        "queens",
        "alphabet",
        "ranking",
        "plot",
        "runs",
        "_bench",
        "_run",
        "_simd",
        *BASICS,
    },
    "_bench": {"queens", "alphabet", "ranking", "_ordering", "reference", *BASICS},
    "runs": {"queens", "alphabet", "ranking", "_run", *BASICS},
    "plot": {"queens", "alphabet", "ranking", *BASICS},
    "queens": {"_files", "_run", "_simd", *BASICS},
    "_ordering": {"_run", "_simd", *BASICS},
    "alphabet": {"_files", "_ordering", "_run", "_simd", *BASICS},
    "ranking": {"_ordering", "_files", "_run", "_simd", *BASICS},
    "_files": BASICS,
    "_run": {"_simd", *BASICS},
    "_simd": set(),
    "reference": set(),
    "_arguments": set(),
    "_errors": set(),
    "_public": set(),
    "_seeds": {"_arguments"},
}
SOURCES = [
    path for path in PACKAGE.rglob("*.p*") if re.fullmatch(r"\.p(y[ix]?|x[id])", path.suffix)
]


def imported(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix not in (".py", ".pyi"):
        yield from re.findall(r"^\s*(?:from|c?import) ([\w.]+)", text, re.MULTILINE)
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


@pytest.mark.parametrize("part", sorted(set(map(part_of, SOURCES))))
def test_each_part_imports_only_those_below_it(part):
    names = {name for path in SOURCES if part_of(path) == part for name in imported(path)}
    used = {name.split(".")[1] for name in names if name.startswith("puzzlecore.")}
    assert used - {part, "__version__"} <= MAY_IMPORT[part]


def test_importing_the_alphabet_loads_no_reader_and_no_kernel():
    script = "import sys, puzzlecore.alphabet; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not re.findall(r"numpy|\._(?:files|simd|ordering|lists)\b", loaded)


def test_the_reference_loads_no_compiled_code():
    script = (
        "import sys, puzzlecore.reference;"
        "print([m for m in sys.modules if m.startswith(('numpy', 'puzzlecore._simd'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"[]"

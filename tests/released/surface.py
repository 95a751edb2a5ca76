"""Describe the public surface.

`python tests/released/surface.py` prints the part of it that the manual shows, to pin a release.
"""

import argparse
import dataclasses
import importlib
import inspect
import json
import pkgutil
import re
import sys
from pathlib import Path

import puzzlecore
from puzzlecore._cli import build_parser


def parameters(function):
    """Each as "name", with "=" if it is optional, and its position if it can be given by one."""
    found = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        by_position = parameter.kind is not parameter.KEYWORD_ONLY
        optional = parameter.default is not parameter.empty
        found.append(f"{position}:" * by_position + parameter.name + "=" * optional)
    return found


def members(cls):
    names = [name for name in vars(cls) if not name.startswith("_") or is_method(cls, name)]
    if dataclasses.is_dataclass(cls):
        names = [name for name in names if not name.startswith("_")]
        names += [field.name for field in dataclasses.fields(cls)]
    return sorted(set(names))


def is_method(cls, name):
    return name in ("__len__", "__iter__", "__getitem__") and callable(getattr(cls, name))


def python_names():
    found = {}
    for info in [None, *pkgutil.walk_packages(puzzlecore.__path__, "puzzlecore.")]:
        if info and "._" in info.name:
            continue
        module = importlib.import_module(info.name) if info else puzzlecore
        own = [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
        ]
        for name in getattr(module, "__all__", own):
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            found[path] = parameters(value) if inspect.isfunction(value) else []
            if inspect.isclass(value):
                if name in ("Board", "Words"):
                    found[path] = parameters(value)
                for member in members(value):
                    method = getattr(value, member, None)
                    is_code = inspect.isfunction(method) or inspect.ismethod(method)
                    found[f"{path}.{member}"] = parameters(method) if is_code else []
    return found


def commands(parser):
    found = {parser.prog: []}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                found |= commands(command)
        else:
            for flag in action.option_strings:
                found[parser.prog] += [flag, *(f"{flag} {value}" for value in action.choices or ())]
    return found


def surface():
    return python_names() | commands(build_parser())


def shown_by_the_manual(found):
    """The twins change with their kernels, but for those that an example imports."""
    root = Path(puzzlecore.__file__).parents[2]
    pages = {page.name: page.read_text("utf-8") for page in root.glob("docs/*.md")}
    imports = re.findall(r">>> from (puzzlecore.reference\S*) import (.+)", "".join(pages.values()))
    twins = {f"{module}.{name}" for module, names in imports for name in names.split(", ")}
    for page in pages.values():
        for module, name in re.findall(r">>> .*?\b(\w+)\.(\w+)\(", page):
            twins.add(f"puzzlecore.reference.{module}.{name}")

    def is_shown(name):
        if name.startswith("puzzlecore.reference."):
            return name in twins or name.rpartition(".")[0] in twins - {*sys.modules}
        last = name.rpartition(".")[2]
        return "." not in name or "__" in last or re.search(rf"[`.]{last}\b", pages["api.md"])

    return {name: parts for name, parts in found.items() if is_shown(name)}


if __name__ == "__main__":
    shown = shown_by_the_manual(surface())
    lines = [f"  {json.dumps(name)}: {json.dumps(parts)}" for name, parts in shown.items()]
    print("{\n" + ",\n".join(lines) + "\n}")

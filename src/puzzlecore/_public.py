"""How a package shows its public names."""

import importlib
from collections.abc import Mapping
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    """Name a class by its public module, so that its pickles outlive any move of its source."""
    cls.__module__ = cls.__module__.partition("._")[0]
    return cls


def import_on_use(package: dict[str, Any], homes: Mapping[str, str]) -> None:
    """Make a package, given as its globals, import each name from its home on first use."""

    def imported(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        home = importlib.import_module(f"{package['__name__']}.{homes[name]}")
        return package.setdefault(name, getattr(home, name))

    package["__getattr__"] = imported
    package["__dir__"] = lambda: sorted({*package, *homes})

"""Name a class by its public module, so that its pickles outlive any move of its source."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(cls: Class) -> Class:
    cls.__module__ = cls.__module__.partition("._")[0]
    return cls

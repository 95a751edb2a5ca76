"""The private names that the first release's pickles hold."""

import sys


class Collected:
    """Holds the attributes of a pickled list of words."""


class Spelling:
    """Holds the attributes of a pickled spelling."""


for _name in ("_collect", "_spelling"):
    sys.modules[f"puzzlecore.alphabet.{_name}"] = sys.modules[__name__]

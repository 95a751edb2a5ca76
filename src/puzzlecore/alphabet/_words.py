"""A word list, and what an order of its letters keeps and loses."""

import gzip
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from importlib import resources
from itertools import compress
from typing import IO, Any, Self

import numpy as np
from numpy.typing import NDArray

from puzzlecore._arguments import counted, quoted
from puzzlecore._ordering.chains import ExactWeights
from puzzlecore._public import public
from puzzlecore.alphabet import _old_pickles
from puzzlecore.alphabet._lists.collect import (
    Collected,
    EntryBatch,
    WordFilter,
    batches_of,
    collect,
)
from puzzlecore.alphabet._lists.exact import GivenWeights, Weight
from puzzlecore.alphabet._lists.packed import Packed
from puzzlecore.alphabet._lists.scale import Scale
from puzzlecore.alphabet._lists.spelling import Spelling
from puzzlecore.alphabet._lists.word_chains import WordChains, build_chains
from puzzlecore.alphabet._old_checkpoints import FirstSpelling


@public
class Words:
    """A list of distinct words, each of which some order keeps.

    Entries with anything but letters are skipped, and so are those in which a letter returns.
    Iteration gives the words in lower case, as they first came.

    Parameters
    ----------
    words : iterable of str, or mapping from str to int, float, Decimal or Fraction
        The words, or the words with their weights. Without weights, each word counts once.
        Scores are ints if the weights are whole, and floats if not.
    letters : str, optional
        The alphabet, in either case. Words with any other letter are skipped.
    fold_accents : bool
        Strip the accents. Otherwise an accented letter is a letter of its own.
    min_length, max_length : int, optional
        Skip words with fewer letters, or with more.
    strict : bool
        Skip words with a doubled letter.

    Raises
    ------
    puzzlecore.WordFileError
        If no word remains, if the words have more than 120 letters, or if their weights add up
        to 2**53 or more.

    Examples
    --------
    >>> words = Words(["almost", "Anno", "admin", "none", "x-ray"])
    >>> list(words)
    ['almost', 'anno', 'admin']
    >>> words.kept("abcdefghijklmnopqrstuvwxyz")
    ['almost', 'anno']
    """

    _list: Collected

    def __init__(
        self,
        words: Iterable[str] | Mapping[str, Weight],
        *,
        letters: str | None = None,
        fold_accents: bool = False,
        min_length: int | None = None,
        max_length: int | None = None,
        strict: bool = False,
    ) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError(
                f"words must be a list of strings, not {quoted(words)}; Words.read reads a file"
            )
        if not isinstance(words, Iterable):
            raise TypeError(f"words must be a list of strings, not {quoted(words)}")
        if hasattr(words, "columns"):  # Iterating over a DataFrame gives its columns' names.
            raise TypeError(
                "words must be a list of strings, not a table; pass one column, as in "
                'frame["word"], or with weights dict(zip(frame["word"], frame["count"]))'
            )
        if isinstance(words, Words) and words._is_weighted:
            words = words._list.words.weights()
        wanted = WordFilter.of(letters, fold_accents, min_length, max_length, strict)
        self._list = collect(batches_of(words), wanted)

    @classmethod
    def read(
        cls,
        path: str | os.PathLike[str] | IO[bytes] | IO[str],
        *,
        encoding: str | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        sheet: int | str | None = None,
        column: int | str | None = None,
        header: bool | None = None,
        split: bool = False,
        weights: bool = False,
        weight_column: int | str | None = None,
        letters: str | None = None,
        fold_accents: bool = False,
        min_length: int | None = None,
        max_length: int | None = None,
        strict: bool = False,
    ) -> Self:
        """Read a plain list, a table, a spreadsheet, JSON, code or a Hunspell dictionary.

        The file may be compressed. `notes` says how it was read.

        Parameters
        ----------
        path : str, path or open file
        encoding : str, optional
            By default UTF-8, or a UTF-16 or UTF-32 that shows itself.
        separator : str, optional
            What stands between a table's fields: a character, "tab", or "space" for runs of
            white space.
        decimal : {".", ","}, optional
            The decimal mark of the weights.
        sheet : int or str, optional
            A spreadsheet's sheet: its name, or a number from 1. By default the first visible one
            with cells.
        column : int or str, optional
            A table's column of words: its name, or a number from 1. By default the one called
            "word", "lemma" or "term", else the first that is not numbers, ticks or a few labels.
        header : bool, optional
            Whether a table's first row, below any title, names its columns.
        split : bool
            Take every token between spaces and commas for a word.
        weights : bool
            Weigh each word by the number beside it.
        weight_column : int or str, optional
            The column of weights, given like `column`. Implies `weights`.
        letters, fold_accents, min_length, max_length, strict
            As for `Words`.

        Raises
        ------
        puzzlecore.WordFileError
            If the file is not a word list that can be read, or is past a limit.
        OSError
            If the file cannot be opened.
        """
        from puzzlecore._files.source import ReadOptions
        from puzzlecore.alphabet._files import word_file
        from puzzlecore.alphabet._files.word_table import Layout

        options = ReadOptions(encoding, separator, decimal, sheet)
        layout = Layout(column, header, split, weights, weight_column).checked()
        wanted = WordFilter.of(letters, fold_accents, min_length, max_length, strict)
        return cls._of(word_file.read(path, options, layout, wanted))

    @classmethod
    def english(
        cls,
        *,
        letters: str | None = None,
        fold_accents: bool = False,
        min_length: int | None = None,
        max_length: int | None = None,
        strict: bool = False,
    ) -> Self:
        """The English list that comes with the package: a filtered part of SCOWL.

        The arguments are as for `Words`.
        """
        wanted = WordFilter.of(letters, fold_accents, min_length, max_length, strict)
        packed = (resources.files("puzzlecore.alphabet") / "data/english.txt.gz").read_bytes()
        return cls._of(collect([EntryBatch(gzip.decompress(packed).decode())], wanted))

    @classmethod
    def _of(cls, collected: Collected) -> Self:
        words = cls.__new__(cls)
        words._list = collected
        return words

    def __len__(self) -> int:
        return len(self._list.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self._list.words)

    def __repr__(self) -> str:
        return f"<Words: {counted(len(self), 'word')}, {counted(len(self.letters), 'letter')}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Words):
            return NotImplemented
        ours, theirs = self._list.words, other._list.words
        return self.letters == other.letters and ours.weights() == theirs.weights()

    def __hash__(self) -> int:
        return hash((self.letters, len(self)))

    def __getstate__(self) -> dict[str, Any]:
        """No private types, so that a pickle outlives any change to them."""
        words, first = self._list.words, self._list.as_first_spelled
        return {
            "spelling": {**vars(self._spelling), "folds_forms": type(self._spelling) is Spelling},
            "letters": words.letters,
            "text": words.text,
            "points": words.points.tolist(),
            "decimals": words.scale.decimals,
            "given": words.given and tuple(words.given),
            "skipped": self._list.skipped,
            "notes": self._list.notes,
            "as_first_spelled": first and Words._of(first),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = _old_pickles.upgraded(state)
        points, first = np.array(state["points"], np.int64), state["as_first_spelled"]
        given = GivenWeights(*state["given"]) if state.get("given") else None
        words = Packed(state["letters"], state["text"], points, Scale(state["decimals"]), given)
        fields = dict(state["spelling"])
        spelling = (Spelling if fields.pop("folds_forms") else FirstSpelling)(**fields)
        self._list = Collected(
            spelling, words, state["skipped"], state["notes"], first and first._list
        )

    @property
    def letters(self) -> str:
        """The letters that the words have, as capitals, in the code-point order of lower case."""
        return "".join(map(self._spelling.show, self._list.words.letters))

    @property
    def skipped(self) -> dict[str, int]:
        """How many entries were left out, for each cause that occurred.

        The causes are "other_characters", "other_letters", "other_lengths", "doubled_letters",
        "repeats" and "never_kept".
        """
        return dict(self._list.skipped)

    @property
    def notes(self) -> tuple[str, ...]:
        """A line on what was read and left out, then one for each choice that the reader made."""
        return self._list.notes

    def as_order(self, order: str) -> str:
        """An order as results show it: in capitals, and by this list's rules for letters.

        Examples
        --------
        >>> Words(["straße"]).as_order("straße")
        'STRAßE'
        """
        return "".join(map(self._spelling.show, self._letters_of(order)))

    def score(self, order: str) -> float:
        """The number, or the total weight, of the words that an order keeps.

        The order may be in either case, and may have letters that the list lacks. If it lacks
        some of the list's, their words are lost, with a warning.
        """
        kept = self._chains.kept(self._codes_with_warning(order))
        amounts = self._exact.amounts if self._exact else self._chains.weights
        return self._list.words.exact_scale.score(amounts[kept].sum())

    def kept(self, order: str) -> list[str]:
        """The words that an order keeps, as they stand in the list."""
        chains, chain_of_word = self._indexed_chains
        kept = chains.kept(self._codes_with_warning(order))
        return list(compress(self, kept[chain_of_word].tolist()))

    def loss_matrix(self) -> NDArray[Any]:
        """What each pair of letters loses.

        Returns
        -------
        numpy.ndarray
            At ``[a, b]``, the number or weight of the words that are lost when ``letters[a]``
            stands before ``letters[b]``: those with the second anywhere before the first.
            Of int64, or of floats if the weights are fractional.
        """
        codes = self._codes_of(self.letters)
        chains, one = self._chains, self._list.words.exact_scale.one
        losses = (
            chains.exact_pair_losses(self._exact.amounts) if self._exact else chains.pair_losses()
        )
        if one > 1:
            losses = losses.astype(object) / one
        return losses.astype(np.float64 if one > 1 else np.int64)[np.ix_(codes, codes)]

    def loss_profile(self, order: str) -> NDArray[np.float64]:
        """For each position of an order, the share of the list lost to the pairs up to there.

        Words with a letter that the order lacks are lost from the first position.
        """
        codes = self._codes_with_warning(order)
        missing = sorted(set(self._code_of.values()) - set(codes))
        spellable = np.where(self._chains.having(missing), 0, self._chains.weights)
        places = np.argsort(codes + missing).astype(np.uint8)[np.newaxis]
        by_place = replace(self._chains, weights=spellable).place_losses(places)[0]

        in_list = np.array([letter in self._code_of for letter in self._letters_of(order)], bool)
        losses = np.zeros(len(in_list), np.int64)
        losses[in_list] = by_place[: len(codes)]
        return self._share(self._total - int(spellable.sum()) + np.cumsum(losses))

    @property
    def _spelling(self) -> Spelling:
        return self._list.spelling

    @cached_property
    def _indexed_chains(self) -> tuple[WordChains, NDArray[np.int64]]:
        return build_chains(self._list.words, self._spelling.show)

    @property
    def _chains(self) -> WordChains:
        return self._indexed_chains[0]

    @cached_property
    def _exact(self) -> ExactWeights | None:
        """The weight of each chain, unless the points have them exactly."""
        if (exact := self._list.words.exact) is None:
            return None
        amounts = np.zeros(len(self._chains), object)
        np.add.at(amounts, self._indexed_chains[1], exact.amounts)
        return exact._replace(amounts=amounts)

    @cached_property
    def _code_of(self) -> dict[str, int]:
        letters = map(self._spelling.lower, self._chains.letters)
        return {letter: code for code, letter in enumerate(letters)}

    @cached_property
    def _total(self) -> int:
        """The points if every word were kept."""
        return int(self._list.words.points.sum())

    @cached_property
    def _is_weighted(self) -> bool:
        words = self._list.words
        return words.exact_scale.one > 1 or bool(np.any(words.amounts != 1))

    def _share(self, weights: NDArray[np.int64]) -> NDArray[np.float64]:
        return weights / np.float64(self._total or 1)

    def _letters_of(self, order: str) -> list[str]:
        return self._spelling.letters_of(order, self._code_of)

    def _codes_of(self, order: str) -> list[int]:
        """The codes of those letters of the order that the list has."""
        letters = self._letters_of(order)
        return [self._code_of[letter] for letter in letters if letter in self._code_of]

    def _codes_with_warning(self, order: str) -> list[int]:
        codes = self._codes_of(order)
        if len(codes) < len(self._code_of):
            present = self._chains.spell(codes)
            missing = "".join(letter for letter in self.letters if letter not in present)
            problem = f"the order lacks {missing}, so words with any of these letters are lost"
            warnings.warn(problem, stacklevel=3)
        return codes


def as_words(words: Words | Iterable[str]) -> Words:
    return words if isinstance(words, Words) else Words(words)

"""Sort entries into words and the rest, without making a string of any.

Nine words in ten of a large list have a letter that returns. Spelling each through a table, and
remembering only a hash of those, keeps both time and memory near those of the words that remain.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free, PyMem_Realloc
from cpython.unicode cimport (
    Py_UNICODE_ISSPACE, PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
)
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from puzzlecore.alphabet._lists.lexicon cimport Lexicon

from unicodedata import category

cdef enum:
    FIRST_SLOTS = 1024
    QUEUE_SIZE = 256  # Hashes that go in together, so that their cache misses overlap.

cdef enum Trait:
    KNOWN = 1  # The rest of this Character has been filled in.
    NOT_LETTER = 2
    NOT_IN_ALPHABET = 4
    JOINS = 8  # It may merge with its neighbours, so the entry must be spelled as a whole.
    TURKISH = 16
    CAPITAL_I = 32
    RETURNS = 64  # Of an entry only: a letter comes back after another.
    DOUBLES = 128  # Of an entry only: a letter stands twice in a row.

cdef struct Character:
    uint32_t letter
    uint16_t traits
    uint8_t number  # As a letter: its place from 1 in `letters`, or 0.
    uint64_t last_word  # As a letter: the number of the last word that had it.


@cython.final
cdef class HashSet:
    """Nonzero 64-bit hashes, by open addressing. A collision only miscounts a repeat."""

    cdef uint64_t* slots
    cdef size_t capacity, queued
    cdef Py_ssize_t distinct, repeats
    cdef uint64_t queue[QUEUE_SIZE]
    cdef uint64_t fetched  # Only there so that the compiler keeps the fetches.

    def __cinit__(self):
        self.resize(FIRST_SLOTS)

    def __dealloc__(self):
        PyMem_Free(self.slots)

    cdef inline size_t home_of(self, uint64_t value) noexcept:
        return (value >> 1) & (self.capacity - 1)

    cdef inline uint64_t* slot_for(self, uint64_t value) noexcept:
        cdef size_t at = self.home_of(value)
        while self.slots[at] != 0 and self.slots[at] != value:
            at = (at + 1) & (self.capacity - 1)
        return &self.slots[at]

    cdef int resize(self, size_t capacity) except -1:
        cdef uint64_t* old = self.slots
        cdef uint64_t* new = <uint64_t*>PyMem_Calloc(capacity, sizeof(uint64_t))
        cdef size_t at, old_capacity = self.capacity
        if new == NULL:
            raise MemoryError
        self.slots, self.capacity = new, capacity
        for at in range(old_capacity):
            if old[at] != 0:
                self.slot_for(old[at])[0] = old[at]
        PyMem_Free(old)
        return 0

    cdef int add(self, uint64_t value) except -1:
        """The value counts from the next flush."""
        self.queue[self.queued] = value
        self.queued += 1
        return self.flush() if self.queued == QUEUE_SIZE else 0

    cdef int flush(self) except -1:
        cdef uint64_t homes = 0
        cdef uint64_t* slot
        cdef size_t at
        if 3 * (<size_t>self.distinct + self.queued) > 2 * self.capacity:
            self.resize(2 * self.capacity)
        # A pass with no branch fetches all the slots at once.
        for at in range(self.queued):
            homes |= self.slots[self.home_of(self.queue[at])]
        self.fetched = homes
        for at in range(self.queued):
            slot = self.slot_for(self.queue[at])
            self.distinct += slot[0] == 0
            self.repeats += slot[0] != 0
            slot[0] = self.queue[at]
        self.queued = 0
        return 0


@cython.final
cdef class Sieve:
    """Collects the words among entries, and counts the others by cause."""

    cdef object spelling
    cdef Character* characters  # By code point, up to the highest that has been met.
    cdef size_t character_count
    cdef uint32_t* word
    cdef Py_ssize_t length, room
    cdef Py_ssize_t shortest, longest
    cdef bint strict
    cdef uint64_t word_number
    cdef uint32_t traits_met
    cdef HashSet never_kept_hashes
    cdef readonly Lexicon words
    cdef readonly dict examples
    cdef readonly list letters  # As they came. Past 255 of them, `words` is of no use.
    cdef readonly Py_ssize_t other_characters, other_letters, other_lengths, doubled_letters
    cdef Py_ssize_t repeated_words

    def __cinit__(self, spelling, Py_ssize_t shortest, Py_ssize_t longest, bint strict):
        self.spelling, self.shortest, self.longest = spelling, shortest, longest
        self.strict = strict
        self.words, self.examples, self.letters = Lexicon(), {}, []
        self.never_kept_hashes = HashSet()

    def __dealloc__(self):
        PyMem_Free(self.characters)
        PyMem_Free(self.word)

    @property
    def repeats(self):
        return self.repeated_words + self.never_kept_hashes.repeats

    @property
    def never_kept(self):
        return self.never_kept_hashes.distinct

    @property
    def mixes_dotted_and_dotless(self):
        return self.traits_met & TURKISH != 0 and self.traits_met & CAPITAL_I != 0

    def add(self, list entries not None, list weights):
        """Sift entries, each with its weight. Without weights, a word weighs 1 however often."""
        cdef Py_ssize_t index
        cdef str entry
        if weights is not None and len(weights) != len(entries):
            raise ValueError("each entry needs one weight")
        for index in range(len(entries)):
            entry = entries[index]
            self.sift(entry, 0, len(entry), None if weights is None else weights[index])
        self.never_kept_hashes.flush()

    def add_lines(self, str text not None):
        """Sift an entry on each line, with no weight."""
        cdef Py_ssize_t start = 0, end
        while start < len(text):
            end = text.find("\n", start)
            if end < 0:
                end = len(text)
            self.sift(text, start, end, None)
            start = end + 1
        self.never_kept_hashes.flush()

    cdef int sift(self, str text, Py_ssize_t start, Py_ssize_t end, weight) except -1:
        """Sift the entry that is text[start:end], less its padding."""
        cdef uint32_t traits
        while start < end and Py_UNICODE_ISSPACE(text[start]):
            start += 1
        while start < end and Py_UNICODE_ISSPACE(text[end - 1]):
            end -= 1
        if start == end:
            return 0
        traits = self.spell(text, start, end)
        self.traits_met |= traits
        if traits & JOINS:
            word = self.spelling.spell(text[start:end])
            traits = self.spell(word, 0, len(word))
        if traits & NOT_LETTER or self.length == 0:
            self.other_characters += 1
            if self.other_characters == 1:
                self.examples["other_characters"] = text[start:end]
        elif traits & NOT_IN_ALPHABET:
            self.other_letters += 1
            if self.other_letters == 1:
                self.examples["other_letters"] = text[start:end]
        elif not self.shortest <= self.length <= self.longest:
            self.other_lengths += 1
        elif traits & RETURNS:
            self.never_kept_hashes.add(self.hash())
        elif self.strict and traits & DOUBLES:
            self.doubled_letters += 1
        else:
            self.keep(weight)
        return 0

    cdef int keep(self, weight) except -1:
        """Overwrites `word` with the numbers of its letters."""
        cdef uint64_t hash = self.hash()
        cdef uint8_t* numbers = <uint8_t*>self.word
        cdef Character* letter
        cdef Py_ssize_t at
        for at in range(self.length):
            letter = &self.characters[self.word[at]]
            if letter.number == 0:
                self.letters.append(chr(self.word[at]))
                letter.number = <uint8_t>min(len(self.letters), 255)
            numbers[at] = letter.number
        numbers[self.length] = 0
        self.repeated_words += not self.words.add(numbers, self.length + 1, hash, weight)
        return 0

    cdef uint32_t spell(self, str text, Py_ssize_t start, Py_ssize_t end) except? 0:
        """Write the entry's letters to `word`, and return the traits of all its characters."""
        cdef void* data = PyUnicode_DATA(text)
        cdef int kind = PyUnicode_KIND(text)
        cdef Py_UCS4 point
        cdef Character* character
        cdef Character* letter
        cdef uint32_t previous = 0, traits = KNOWN
        cdef int returns = False, doubles = False
        cdef Py_ssize_t at, length = 0
        self.make_room(end - start)
        self.word_number += 1
        for at in range(start, end):
            point = PyUnicode_READ(kind, data, at)
            if <size_t>point >= self.character_count or not self.characters[<size_t>point].traits:
                self.learn(point)
            character = &self.characters[<size_t>point]
            traits |= character.traits
            self.word[length] = character.letter
            length += 1
            letter = &self.characters[character.letter]
            returns |= (character.letter != previous) & (letter.last_word == self.word_number)
            doubles |= character.letter == previous
            letter.last_word = self.word_number
            previous = character.letter
        self.length = length
        return traits | (RETURNS if returns else 0) | (DOUBLES if doubles else 0)

    cdef int make_room(self, Py_ssize_t length) except -1:
        cdef uint32_t* word
        if length > self.room:
            word = <uint32_t*>PyMem_Realloc(self.word, length * sizeof(uint32_t))
            if word == NULL:
                raise MemoryError
            self.word, self.room = word, length
        return 0

    cdef int cover(self, size_t point) except -1:
        """Grow the table of characters. For all of Unicode, it would slow down small lists."""
        cdef size_t old_count = self.character_count, count = 2 * point + 1
        cdef Character* characters
        if point >= old_count:
            characters = <Character*>PyMem_Realloc(self.characters, count * sizeof(Character))
            if characters == NULL:
                raise MemoryError
            memset(characters + old_count, 0, (count - old_count) * sizeof(Character))
            self.characters, self.character_count = characters, count
        return 0

    cdef int learn(self, Py_UCS4 point) except -1:
        cdef str written = chr(point)
        cdef str letter = self.spelling.spell(written)
        cdef uint32_t traits = KNOWN
        # Korean letters join into syllables, though they are not marks.
        if len(letter) != 1 or category(written)[0] == "M" or "\u1100" <= written <= "\u11ff":
            traits |= JOINS
        if len(letter) != 1:
            letter = written
        if category(letter)[0] not in "LM":
            traits |= NOT_LETTER
        if self.spelling.alphabet is not None and letter not in self.spelling.alphabet:
            traits |= NOT_IN_ALPHABET
        if written in "ıİ":
            traits |= TURKISH
        if written == "I":
            traits |= CAPITAL_I
        self.cover(<size_t>point)
        self.cover(ord(letter))
        self.characters[<size_t>point].letter = ord(letter)
        self.characters[<size_t>point].traits = <uint16_t>traits
        return 0

    cdef uint64_t hash(self) noexcept:
        cdef uint64_t value = 0
        cdef Py_ssize_t at
        for at in range(self.length):
            value = (value ^ self.word[at]) * 0x9E3779B97F4A7C15ULL
            value ^= value >> 32
        return value | 1

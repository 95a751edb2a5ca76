"""SplitMix64, the kernels' source of random numbers."""

_WORD = 1 << 64


class SplitMix:
    def __init__(self, seed: int) -> None:
        self._state = seed

    def bits(self) -> int:
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) % _WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % _WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % _WORD
        return mixed ^ mixed >> 31

    def below(self, limit: int) -> int:
        return (self.bits() >> 32) * limit >> 32

    def uniform(self) -> float:
        return (self.bits() >> 11) / 2**53

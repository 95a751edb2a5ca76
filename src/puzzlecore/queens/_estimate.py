"""What an estimate found."""

from dataclasses import dataclass

from puzzlecore._public import public


@public
@dataclass(frozen=True)
class Estimate:
    """What `estimate` found. With too little to go on, its four figures are None.

    Attributes
    ----------
    count : int or None
    count_error : float or None
        The standard error of `count`, widened so that the true count lies within three of them in
        over 99% of runs. It is 0 only if every piece was counted.
    cpu_seconds : float or None
        What the whole count would take, summed over all workers, on CPUs like this one.
    units : int
        How many pieces the sample has.
    cpu_seconds_error : float or None
        Likewise for `cpu_seconds`, from the sampling alone.
    """

    count: int | None
    count_error: float | None
    cpu_seconds: float | None
    units: int
    cpu_seconds_error: float | None = None

    def __repr__(self) -> str:
        if self.count is None:
            return f"<Estimate: too little to go on in a sample of {self.units}; raise time_limit>"
        return (
            f"Estimate(count={self.count}, count_error={self.count_error:.2g}, "
            f"cpu_seconds={self.cpu_seconds:.3g})"
        )

"""R's random numbers, so that a seed gives the same splits in both languages."""

import random

import numpy as np

from helpers._internal.checks import Positions, check_choice, check_count

# Past this, R's sample() may switch to another algorithm.
LARGEST_N = 10_000_000


class RRandom:
    """The draws that R makes after ``set.seed(seed)``. Pass it wherever ``rng`` is taken.

    Parameters
    ----------
    seed
        The number given to ``set.seed``.
    sample_kind
        ``"rejection"`` for R 3.6 and later, or ``"rounding"`` for older R.

    Examples
    --------
    >>> RRandom(342).sample(10, 3)  # R prints 10 5 2, because it counts from 1
    array([9, 4, 1])
    """

    def __init__(self, seed: int, sample_kind: str = "rejection") -> None:
        check_count("seed", seed, -(2**31) + 1, 2**31 - 1)
        check_choice("sample_kind", sample_kind, ["rejection", "rounding"])
        self.sample_kind = sample_kind
        # R stirs the seed 50 times and skips one value. The next 624 fill the generator.
        stirred = [int(seed)]
        for _ in range(50 + 1 + 624):
            stirred.append((69069 * stirred[-1] + 1) % 2**32)
        self._twister = random.Random()  # Python's Mersenne Twister is the same as R's
        self._twister.setstate((3, (*stirred[-624:], 624), None))

    def sample(self, n: int, size: int | None = None, replace: bool = False) -> Positions:
        """Return R's ``sample(n, size, replace)``, as positions that count from 0."""
        check_count("n", n, 1, LARGEST_N)
        n, size = int(n), n if size is None else size
        check_count("size", size, 0, np.inf if replace else n)
        if replace:
            return self.integers(n, size=size)
        left, drawn = list(range(n)), []
        for _ in range(size):
            chosen = self._position(len(left))
            drawn.append(left[chosen])
            left[chosen] = left[-1]
            left.pop()
        return np.array(drawn, dtype=np.intp)

    def permutation(self, n: int) -> Positions:
        """Return R's ``sample(n)``, under the name that NumPy's generators use."""
        return self.sample(n)

    def integers(self, n: int | Positions, *, size: int | tuple[int, ...]) -> Positions:
        """Fill an array with positions below n, drawn with replacement as R draws them."""
        limits = np.broadcast_to(n, size)
        check_count("n", limits.max(initial=1), 1, LARGEST_N)
        drawn = [self._position(limit) for limit in limits.ravel().tolist()]
        return np.array(drawn, dtype=np.intp).reshape(size)

    def _position(self, n: int) -> int:
        word, bits = self._twister.getrandbits, (n - 1).bit_length()
        if self.sample_kind == "rounding":
            return int(n * (word(32) / 2**32))
        while True:  # R takes the top 16 bits of each number, as getrandbits(16) does
            candidate = word(16) << 16 | word(16) if bits >= 16 else word(16)
            candidate %= 1 << bits
            if candidate < n:
                return candidate

"""Long work: cut into batches, shared among processes, put off, or shown on a bar."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

Item = TypeVar("Item")
# So many numbers stay in the processor's cache, along with a few temporary copies.
BATCH_NUMBERS = 200_000


def batches(count: int, width: int) -> list[slice]:
    """Cut ``count`` items of ``width`` numbers each into batches of bounded size."""
    step = max(1, BATCH_NUMBERS // max(width, 1))
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]


def share(loop: Callable[..., Iterator[Any]], n_jobs: int, *inputs: Any) -> Any:
    """Run a loop that yields once a turn, dealing its turns out to ``n_jobs`` processes."""
    if n_jobs == 1:
        return loop(*inputs)
    turn = delayed(lambda items: next(loop(*(iter([item]) for item in items))))
    return iter(Parallel(n_jobs, return_as="generator")(map(turn, zip(*inputs))))


class Later:
    """A value computed when it is first needed or pickled, or why there is none."""

    def __init__(self, compute: Callable[[], Any] | str) -> None:
        self._compute = compute

    @cached_property
    def value(self) -> Any:
        if isinstance(self._compute, str):
            raise ValueError(self._compute)
        return self._compute()

    def __getstate__(self) -> dict[str, Any]:
        try:
            return {"value": self.value}
        except ValueError as error:
            return {"_compute": str(error)}


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, with a bar once three seconds have passed and someone is there."""
    watched = sys.stderr is not None and sys.stderr.isatty()
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and hasattr(shell, "kernel"):
        # Tools that run a notebook to store its outputs allow the kernel no input.
        watched = shell.get_parent().get("content", {}).get("allow_stdin")
    return iter(tqdm(items, label, total, leave=False, delay=3) if watched else items)

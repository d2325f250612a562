"""Pins the random module. Python imports a file of this name as it starts.

The module starts as if seeded with EXERCISER_SEED, and every generator with no seed of its own
draws from that one sequence. A seed that the program gives is honoured, unless it is the time.
"""

import os
import random
import re
import sys
import time
from typing import Any

_shared = random.Random()
_Generator = random.Random


def start_from_seed() -> None:
    """A Python that stays started calls this again for each case."""
    _shared.seed(int(os.environ.get("EXERCISER_SEED", "1")))


def _is_the_time(seed: object) -> bool:
    if not isinstance(seed, (int, float)):
        return False
    now = time.time()
    return any((now - 60) * unit < seed < (now + 60) * unit for unit in (1, 1e3, 1e6, 1e9))


def _is_made_from_the_time() -> bool:
    """Whether the program's line is such as `random.seed(datetime.now().microsecond)`."""
    import linecache

    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename in (__file__, random.__file__):
        frame = frame.f_back
    code = linecache.getline(frame.f_code.co_filename, frame.f_lineno).split("#")[0]
    return bool(re.search(r"\b(now|today|time|time_ns|perf_counter|getpid|urandom)\(", code))


class _Pinned(_Generator):
    _is_seeded = False

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._is_seeded = a is not None and not _is_the_time(a) and not _is_made_from_the_time()
        if self._is_seeded:
            super().seed(a, version)

    def random(self) -> float:
        return super().random() if self._is_seeded else _shared.random()

    def getrandbits(self, k: int) -> int:
        return super().getrandbits(k) if self._is_seeded else _shared.getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        return super().getstate() if self._is_seeded else _shared.getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._is_seeded = True
        super().setstate(state)


def _install() -> None:
    # The module's functions are the methods of one hidden generator.
    generator = _Pinned()
    for name in random.__all__:
        if name.islower() and hasattr(generator, name):
            setattr(random, name, getattr(generator, name))
    vars(random)["Random"] = _Pinned


start_from_seed()
_install()

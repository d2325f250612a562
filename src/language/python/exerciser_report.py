"""What a test came to, and telling the harness."""

import os
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

from exerciser_timeouts import Children
from gradescope_stand_in import Notes

ORDER = ".exerciser/order"
REPORT = ".exerciser/report"
OUTPUT_MARK = b"\x1e\x1fexerciser\x1f\x1e"
LONGEST_FIELD = 20_000


class Case:
    """One test. If it has several parts or sets of parameters, it passes only if none of them fails."""

    def __init__(self, key: "tuple[str, str]", absent: bool = False) -> None:
        self.key = key
        self.run: Callable[[], object] = lambda: None
        self.description = ""
        self.weight: float | None = None
        self.visibility = ""
        self.message_in_place: str | None = None
        self.passes = 0
        self.skips: list[str] = []
        self.failure = ("absent", "", "") if absent else None

    def describe(self, function: object, owner: object = None) -> None:
        """Reads what its docstring and gradescope-utils' decorators say of it."""
        self.description = (function.__doc__ or "").strip().partition("\n")[0] if function else ""
        self.weight = getattr(function, "__weight__", None)
        self.visibility = getattr(function, "__visibility__", None) or getattr(owner, "__visibility__", "")
        self.message_in_place = getattr(function, "__hide_errors__", None)
        if hasattr(function, "__leaderboard_column__"):
            self.skips.append("it is for the leaderboard")

    def fail(self, error: BaseException, part: str = "") -> None:
        while isinstance(error.__cause__, BaseException) and type(error).__module__.startswith("_pytest"):
            error = error.__cause__
        trace = "".join(traceback.format_exception(type(error), error, error.__traceback__, chain=False))
        name = type(error).__name__
        if name in ("SkipTest", "Skipped", "XFailed"):
            self.skips.append(str(error))
        elif self.failure:
            return
        elif self.message_in_place:
            self.failure = ("failed", self.message_in_place, "")
        elif isinstance(error, AssertionError) or name == "Failed":
            self.failure = ("failed", f"{part} {error}".strip(), trace)
        else:
            self.failure = ("raised", part, trace[-LONGEST_FIELD:])

    def fields(self) -> "list[str]":
        why_skipped = self.skips[0] if self.skips else ""
        is_skipped = self.skips and not self.passes
        result, message, trace = self.failure or ("skipped" if is_skipped else "passed", why_skipped, "")
        if Children.were_starved and (self.failure or Notes.score is not None and Notes.score < (self.weight or 0)):
            result = "starved"
        weight = None if self.weight is None else float(self.weight)
        numbers = ["" if number is None else str(number) for number in (len(self.skips), Notes.score, weight)]
        return [*self.key, result, *numbers, self.visibility, self.description, message, trace]


class Report:
    """It takes the order before any of the student's code has run."""

    def __init__(self) -> None:
        with open(ORDER, encoding="utf-8") as order:
            self.key, *names = order.read().split("\0")
        os.remove(ORDER)
        self.wanted = list(zip(names[::2], names[1::2]))
        # These are taken now, since a test may leave any of them patched.
        self.file = os.open(REPORT, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
        self.streams = [sys.stdout, sys.stderr]
        self.write = os.write
        self.exit = os._exit

    def send(self, case: Case) -> None:
        fields = [field.replace("\0", "\\0")[:LONGEST_FIELD] + "\0" for field in [self.key, *case.fields()]]
        self.write(self.file, "".join(fields).encode(errors="backslashreplace"))

    def mark_output(self) -> None:
        self.flush()
        self.write(1, OUTPUT_MARK)
        self.write(2, OUTPUT_MARK)

    def flush(self) -> None:
        for stream in [*self.streams, sys.stdout]:
            try:
                stream.flush()
            except (AttributeError, OSError, ValueError):
                continue

    def end(self) -> NoReturn:
        """A thread that the student's code has left running must not hold up the verdict."""
        self.flush()
        self.exit(0)

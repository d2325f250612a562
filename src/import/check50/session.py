"""What one try of a check has done so far, and the watch on what it does behind check50's back."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

MOST_CALLS = 2000
STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.fork", "os.forkpty")


class Unconvertible(BaseException):
    """It is no Exception, so that a check's own handlers let it through."""


@dataclass
class Run:
    command: str
    # Each file's digest, by its path.
    included: dict[str, str]
    calls: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Session:
    folder: Path = Path()
    runs: list[Run] = field(default_factory=list)
    hidden_rationale: str | None = None
    objection: str | None = None
    # Whether the check has been handed an output or a status.
    has_unknown: bool = False
    # How many calls so far could have failed. The one with the number `failing` raises `failure`.
    fallible: int = 0
    failing: int | None = None
    failure: Exception | None = None
    is_watched: bool = False


current = Session()
# The included files by their digests, with a character for each byte.
contents: dict[str, str] = {}


def begin(folder: Path) -> Session:
    global current
    current = Session(folder)
    return current


def refuse(why: str) -> NoReturn:
    current.objection = current.objection or why
    raise Unconvertible


def may_fail() -> None:
    current.fallible += 1
    if current.fallible > MOST_CALLS:
        refuse(f"it makes over {MOST_CALLS} calls")
    if current.failure and current.fallible == current.failing:
        raise current.failure


def start_run(command: str) -> Run:
    with watching(False):
        files = [] if current.failure else sorted(current.folder.rglob("*"))
        included = {str(file.relative_to(current.folder)): keep(file) for file in files if file.is_file()}
    current.runs.append(Run(command, included))
    return current.runs[-1]


def keep(file: Path) -> str:
    content = file.read_bytes()
    digest = hashlib.sha256(content).hexdigest()
    contents[digest] = content.decode("latin-1")
    return digest


@contextmanager
def watching(is_on: bool) -> Iterator[None]:
    was_on = current.is_watched
    current.is_watched = is_on
    try:
        yield
    finally:
        current.is_watched = was_on


def watch() -> None:
    """No student's file is here, so a check that looks for one would be recorded wrongly."""
    real_stat = os.stat

    def stat(path: Any, **options: Any) -> os.stat_result:
        check_is_included(path)
        return real_stat(path, **options)

    os.stat = stat
    sys.addaudithook(audit)


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not current.is_watched:
        return
    if event in STARTS_A_PROGRAM:
        refuse("it starts a program without check50.run")
    if event == "os.chdir":
        refuse("it changes its folder")
    if event in ("os.listdir", "os.scandir") and is_in_folder(arguments[0] or "."):
        refuse("it lists the student's files in Python")
    if event in ("os.rename", "os.remove") or event == "open" and not arguments[2] & os.O_TRUNC:
        check_is_included(arguments[0])


def is_in_folder(path: Any) -> bool:
    if not isinstance(path, (str, bytes, os.PathLike)):
        return False
    whole = Path(os.path.abspath(os.fsdecode(path)))
    return current.folder in (whole, *whole.parents)


def check_is_included(path: Any) -> None:
    if current.is_watched and is_in_folder(path) and not os.access(path, os.F_OK):
        refuse(f"it uses the student's file {os.path.basename(os.fsdecode(path))} in Python")


class Unknown:
    """A program's output or status, of which nothing is known until a student's program runs."""

    def __init__(self) -> None:
        current.has_unknown = True

    def inspect(self, *_: object) -> NoReturn:
        refuse(INSPECTS)

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __bool__ = inspect
    __str__ = __repr__ = __format__ = __int__ = __float__ = __index__ = inspect
    __len__ = __iter__ = __contains__ = __getitem__ = __getattr__ = __add__ = __radd__ = inspect


INSPECTS = "it inspects the program's output or status in Python"

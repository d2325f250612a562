"""Runs each check of a check50 module against the stand-in, and writes what they did to recorded.json.

Its arguments are the module's path, and the C compiler's name.
"""

from __future__ import annotations

import builtins
import inspect
import json
import os
import random
import shutil
import signal
import sys
import time
from dataclasses import asdict
from pathlib import Path
from types import ModuleType
from typing import Any

import session
import stand_in
from stand_in import Check

HOME = Path.cwd()
WORK = HOME / "work"
SECONDS_FOR_A_TRY = 3


def checks_in(module: ModuleType) -> list[Check]:
    """Those that it has a name for, in the order in which they were declared."""
    members = [id(member) for member in vars(module).values()]
    by_name = {check.__name__: check for check in stand_in.declared if id(check) in members}
    return list(by_name.values())


def dependency_of(check: Check) -> Check | None:
    dependency: Check | None = check.__dict__["_check_dependency"]
    return dependency


def call(check: Check, state: object) -> object:
    """It gets what its dependency returned, if it has a parameter for that."""
    with session.watching(True):
        return check(state) if inspect.getfullargspec(check).args else check()


def state_before(check: Check) -> object:
    """Runs the checks that it depends on."""
    dependency = dependency_of(check)
    return call(dependency, state_before(dependency)) if dependency else None


class Try:
    """One run of a check, in a fresh folder. Its call with the number `failing` raises `failure`."""

    def __init__(self, check: Check, failing: int = 0, failure: Exception | None = None) -> None:
        os.chdir(HOME)
        shutil.rmtree(WORK, ignore_errors=True)
        WORK.mkdir()
        os.chdir(WORK)
        random.seed(0)
        self.session = session.begin(WORK)
        self.inherited = 0
        self.raised: BaseException | None = None
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_FOR_A_TRY)
        try:
            state = state_before(check)
            self.inherited = len(self.session.runs)
            self.session.hidden_rationale = None
            self.session.fallible = 0
            self.session.failing = failing
            self.session.failure = failure
            call(check, state)
        except BaseException as error:  # noqa: BLE001 - a suite may raise anything
            self.raised = error
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def has_failed(self) -> bool:
        return isinstance(self.raised, stand_in.Failure) and not self.session.objection

    def objection(self) -> str | None:
        if self.session.objection or self.raised is None:
            return self.session.objection
        if self.session.has_unknown and isinstance(self.raised, TypeError):
            return session.INSPECTS
        if self.has_failed():
            return "it fails even where each of its calls succeeds"
        return f"it stops with {describe(self.raised)}"


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:200]


def goes_on_after_a_failure(check: Check, calls: int) -> bool:
    """A check that tries one thing and then another accepts more than its recording would."""
    failures = (stand_in.Failure, stand_in.Mismatch, stand_in.Missing)
    return not all(Try(check, number + 1, failure()).has_failed() for number in range(calls) for failure in failures)


def record(check: Check) -> dict[str, Any]:
    first = Try(check)
    objection = first.objection()
    if not objection and goes_on_after_a_failure(check, first.session.fallible):
        objection = "it catches a failure in Python, and may pass all the same"
    dependency = dependency_of(check)
    runs = [] if objection else [asdict(run) for run in first.session.runs]
    return {
        "name": check.__name__,
        "title": " ".join((check.__doc__ or check.__name__.replace("_", " ")).split()),
        "dependency": dependency and dependency.__name__,
        "hidden_rationale": first.session.hidden_rationale,
        "objection": objection,
        "inherited": runs[: first.inherited],
        "runs": runs[first.inherited :],
    }


def main() -> None:
    file = Path(sys.argv[1])
    stand_in.install(file.parent, compiler=sys.argv[2])
    # check50 gives its modules gettext's `_`.
    vars(builtins)["_"] = str
    vars(time)["sleep"] = stand_in.log
    signal.signal(signal.SIGVTALRM, lambda *_: session.refuse("it does not end"))
    session.watch()
    checks: list[Check] = []
    failure = None
    try:
        checks = checks_in(stand_in.load("checks", file))
    except BaseException as error:  # noqa: BLE001 - a suite may raise anything
        failure = session.current.objection or f"Python cannot load it: {describe(error)}"
    recorded = {"checks": [record(check) for check in checks], "contents": session.contents, "failure": failure}
    (HOME / "recorded.json").write_text(json.dumps(recorded))


main()

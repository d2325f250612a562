"""Has unittest find a suite's tests, and run one."""

import functools
import importlib.util
import os
import sys
import unittest
from collections.abc import Callable, Iterator
from typing import Any

from exerciser_report import Case


class Result(unittest.TestResult):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self.case = case

    def addSuccess(self, test: Any) -> None:
        self.case.passes += 1

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.case.skips.append("it is expected to fail")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.case.skips.append("it is expected to fail")

    def addFailure(self, test: Any, err: Any) -> None:
        self.case.fail(err[1])

    def addError(self, test: Any, err: Any) -> None:
        self.case.fail(err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        self.case.skips.append(reason)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.case.fail(err[1], subtest.id().removeprefix(test.id()))
        else:
            self.case.passes += 1


def tests_in(suite: Any) -> Iterator[Any]:
    for member in suite:
        yield from tests_in(member) if isinstance(member, unittest.TestSuite) else [member]


def case_of(key: tuple[str, str], tests: list[Any]) -> Case:
    case = Case(key)
    method = getattr(tests[0], tests[0]._testMethodName)
    case.describe(method, type(tests[0]))
    case.description = tests[0].shortDescription() or ""
    if case.weight:
        case.weight *= len(tests)
    if any(getattr(holder, "__unittest_skip__", False) for holder in (method, tests[0])):
        case.skips.append("it is marked to be skipped")
    else:
        case.run = functools.partial(unittest.TestSuite(tests).run, Result(case))
    return case


def load(path: str, open_folder: Callable[[], None], use: Callable[[dict[tuple[str, str], Case]], None]) -> None:
    open_folder()
    spec = importlib.util.spec_from_file_location(path.removesuffix(".py").replace("/", "."), os.path.abspath(path))
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    found: dict[tuple[str, str], list[Any]] = {}
    for test in tests_in(unittest.TestLoader().loadTestsFromModule(module)):
        # This stands for a load_tests that has raised.
        if type(test).__name__ == "_FailedTest":
            raise test._exception
        owner, _, name = test.id().removeprefix(type(test).__module__ + ".").rpartition(".")
        found.setdefault((owner, name), []).append(test)
    use({key: case_of(key, tests) for key, tests in found.items()})

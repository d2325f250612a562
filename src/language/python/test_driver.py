"""Runs one test of a course's suite, and reports its own result.

The arguments are the framework, the suite's path, the test's id, and `public` or `hidden`.
src/run/test_report.rs gives the form of the report. The framework is imported before the student's
folder is on the path, so that no file of theirs can take its name.
"""

import importlib.util
import os
import sys
import traceback
import unittest
from typing import Any

import gradescope_stand_in

OWN_FOLDER = os.path.abspath(".exerciser")


class Report:
    """A test with several parts or sets of parameters passes only if they all do."""

    def __init__(self) -> None:
        self.passes = 0
        self.failures: list[tuple[str, str, str]] = []

    def fail(self, error: BaseException, part: str = "") -> None:
        while isinstance(error.__cause__, BaseException) and type(error).__module__.startswith("_pytest"):
            error = error.__cause__
        trace = "".join(traceback.format_exception(type(error), error, error.__traceback__, chain=False))
        name = type(error).__name__
        if isinstance(error, unittest.SkipTest) or name in ("Skipped", "XFailed"):
            self.failures.append(("skipped", str(error), ""))
        elif isinstance(error, AssertionError) or name == "Failed":
            self.failures.append(("failed", f"{part} {error}".strip(), trace))
        else:
            self.failures.append(("raised", part, trace))

    def fields(self) -> list[str]:
        nothing_ran = ("passed", "", "") if self.passes else ("skipped", "the framework did not run it", "")
        outcome, message, trace = self.failures[0] if self.failures else nothing_ran
        notes = gradescope_stand_in.Notes
        if self.failures and notes.message_in_place is not None:
            outcome, message, trace = "failed", notes.message_in_place, ""
        return [outcome, "" if notes.share is None else str(float(notes.share)), message, trace]


class UnittestResult(unittest.TestResult):
    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report

    def addSuccess(self, test: Any) -> None:
        self.report.passes += 1

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.report.passes += 1

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.report.fail(AssertionError("it was expected to fail, and passed"))

    def addFailure(self, test: Any, err: Any) -> None:
        self.report.fail(err[1])

    def addError(self, test: Any, err: Any) -> None:
        self.report.fail(err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        self.report.fail(unittest.SkipTest(reason))

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.report.fail(err[1], subtest.id().removeprefix(test.id()))


def run_unittest(path: str, test: str, report: Report) -> None:
    open_students_folder(path)
    spec = importlib.util.spec_from_file_location(path.removesuffix(".py").replace("/", "."), os.path.abspath(path))
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    unittest.TestLoader().loadTestsFromName(test, module).run(UnittestResult(report))


class PytestPlugin:
    def __init__(self, path: str, report: Report) -> None:
        self.path = path
        self.report = report

    def pytest_load_initial_conftests(self) -> None:
        open_students_folder(self.path)

    def pytest_exception_interact(self, call: Any) -> None:
        if call.when == "collect":
            self.report.fail(call.excinfo.value)

    def pytest_internalerror(self, excinfo: Any) -> bool:
        """This is how pytest takes an exit() in a module that is being imported."""
        self.report.fail(excinfo.value)
        return True

    def pytest_runtest_makereport(self, item: Any, call: Any) -> None:
        if call.excinfo and not item.get_closest_marker("xfail"):
            self.report.fail(call.excinfo.value, item.name.removeprefix(getattr(item, "originalname", item.name)))

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and not self.report.failures:
            crash = getattr(report.longrepr, "reprcrash", None)
            self.report.fail(AssertionError(crash.message if crash else str(report.longrepr)))
        elif report.when == "call" and (report.passed or hasattr(report, "wasxfail")):
            self.report.passes += 1


def run_pytest(path: str, test: str, report: Report) -> None:
    import pytest

    # With settings of its own, it looks for none in the folders above, which are shut.
    settings = os.path.join(OWN_FOLDER, "pytest.ini")
    open(settings, "w").close()
    options = ["-c", settings, "--rootdir", ".", "--confcutdir", ".", "--capture=no"]
    options += ["-p", "no:terminal", "-p", "no:cacheprovider"]
    chosen = f"{path}::{test.replace('.', '::')}"
    pytest.main([*options, chosen], plugins=[PytestPlugin(path, report)])


def open_students_folder(path: str) -> None:
    sys.path[0:1] = [os.getcwd(), os.path.abspath(os.path.dirname(path))]


def main() -> None:
    framework, path, test, audience = sys.argv[1:]
    del sys.argv[1:]
    with open(os.path.join(OWN_FOLDER, "key")) as file:
        key = file.read()
    os.remove(os.path.join(OWN_FOLDER, "key"))
    whole_suite = os.path.join(OWN_FOLDER, "whole-suite")
    if audience == "hidden":
        os.replace(whole_suite, path)
    else:
        os.remove(whole_suite)
    gradescope_stand_in.install()
    report = Report()
    # It is opened now, since a test may leave `open` patched.
    with open(os.path.join(OWN_FOLDER, "report"), "w", encoding="utf-8", errors="backslashreplace") as out:
        try:
            (run_pytest if framework == "pytest" else run_unittest)(path, test, report)
        except BaseException as error:  # noqa: BLE001
            report.fail(error)
        out.write("\0".join(field.replace("\0", "\\0") for field in [key, *report.fields()]))
    sys.stdout.flush()
    # A thread that the student's code has left running must not hold up the verdict.
    os._exit(0)


main()

"""Names the tests of a course's suite, or runs some of them and reports each one's own result.

The arguments are the framework, the suite's path, and the modules that students hand in.
src/run/tests/driven.rs gives the forms of the order and the report. The framework is imported before the
student's folder is on the path, so that no file of theirs can take its name.

The suite is loaded once. Each test but the last then runs in a copy of this process.
"""

import gc
import importlib
import os
import sys
from importlib.machinery import PathFinder

import exerciser_isolation
import exerciser_timeouts
import gradescope_stand_in
from exerciser_report import Case, Report


def open_students_folder(suite: str, modules: "list[str]") -> None:
    """A module that students write is theirs, though the standard library has one of its name."""
    folders = [os.getcwd(), os.path.abspath(os.path.dirname(suite))]
    sys.path[0:1] = folders + [os.path.abspath("src")] * os.path.isdir("src")
    for name in list(sys.modules):
        if name.partition(".")[0] in modules:
            del sys.modules[name]

    class OwnFirst:
        @staticmethod
        def find_spec(name: str, *_others: object) -> object:
            return PathFinder.find_spec(name, folders) if name in modules else None

    sys.meta_path.insert(0, OwnFirst)  # type: ignore[arg-type]


def carry_out(report: Report, cases: "dict[tuple[str, str], Case]") -> None:
    if not report.wanted:
        for case in cases.values():
            report.send(case)
        return
    state = exerciser_isolation.State()
    for key in report.wanted:
        case = cases.get(key) or Case(key, absent=True)
        report.mark_output()
        is_last = key == report.wanted[-1] or not state.can_be_copied
        if is_last or state.is_in_copy():
            case.run()
            report.send(case)
            report.end()
        if not state.restore_folder():
            return


def main() -> None:
    framework, suite, *modules = sys.argv[1:]
    del sys.argv[1:]
    # Looking for garbage among all that the framework loads would take longer than most tests.
    gc.freeze()
    report = Report()
    gradescope_stand_in.install()
    runner = importlib.import_module(f"exerciser_{framework}")
    exerciser_timeouts.count_alarms_in_processor_time()
    exerciser_timeouts.watch_children()
    try:
        runner.load(suite, lambda: open_students_folder(suite, modules), lambda cases: carry_out(report, cases))
    except BaseException as error:  # noqa: BLE001
        for key in report.wanted or [("", "")]:
            case = Case(key)
            case.fail(error)
            report.send(case)
    report.end()


main()

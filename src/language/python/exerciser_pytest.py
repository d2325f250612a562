"""Has pytest find a suite's tests, and run one."""

import functools
import os
from collections.abc import Callable
from typing import Any

import pytest
from exerciser_report import Case

# Only the course's can be here.
SETTINGS = ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"]
# These only report, or remember other runs.
NEEDLESS_PLUGINS = ["terminal", "cacheprovider", "stepwise", "junitxml", "pastebin", "faulthandler"]


class Plugin:
    def __init__(self, open_folder: Callable[[], None], use: Callable[[dict[tuple[str, str], Case]], None]) -> None:
        self.open_folder = open_folder
        self.use = use
        self.case = Case(("", ""))
        self.trouble: BaseException | None = RuntimeError("pytest could not load the suite")

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self) -> None:
        self.open_folder()

    def pytest_sessionstart(self) -> None:
        self.trouble = None

    def pytest_exception_interact(self, call: Any) -> None:
        if call.when == "collect":
            self.trouble = call.excinfo.value

    def pytest_internalerror(self, excinfo: Any) -> bool:
        """This is how pytest takes an exit() in a module that is being imported."""
        self.trouble = excinfo.value
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        found: dict[tuple[str, str], list[Any]] = {}
        for item in session.items:
            owners = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
            found.setdefault((".".join(owners), getattr(item, "originalname", item.name)), []).append(item)
        if self.trouble is None:
            self.use({key: self.case_of(key, items) for key, items in found.items()})
        return True

    def case_of(self, key: tuple[str, str], items: list[Any]) -> Case:
        case = Case(key)
        case.describe(getattr(items[0], "function", None), getattr(items[0], "cls", None))
        if all(item.get_closest_marker("skip") for item in items):
            case.skips.append("it is marked to be skipped")
        else:
            case.run = functools.partial(self.run, case, items)
        return case

    def run(self, case: Case, items: list[Any]) -> None:
        self.case = case
        for item, following in zip(items, [*items[1:], None]):
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Any:
        # Putting a failure into pytest's own words takes longer than the test does.
        item.repr_failure = lambda *_arguments, **_keywords: "failed"
        report = (yield).get_result()
        if hasattr(report, "wasxfail") or str(report.longrepr).startswith("[XPASS"):
            self.case.skips.append("it is expected to fail")
        elif call.excinfo:
            self.case.fail(call.excinfo.value, item.name.removeprefix(getattr(item, "originalname", item.name)))
        elif report.when == "call" and report.passed:
            self.case.passes += 1

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A plugin may fail a test with no exception."""
        if report.failed and not self.case.failure and not str(report.longrepr).startswith("[XPASS"):
            crash = getattr(report.longrepr, "reprcrash", None)
            self.case.fail(AssertionError(crash.message if crash else str(report.longrepr)))


def settings_file() -> str:
    """With one named, pytest looks for none in the folders above, which are shut."""
    for name in filter(os.path.isfile, SETTINGS):
        with open(name, "rb") as settings:
            if b"pytest" in settings.read():
                return name
    open(".exerciser/pytest.ini", "w").close()
    return ".exerciser/pytest.ini"


def load(path: str, open_folder: Callable[[], None], use: Callable[[dict[tuple[str, str], Case]], None]) -> None:
    options = ["-c", settings_file(), "-o", "addopts=", "--rootdir", ".", "--confcutdir", ".", "--capture=no"]
    options += [f"-pno:{name}" for name in NEEDLESS_PLUGINS]
    plugin = Plugin(open_folder, use)
    pytest.main([*options, path], plugins=[plugin])
    if plugin.trouble:
        raise plugin.trouble

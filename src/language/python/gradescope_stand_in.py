"""Takes the place of gradescope-utils, so that a suite which was written for it runs anywhere.

The harness reads weights and visibility from the suite's source, so those decorators do nothing here.
"""

import functools
import os
import sys
import types
from collections.abc import Callable
from typing import Any

Test = Callable[..., Any]
Decorator = Callable[[Test], Test]


class Notes:
    """What the running test has said of itself."""

    share: "float | None" = None
    message_in_place: "str | None" = None


def ignored(*_arguments: Any, **_keywords: Any) -> Decorator:
    return lambda test: test


def given(**extra: Any) -> Decorator:
    def decorate(test: Test) -> Test:
        return functools.wraps(test)(lambda *arguments, **keywords: test(*arguments, **keywords, **extra))

    return decorate


def partial_credit(weight: float) -> Decorator:
    def set_score(score: float) -> None:
        Notes.share = score / weight if weight else 1.0

    return given(set_score=set_score)


def leaderboard(*_arguments: Any, **_keywords: Any) -> Decorator:
    return given(set_leaderboard_value=lambda _value: None)


def hide_errors(val: str = "Test failed") -> Decorator:
    def decorate(test: Test) -> Test:
        @functools.wraps(test)
        def hiding(*arguments: Any, **keywords: Any) -> Any:
            Notes.message_in_place = val
            return test(*arguments, **keywords)

        return hiding

    return decorate


def install() -> None:
    folder = os.getcwd()

    def check_submitted_files(paths: list[str], base: str = "") -> list[str]:
        return [path for path in paths if not os.path.isfile(os.path.join(folder, path))]

    decorators = dict.fromkeys(["weight", "number", "visibility", "tags"], ignored)
    modules: dict[str, dict[str, Any]] = {
        "": {},
        ".autograder_utils": {},
        ".autograder_utils.decorators": {
            **decorators,
            "partial_credit": partial_credit,
            "leaderboard": leaderboard,
            "hide_errors": hide_errors,
        },
        ".autograder_utils.files": {"check_submitted_files": check_submitted_files, "SUBMISSION_BASE": folder},
        ".autograder_utils.json_test_runner": {"JSONTestRunner": None},
    }
    for suffix, names in modules.items():
        module = sys.modules["gradescope_utils" + suffix] = types.ModuleType("gradescope_utils" + suffix)
        vars(module).update(names)
        parent, _, own = module.__name__.rpartition(".")
        if parent:
            setattr(sys.modules[parent], own, module)

"""Takes the place of gradescope-utils, so that a suite which was written for it runs anywhere.

Its decorators leave their settings on the test, under the names that the real ones use.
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

    score: "float | None" = None


def noting(name: str, default: object = None) -> Callable[..., Decorator]:
    def decorator(*arguments: Any, **keywords: Any) -> Decorator:
        def decorate(test: Test) -> Test:
            setattr(test, name, [*arguments, *keywords.values(), default][0])
            return test

        return decorate

    return decorator


def given(test: Test, **extra: Any) -> Test:
    return functools.wraps(test)(lambda *arguments, **keywords: test(*arguments, **keywords, **extra))


def partial_credit(weight: float) -> Decorator:
    def set_score(score: float) -> None:
        Notes.score = float(score)

    return lambda test: noting("__weight__")(weight)(given(test, set_score=set_score))


def leaderboard(column_name: str, sort_order: str = "desc") -> Decorator:
    note = noting("__leaderboard_column__")(column_name, sort_order)
    return lambda test: note(given(test, set_leaderboard_value=lambda _value: None))


def install() -> None:
    folder = os.getcwd()

    def check_submitted_files(paths: list[str], base: str = "") -> list[str]:
        return [path for path in paths if not os.path.isfile(os.path.join(folder, path))]

    decorators = {name: noting(f"__{name}__") for name in ["weight", "number", "visibility", "tags"]}
    modules: dict[str, dict[str, Any]] = {
        "": {},
        ".autograder_utils": {},
        ".autograder_utils.decorators": {
            **decorators,
            "partial_credit": partial_credit,
            "leaderboard": leaderboard,
            "hide_errors": noting("__hide_errors__", "Test failed"),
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

"""Takes the place of the check50 package. It runs nothing, and records each call."""

from __future__ import annotations

import functools
import importlib.util
import numbers
import re
import shlex
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import session
from session import Unknown, may_fail, refuse

Check = Callable[..., Any]

__all__ = ["EOF", "Failure", "Mismatch", "Missing", "check", "data", "exists", "import_checks", "include", "log", "run"]

# Every check so far, in order.
declared: list[Check] = []
check_dir = Path()


class EOF:
    """The end of the input or of the output."""


class Failure(Exception):
    def __init__(self, *_: object, **__: object) -> None:
        self.payload: dict[str, object] = defaultdict(Unknown, help=None)


class Mismatch(Failure):
    pass


class Missing(Failure):
    pass


def check(dependency: Check | None = None, **_: object) -> Callable[[Check], Check]:
    def declare(function: Check) -> Check:
        function.__dict__["_check_dependency"] = dependency
        declared.append(function)
        return function

    return declare


def hidden(failure_rationale: str) -> Callable[[Check], Check]:
    def hide(function: Check) -> Check:
        @functools.wraps(function)
        def hidden_function(*arguments: object, **options: object) -> object:
            session.current.hidden_rationale = str(failure_rationale)
            return function(*arguments, **options)

        return hidden_function

    return hide


def log(*_: object, **__: object) -> None:
    pass


data = log


def exists(*paths: object) -> None:
    run(shlex.join(["ls", "-d", "--", *map(str, paths)])).exit(0)


def include(*paths: str) -> None:
    with session.watching(False):
        for path in paths:
            source = (check_dir / path).resolve()
            if source.is_dir():
                shutil.copytree(source, source.name, copy_function=shutil.copyfile, dirs_exist_ok=True)
            else:
                shutil.copyfile(source, source.name)


def import_checks(path: str) -> ModuleType:
    folder = (check_dir / path).resolve()
    settings = "".join(file.read_text() for file in folder.glob(".cs50.y*ml"))
    named = re.search(r"checks:\s*[\"']?([\w./-]+\.py)", settings)
    return load(folder.name, folder / (named[1] if named else "__init__.py"))


def load(name: str, file: Path) -> ModuleType:
    specification = importlib.util.spec_from_file_location(name, file)
    if not specification or not specification.loader:
        raise ImportError(f"{file.name} is no Python module")
    module = sys.modules[name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


class run:
    def __init__(self, command: str, env: dict[str, str] | None = None) -> None:
        exports = [f"export {shlex.quote(f'{name}={value}')}; " for name, value in (env or {}).items()]
        self._run = session.start_run("".join(exports) + command)
        self._has_ended = False

    def stdin(self, line: Any, str_line: object = None, prompt: bool = True, timeout: float = 3) -> run:
        if prompt:
            self._ask("prompt", timeout)
        if line is EOF:
            self._record("end-input")
        else:
            self._record("type", line="" + line)
        return self

    def stdout(
        self,
        output: Any = None,
        str_output: object = None,
        regex: bool = True,
        timeout: float = 3,
        show_timeout: bool = False,
    ) -> run | Unknown:
        if output is None:
            return self.exit(timeout=timeout)
        if hasattr(output, "read"):
            output = output.read()
        if output is EOF:
            self._ask("nothing-more", timeout)
        elif isinstance(output, numbers.Number):
            self._ask("pattern", timeout, pattern=decimal(output), shown=str(str_output or output))
        elif regex and re.search(r"[\\.^$*+?{\[|(]", str(output)):
            re.compile(str(output))
            shown = None if str_output is None else str(str_output)
            self._ask("pattern", timeout, pattern=str(output), shown=shown)
        else:
            self._ask("text", timeout, text=str(output))
        return self

    def reject(self, timeout: float = 1) -> run:
        self._ask("reject", timeout)
        return self

    def exit(self, code: int | None = None, timeout: float = 5) -> run | Unknown:
        if code is not None and code not in range(256):
            refuse("it asks for a status that is not from 0 to 255")
        self._ask("exit", timeout, status=code if code is None else int(code))
        self._has_ended = True
        return Unknown() if code is None else self

    def kill(self) -> run:
        self._has_ended = True
        return self

    def __getattr__(self, name: str) -> Any:
        refuse(f"it uses a run's `{name}`")

    def _ask(self, call: str, timeout: float, **details: object) -> None:
        self._record("timeout", seconds=float(timeout))
        self._record(call, **details)
        may_fail()

    def _record(self, call: str, **details: object) -> None:
        if self._has_ended:
            refuse("it goes on with a program that has ended")
        if session.current.runs[-1] is not self._run:
            refuse("it runs two programs at once")
        self._run.calls.append({"call": call, **details})


def decimal(number: Any) -> str:
    """A pattern for this number, where it is no part of another."""
    before = "" if number < 0 else r"(?<![\d\-])"
    return before + re.escape(str(number)) + r"(?!\.?\d)"


def compile_c(*files: str, exe_name: str | None = None, cc: str | None = None, **flags: object) -> None:
    c = sys.modules["check50.c"]
    words = [cc or c.CC, *files]
    if exe_name or files[0].endswith(".c"):
        words += ["-o", exe_name or Path(files[0]).stem]
    flags.pop("max_log_lines", None)
    for flag, value in {**c.CFLAGS, **flags}.items():
        if value:
            words.append((f"-{flag}" if value is True else f"-{flag}={value}").replace("_", "-"))
    run(" ".join(words)).exit(0)


def valgrind(*_: object, **__: object) -> None:
    refuse("it runs valgrind: for the same test, give a group `sanitize = true`")


def compile_python(file: str) -> None:
    run(shlex.join(["python3", "-m", "py_compile", file])).exit(0)


def append_code(original: str, codefile: str) -> None:
    run(f"(echo; cat {shlex.quote(codefile)}) >> {shlex.quote(original)}").exit(0)


def module_of(name: str, **members: object) -> ModuleType:
    """A module that has these members. A check that uses any other is refused."""

    def missing(member: str) -> Any:
        if member.startswith("__"):
            raise AttributeError(member)
        refuse(f"it uses {name}.{member}")

    module = sys.modules[name] = ModuleType(name)
    module.__dict__.update(members, __getattr__=missing, __path__=[])
    return module


def install(folder: Path, compiler: str) -> None:
    global check_dir
    check_dir = folder
    flags = {"std": "c11", "ggdb": True, "lm": True}
    module_of("pexpect", EOF=EOF)
    module_of(
        "check50",
        c=module_of("check50.c", CC=compiler, CFLAGS=flags, compile=compile_c, valgrind=valgrind),
        py=module_of("check50.py", compile=compile_python, append_code=append_code),
        regex=module_of("check50.regex", decimal=decimal),
        flask=module_of("check50.flask"),
        internal=module_of("check50.internal", check_dir=folder),
        hidden=hidden,
        __all__=[*__all__, "regex"],
        **{name: globals()[name] for name in __all__},
    )

"""Carries out each typed line as a call, and prints what came of it.

The first argument lists the functions that the task is to write, or is * if that is not known. Each
other is FILE:LINE. From that line on, only the file's definitions are loaded, since the rest would
read input. A line of 0 loads it all, or as far as an exit(). docs/calls.md gives the form of a reply.
"""

# Running what is typed, and reporting whatever it raises, is the whole job.
# ruff: noqa: S102, BLE001

import ast
import builtins
import collections
import contextlib
import enum
import io
import itertools
import json
import math
import os
import re
import sys
import traceback
import types
from collections.abc import Iterator, MappingView, MutableSequence
from typing import Any

# The harness turns this character into a line break, where the call has left a line unfinished.
REPLY = "\x1e=> "
DEEPEST = 200
MOST_GENERATED = 100_000
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

Names = dict[str, Any]

# What the files' own trials raised as they were loaded. It may explain a call that raises.
failed_trials: list[BaseException] = []


class Incomparable(BaseException):
    """A value that cannot be shown whole. A part of it could be right while the rest is wrong."""


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def is_students(kind: type) -> bool:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return file.startswith(os.getcwd())


def library_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def digits_of(number: int) -> str:
    """str() refuses a number of over 4,300 digits."""
    if number.bit_length() < 2000:
        return str(number)
    import decimal

    return str(decimal.Decimal(number))


def generated(source: Any) -> list[Any]:
    items = list(itertools.islice(source, MOST_GENERATED + 1))
    if len(items) > MOST_GENERATED:
        raise Incomparable(f"it gives over {MOST_GENERATED:,} items, so take some with itertools.islice")
    return items


def plain_form(table: Any) -> Any:
    """All that a value of pandas holds. Its own text leaves out the middle, and rounds."""
    kind = type(table).__name__
    if kind == "DataFrame":
        return table.to_dict("split")
    return list(table.items()) if kind == "Series" else table.tolist()


def show(value: Any, depth: int = 0) -> str:
    """Equal values of one type are shown alike, so a set's items and a dictionary's are sorted."""

    def each(items: Any) -> list[str]:
        return [show(item, depth + 1) for item in items]

    kind = type(value)
    if depth > DEEPEST:
        raise Incomparable(f"its value holds itself, or is nested over {DEEPEST} deep")
    if kind is int:
        return digits_of(value)
    if isinstance(value, enum.Enum):
        return f"{kind.__name__}.{value.name}"
    if isinstance(value, str):
        return quoted(value)
    if isinstance(value, list):
        return f"[{', '.join(each(value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(each(value))}{',' if len(value) == 1 else ''})"
    if isinstance(value, (set, frozenset)):
        return f"{{{', '.join(sorted(each(value)))}}}" if value else "set()"
    if isinstance(value, dict):
        pairs = sorted(zip(each(value), each(value.values())))
        return f"{{{', '.join(f'{key}: {item}' for key, item in pairs)}}}"
    if is_students(kind):
        has_text = any(getattr(kind, name) is not getattr(object, name) for name in ("__str__", "__repr__"))
        return f"<{kind.__name__} {quoted(str(value))}>" if has_text else f"<{kind.__name__}>"
    if isinstance(value, collections.deque):
        return f"deque([{', '.join(each(value))}])"
    if isinstance(value, (Iterator, MappingView, range)):
        return f"iterable [{', '.join(each(generated(value)))}]"
    if library_of(value) == "numpy" and hasattr(value, "tolist"):
        return show(value.tolist(), depth + 1)
    if library_of(value) == "pandas" and hasattr(value, "__len__") and hasattr(value, "to_numpy"):
        return f"{kind.__name__} {show(plain_form(value), depth + 1)}"
    text = repr(value)
    if "..." in text and not isinstance(value, (bytes, bytearray)):
        raise Incomparable(f"a {kind.__name__} shows only a part of itself, so turn it into a list")
    return f"<{kind.__name__}>" if " at 0x" in text else " ".join(text.split())


def can_change(value: Any) -> bool:
    if isinstance(value, (list, dict, set)):
        return True
    is_array = library_of(value) in ("numpy", "pandas") and hasattr(value, "__setitem__")
    return is_array or (isinstance(value, MutableSequence) and not is_students(type(value)))


def evaluate(expression: ast.expr, names: Names) -> Any:
    return eval(compile(ast.Expression(expression), "<typed>", "eval"), names)


def call(typed: ast.Call, names: Names) -> str:
    function = evaluate(typed.func, names)
    arguments = evaluate(ast.copy_location(ast.List(typed.args, ast.Load()), typed), names)
    keywords: Names = {}
    for keyword in typed.keywords:
        value = evaluate(keyword.value, names)
        keywords.update({keyword.arg: value} if keyword.arg else value)
    given = [*enumerate(arguments, 1), *keywords.items()]
    before = [(name, value, show(value)) for name, value in given if can_change(value)]
    reply = show(function(*arguments, **keywords))
    for name, value, shown in before:
        if show(value) != shown:
            reply += f"; argument {name} is now {show(value)}"
    return reply


def carry_out(line: str, names: Names) -> str:
    module = ast.parse(line, "<typed>")
    last = module.body[-1] if module.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(module, "<typed>", "exec"), names)
        return "nothing"
    exec(compile(ast.Module(module.body[:-1], []), "<typed>", "exec"), names)
    return call(last.value, names) if isinstance(last.value, ast.Call) else show(evaluate(last.value, names))


def refusal(error: BaseException) -> str:
    """Why the line could not be carried out, if it never reached the student's code."""
    frames = traceback.extract_tb(error.__traceback__)
    if any(frame.filename not in (__file__, "<typed>") for frame in frames if not isinstance(error, SyntaxError)):
        return ""
    if isinstance(error, SyntaxError):
        return "this line is not Python" if error.filename == "<typed>" else ""
    missing = re.search(r"name '(\w+)' is not defined|has no attribute '(\w+)'", str(error))
    if missing:
        return f"there is nothing called {missing[1] or missing[2]}"
    is_mismatch = isinstance(error, TypeError) and re.search(r"\(\) (takes|missing|got) ", str(error))
    return str(error) if is_mismatch else ""


def describe(error: BaseException) -> str:
    """An exception of the student's own also counts as those that it is derived from."""
    names = []
    for kind in type(error).__mro__:
        names.append(kind.__name__)
        if not is_students(kind):
            break
    bases = f" ({', '.join(names[1:])})" if names[1:] else ""
    message = quoted(str(error))[1:-1]
    return f"raises {names[0]}{bases}{': ' if message else ''}{message}"


def print_trace(error: BaseException) -> None:
    trace = traceback.TracebackException.from_exception(error)
    trace.stack[:] = [frame for frame in trace.stack if frame.filename not in (__file__, "<typed>")]
    if trace.stack:
        sys.stderr.writelines(trace.format())


def reply_to(line: str, names: Names) -> str:
    try:
        return carry_out(line, names)
    except Incomparable as why:
        return f"error: {why}"
    except BaseException as error:
        why_not = refusal(error)
        if why_not:
            return f"error: {why_not}"
        for raised in [*failed_trials, error]:
            print_trace(raised)
        return describe(error)


def is_constant(statement: ast.stmt, module: ast.Module) -> bool:
    """Whether it is an assignment that needs no input, and none of the file's own functions."""
    own = [it.name for it in module.body if isinstance(it, ast.FunctionDef)]
    used = {getattr(part, "id", getattr(part, "attr", "")) for part in ast.walk(statement)}
    return isinstance(statement, (ast.Assign, ast.AnnAssign)) and used.isdisjoint([*own, "input", "stdin", "open"])


def run_statements(tree: ast.Module, module: types.ModuleType, first_set_aside: float) -> None:
    futures: list[ast.stmt] = [it for it in tree.body if isinstance(it, ast.ImportFrom) and it.module == "__future__"]

    def run(statement: ast.stmt) -> None:
        exec(compile(ast.Module([*futures, statement], []), str(module.__file__), "exec"), vars(module))

    for statement in tree.body:
        if statement.lineno < first_set_aside or isinstance(statement, DEFINITIONS):
            try:
                run(statement)
            except SystemExit:
                first_set_aside = statement.lineno
            except Exception as error:
                if isinstance(statement, DEFINITIONS):
                    raise
                failed_trials.append(error)
        elif is_constant(statement, tree):
            # It may be worked out from something that was set aside.
            with contextlib.suppress(Exception):
                run(statement)


def load(path: str, first_set_aside: int) -> types.ModuleType:
    name = path.removesuffix(".py").replace("/", ".")
    if name in sys.modules and getattr(sys.modules[name], "__file__", "") == os.path.abspath(path):
        return sys.modules[name]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = os.path.abspath(path)
    module.__package__ = name.rpartition(".")[0]
    with open(path, "rb") as file:
        tree = ast.parse(file.read(), path)
    run_statements(tree, module, first_set_aside or math.inf)
    return module


def flush_what_was_printed() -> None:
    """A student may have wrapped the stream in another, detached it or closed it."""
    for stream in (sys.__stdout__, sys.stdout):
        with contextlib.suppress(AttributeError, ValueError):
            stream.flush()  # type: ignore[union-attr]


@contextlib.contextmanager
def unseen_and_unheard() -> Iterator[None]:
    """What a file prints as it is loaded is its own trial of itself, and no part of any call."""
    screen = os.dup(1)
    keyboard = sys.stdin
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    builtins.input = lambda prompt="": read_line(io.StringIO(), prompt)
    try:
        yield
    finally:
        flush_what_was_printed()
        os.dup2(screen, 1)
        builtins.input = lambda prompt="": read_line(keyboard, prompt)


def read_line(keyboard: Any, prompt: object) -> str:
    """As input(), which would write its prompt to stderr on a terminal."""
    print(prompt, end="", flush=True)
    line: str = keyboard.readline()
    if not line:
        raise EOFError("EOF when reading a line")
    return line.removesuffix("\n")


def can_be_typed(name: str, value: Any, task: list[str]) -> bool:
    """A variable called `list`, or a helper called `sum`, must not hide what a case means by that."""
    if hasattr(builtins, name):
        return callable(value) and (name in task or task == ["*"])
    return not name.startswith("__")


def main() -> None:
    task = sys.argv[1].split(",")
    files = [argument.rsplit(":", 1) for argument in sys.argv[2:]]
    sys.argv[:] = [files[0][0]]
    sys.path[0:1] = [os.path.abspath(os.path.dirname(files[0][0])), os.getcwd()]
    keyboard = sys.stdin
    screen = os.fdopen(os.dup(1), "wb")
    # Their own versions would close the input.
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    names: Names = {}
    with unseen_and_unheard():
        # The first file's names come last, and so count.
        for path, line in reversed(files):
            module = load(path, int(line))
            names.setdefault(module.__name__.rpartition(".")[2], module)
            names.update({name: value for name, value in vars(module).items() if can_be_typed(name, value, task)})
    for typed in iter(keyboard.readline, ""):
        if typed.strip():
            reply = reply_to(typed.strip(), names)
            flush_what_was_printed()
            screen.write(f"{REPLY}{reply}\n".encode(errors="backslashreplace"))
            screen.flush()


main()

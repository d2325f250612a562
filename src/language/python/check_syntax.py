"""Compiles each file that is named, and reports the first error as a C compiler would.

The first argument says whether the first file is run as a script. Python then insists on its
encoding throughout, and does not in a module's comments.
"""

import importlib.util
import sys

REJECTED = 3


def describe(path: str, error: SyntaxError) -> str:
    line = error.lineno or 1
    lines = [f"{path}:{line}: error: {type(error).__name__}: {error.msg}"]
    text = (error.text or "").split("\n")[0].rstrip()
    if text:
        lines.append(f"{line:>5} | {text.replace(chr(9), ' ')}")
        lines.append(f"{'':>5} | {'^':>{min(error.offset or 1, len(text) + 1)}}")
    return "\n".join(lines)


def first_error(path: str, is_script: bool) -> str:
    with open(path, "rb") as file:
        source = file.read()
    try:
        if is_script:
            importlib.util.decode_source(source)
        compile(source, path, "exec")
    except (SyntaxError, ValueError) as error:
        if isinstance(error, SyntaxError) and is_utf8(source):
            return describe(path, error)
        return describe_encoding(path, source)
    return ""


def is_utf8(source: bytes) -> bool:
    return b"\0" not in source and source.decode(errors="replace").encode() == source


def describe_encoding(path: str, source: bytes) -> str:
    lines = enumerate(source.split(b"\n"), 1)
    line = next((number for number, text in lines if not is_utf8(text)), 1)
    return f"{path}:{line}: error: this file is not saved as UTF-8, so Python cannot read it"


def main() -> None:
    for index, path in enumerate(sys.argv[2:]):
        error = first_error(path, index == 0 and sys.argv[1] == "script")
        if error:
            print(error)
            sys.exit(REJECTED)


main()

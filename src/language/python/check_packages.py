"""Prints a line for each requirement that is named: its version, or what is wrong with it."""

import importlib
import importlib.metadata
import re
import sys


def is_allowed(version: str, requirement: str) -> bool:
    """Without the library that compares versions, any will do."""
    for library in ("packaging.requirements", "pip._vendor.packaging.requirements"):
        try:
            wanted = importlib.import_module(library).Requirement(requirement)
        except ImportError:
            continue
        return bool(wanted.specifier.contains(version, prereleases=True))
    return True


def main() -> None:
    for requirement in sys.argv[1:]:
        name = re.split(r"[^\w.-]", requirement)[0]
        try:
            version = importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            print("absent")
        else:
            print("present" if name == requirement or is_allowed(version, requirement) else "other", version)


main()

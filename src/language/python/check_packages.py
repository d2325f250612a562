"""Prints a line for each requirement that is named: how it stands, its version and the folder that it is in."""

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
            package = importlib.metadata.distribution(name)
        except importlib.metadata.PackageNotFoundError:
            print("absent")
        else:
            is_right = name == requirement or is_allowed(package.version, requirement)
            print("present" if is_right else "other", package.version, package.locate_file(""))


main()

"""Stands for a student's module, so that a suite with no reference can be loaded and asked for its tests."""

from unittest.mock import MagicMock

__all__: list[str] = []


def __getattr__(name: str) -> MagicMock:
    if name.startswith("__"):
        raise AttributeError(name)
    return MagicMock()

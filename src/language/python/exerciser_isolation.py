"""Gives each test the process and the folder that it would have had alone."""

import gc
import os
import shutil
import stat
import sys
import threading
from typing import Any

Listing = dict[str, tuple[int, int]]


class State:
    """As it is once the suite has been loaded."""

    def __init__(self) -> None:
        self.top = os.getcwd()
        self.listing = listing_of(self.top)
        # A copy has no other thread, and shares its place in each open file. One of those is the report.
        self.can_be_copied = threading.active_count() == 1 and sum(map(is_file, range(3, 30))) == 1
        gc.freeze()

    def is_in_copy(self) -> bool:
        """In the original, it returns once the copy has ended."""
        # A copy would seed this anew, though the suite has given it a seed.
        generator: Any = getattr(sys.modules.get("random"), "_inst", None)
        draws = generator and generator.getstate()
        copy = os.fork()
        if copy:
            os.waitpid(copy, 0)
        elif generator:
            generator.setstate(draws)
        return copy == 0

    def restore_folder(self) -> bool:
        """Deletes what a test has added, and says whether the rest is as it was."""
        now = listing_of(self.top)
        for path in sorted(now.keys() - self.listing.keys()):
            if os.path.isdir(path) and not os.path.islink(path):
                shutil.rmtree(path, ignore_errors=True)
            elif os.path.lexists(path):
                os.remove(path)
        return now == self.listing or listing_of(self.top) == self.listing


def is_file(descriptor: int) -> bool:
    try:
        return stat.S_ISREG(os.fstat(descriptor).st_mode)
    except OSError:
        return False


def listing_of(folder: str) -> Listing:
    """Each file's size and time."""
    listing: Listing = {}
    for entry in os.scandir(folder):
        if not entry.is_dir(follow_symlinks=False):
            about = entry.stat(follow_symlinks=False)
            listing[entry.path] = (about.st_size, about.st_mtime_ns)
        elif entry.name != ".exerciser":
            listing |= {entry.path: (0, 0), **listing_of(entry.path)}
    return listing

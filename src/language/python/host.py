"""Keeps Python started. It is imported as sitecustomize, just before the script would be opened.

For each turn it forks. The copy returns from this import, and so runs the script as any Python would.
Only the copy reads the order, so nothing of one turn is in memory during another.
"""

import atexit
import gc
import os
import sys

ORDERS = 3
REPLIES = 4
# Linux's __WALL: children of every kind.
EVERY_CHILD = 0x40000000


def step_aside() -> object:
    """Gives the sitecustomize that Python would have found without this one, if there is any."""
    folder, _, others = os.environ.pop("PYTHONPATH").partition(":")
    if others:
        os.environ["PYTHONPATH"] = others
    sys.path.remove(folder)
    this = sys.modules.pop(__name__)
    try:
        return __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this
        return None


def load_for_driver() -> None:
    """A framework takes longer to load than most suites take to run."""
    for name in filter(None, str(sys._xoptions.pop("exerciser_loads", "")).split(",")):
        __import__(name)


def has_children() -> bool:
    try:
        os.waitpid(-1, os.WNOHANG | EVERY_CHILD)
    except ChildProcessError:
        return False
    return True


def serve() -> None:
    """It returns only in a copy."""
    reply = b"0 0\n"
    while os.write(REPLIES, reply) and os.read(ORDERS, 1):
        copy = os.fork()
        if copy == 0:
            return
        _, status, usage = os.wait4(copy, 0)
        if has_children():
            break
        for stream in (0, 1, 2):
            os.set_blocking(stream, True)
        reply = b"%d %d\n" % (status, usage.ru_maxrss)
    os._exit(1)


def read_order() -> "list[bytes]":
    with open(ORDERS, "rb") as orders:

        def number() -> int:
            return int.from_bytes(orders.read(4), "big")

        return [orders.read(number()) for _ in range(number())]


def spare_what_is_loaded() -> None:
    """Python ends by looking through every object for garbage, which in a copy is most of a short run.

    So the objects that were there before the program are set aside. Its own globals must not be among them.
    """
    gc.freeze()
    main = type(sys)("__main__")
    vars(main).update(vars(sys.modules["__main__"]))
    sys.modules["__main__"] = main
    atexit.register(include_all_for_open_files)


def include_all_for_open_files() -> None:
    """A file that was never closed is written out when it is collected, and anything might hold it."""
    for descriptor in range(3, 20):
        try:
            os.fstat(descriptor)
        except OSError:
            continue
        gc.unfreeze()


def become_program(other: object) -> None:
    seed, kind, piped, *words = read_order()
    os.close(REPLIES)
    os.setsid()
    if kind == b"piped":
        reader, writer = os.pipe()
        os.write(writer, piped)
        os.dup2(reader, 0)
        os.close(reader)
        os.close(writer)
    # wait4 has imported this, and a student may have a file of that name.
    sys.modules.pop("resource", None)
    sys.argv += map(os.fsdecode, words)
    os.environ["EXERCISER_SEED"] = seed.decode()
    getattr(other, "start_from_seed", lambda: None)()
    spare_what_is_loaded()


_other = step_aside()
load_for_driver()
serve()
become_program(_other)

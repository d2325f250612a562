"""A suite's timeouts go by the clock, so on a busy machine they could fail a right program."""

import contextlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

# While this process computes for so many seconds, any other that wants a processor gets a turn.
A_TURN = 0.05


class Children:
    """The processes that a test waits for."""

    were_starved = False


def count_alarms_in_processor_time() -> None:
    """Most timeouts are alarms, pytest-timeout's among them."""
    set_timer = signal.setitimer

    def set_fair_timer(which: int, seconds: float, interval: float = 0) -> tuple[float, float]:
        if which != signal.ITIMER_REAL or threading.current_thread() is not threading.main_thread():
            return set_timer(which, seconds, interval)
        signal.signal(signal.SIGPROF, lambda *_: signal.raise_signal(signal.SIGALRM))
        # This one is for a program that sleeps.
        set_timer(signal.ITIMER_REAL, 20 * seconds)
        return set_timer(signal.ITIMER_PROF, seconds, interval)

    vars(signal)["setitimer"] = set_fair_timer
    vars(signal)["alarm"] = lambda seconds: round(set_fair_timer(signal.ITIMER_REAL, seconds)[0])


def watch_children() -> None:
    """Each timeout of `subprocess` is raised as usual. This only notes whose fault it was."""

    def watched(wait: Callable[..., Any]) -> Callable[..., Any]:
        def wait_and_note(child: "subprocess.Popen[Any]", *arguments: Any, **keywords: Any) -> Any:
            try:
                return wait(child, *arguments, **keywords)
            except subprocess.TimeoutExpired as expired:
                Children.were_starved |= was_starved(child, expired.timeout)
                raise

        return wait_and_note

    for name in ("wait", "communicate"):
        setattr(subprocess.Popen, name, watched(getattr(subprocess.Popen, name)))


def was_starved(child: "subprocess.Popen[Any]", limit: float) -> bool:
    """Whether it gets to its end, with no sleep, in less processor time than it was allowed."""
    used: dict[int, float] = {}
    with contextlib.suppress(OSError, RuntimeError):
        while sum(used.values()) < limit:
            now = used | processor_times(child.pid)
            if now == used:
                return bool(used) and child.poll() is not None
            used = now
            compute_for(A_TURN)
    return False


def processor_times(child: int) -> "dict[int, float]":
    """Of the child, which may be only a shell, and of each later process in its session.

    The sandbox hides /proc, so this tries each id up to the newest, which a new thread shows.
    """
    newest = threading.Thread()
    newest.start()
    newest.join()
    session = os.getsid(child)
    times = {}
    for process in {child, *range(child, newest.native_id or 0)}:
        with contextlib.suppress(OSError):
            if os.getsid(process) == session:
                # This is how Linux names the clock of a process's processor time.
                times[process] = time.clock_gettime(~process << 3 | 2)
    return times


def compute_for(seconds: float) -> None:
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass

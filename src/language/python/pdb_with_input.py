"""Runs a script under pdb. The script reads input.txt, and pdb still reads the keyboard."""

# Debugging is the whole job.
# ruff: noqa: T100, BLE001

import os
import pdb
import sys
import traceback


def main() -> None:
    del sys.argv[0]
    script = os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(script)
    debugger = pdb.Pdb(stdin=sys.stdin, stdout=sys.stdout)
    with open(script, "rb") as source, open("input.txt") as sys.stdin:
        try:
            debugger.run(compile(source.read(), script, "exec"), {"__name__": "__main__", "__file__": script})
        except Exception as error:
            traceback.print_exc()
            debugger.reset()
            debugger.interaction(None, error.__traceback__)


main()

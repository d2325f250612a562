#!/bin/sh
# Checks the work in the current folder. Try --watch, --verbose or --help.
bundle=$(dirname "$0")
# Some ways of unpacking lose a file's permission to be run.
[ -x "$bundle/exerciser" ] || chmod +x "$bundle/exerciser"
EXERCISER_CHECK_SCRIPT=$0 exec "$bundle/exerciser" check "$bundle" "$@"

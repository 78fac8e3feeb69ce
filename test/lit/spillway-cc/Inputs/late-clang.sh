#!/bin/sh
# A compiler that starts only once the launcher's helper has written some IR.
case "$*" in *-###*) exec clang-19 "$@" ;; esac
for _ in $(seq 600); do
    [ -n "$(find "$TMPDIR" -name '*.bc')" ] && exec clang-19 "$@"
    sleep 0.1
done
exit 1

#!/bin/sh
# Prints the project's root, and then each symbolic link below this folder with the place that it leads to.
# The arguments name folders to leave out.
printf '%s\0' "$(git rev-parse --show-toplevel 2>/dev/null || pwd -P)"
for name; do
  shift
  set -- "$@" -name "$name" -type d -prune -o
done
find . "$@" -type l -exec sh -c 'for link; do printf "%s\0%s\0" "$link" "$(readlink -f "$link")"; done' sh {} +

#!/usr/bin/env bash
# Nothing becomes public without a test of its compatibility: coverage.sh NM LIBRARY TEGULA PROGRAMS...
set -euo pipefail
export LC_ALL=C
cd -- "$(dirname -- "$0")"
nm=$1 library=$2 tegula=$3
shift 3

status=0
lacks() { echo "tests/compatibility has no $*" >&2 && status=1; }

while read -r header; do
  compgen -G "*/headers/${header%.h}.c*" >/dev/null || lacks "program for <tegula/$header>"
done < <(find ../../include/tegula -name '*.h' -not -path '*/detail/*' -printf '%P\n')

symbols() { "$nm" --dynamic --demangle "$@" | sed -nE 's/^[0-9a-f ]+[TWU] (tegula)/\1/p' | sort -u; }
exported=$(symbols --defined-only "$library")
while read -r function; do
  lacks "call of $function"
done < <(comm -23 - <(symbols --undefined-only "$@") <<<"$exported")

commands=$("$tegula" --help | sed -nE '/^Subcommands/I,$s/^ +([a-z]+) .*/\1/p')
[[ $commands && $exported ]] || lacks "list of the program's commands or the library's functions"
for command in $commands; do
  for word in "$command" $("$tegula" "$command" --help | grep -oE -- '--[a-z][a-z0-9-]+'); do
    grep -qE -- " $word( |\)|$)" ./*/command_line.sh || lacks "use of $word, for tegula $command"
  done
done
exit $status

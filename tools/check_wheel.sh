#!/usr/bin/env bash
# Build an sdist and a wheel from it, then use the wheel in a clean environment outside the checkout.
# Usage, through make: tools/check_wheel.sh PYTHON [arguments for `python -m build`]
set -euo pipefail
python=$1
shift
rm -rf dist
"$python" -m build --quiet "$@"
wheel=$(echo "$PWD"/dist/*.whl)

contents=$(tar -tf dist/*.tar.gz)
while read -r wanted; do
    grep -q "/$wanted\$" <<<"$contents" || { echo "the sdist lacks $wanted" >&2; exit 1; }
done < <(find src/puzzlecore -name '*.p[xy]*' ! -name '*.pyc' -o -name '*.h')

contents=$("$python" -m zipfile --list "$wheel")
for wanted in py.typed _cpu.pyi english.txt.gz data/english-copyright.txt licenses/LICENSE \
    licenses/src/puzzlecore/alphabet/data/english-copyright.txt; do
    grep -qF "$wanted" <<<"$contents" || { echo "the wheel lacks $wanted" >&2; exit 1; }
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$python" -m venv "$scratch"
cd "$scratch"
bin/python -m pip install --quiet --disable-pip-version-check "$wheel"
[ "$(bin/puzzlecore queens count 14)" = 365596 ]
bin/puzzlecore alphabet anneal --seed 1
printf 'winner,loser\nAsh,Elm\nElm,Oak\nOak,Ash\nAsh,Oak\n' | bin/puzzlecore ranking prove - | grep optimal
echo "$wheel works"

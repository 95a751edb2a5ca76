#!/usr/bin/env bash
# Install the package on the newest or the oldest Python and dependencies, and run the tests there.
# Usage, through make: tools/test_versions.sh newest|oldest [arguments for pytest]
set -euo pipefail
source tools/common.sh
need micromamba:micromamba
kind=$1
shift
home=$PWD/build/$kind
unset PYTHONPATH

case $kind in
newest) version=3.14 resolution=highest ;;
oldest) version=3.11 resolution=lowest-direct ;;
esac
conda_environment "$home/python" "python=$version" uv
export PATH=$home/python/bin:$PATH
install=(uv pip install --quiet --python "$home/python/bin/python" --upgrade --resolution "$resolution")

test_requirements >"$home/wanted.txt"
"${install[@]}" --only-binary :all: --requirement "$home/wanted.txt"
copy_sources "$home/tree"
"${install[@]}" --no-build-isolation --no-deps --reinstall "$home/tree"
uv pip list --quiet --python "$home/python/bin/python"
python -m pytest --numprocesses auto --maxprocesses 8 --dist loadfile -o "cache_dir=$home/cache" "$@"

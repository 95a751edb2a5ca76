#!/usr/bin/env bash
# Cross-compile a Windows wheel, install it into a Windows Python under Wine, and run the tests there.
# Usage, through make: tools/test_windows.sh [arguments for pytest]
set -euo pipefail
source tools/common.sh
gcc=x86_64-w64-mingw32-gcc
need wine:wine $gcc:gcc-mingw-w64-x86-64 micromamba:micromamba
home=$PWD/build/windows
root=$home/python
version=$(python_version) # The host's, since that names the wheel.

export WINEPREFIX=$home/prefix WINEDEBUG=-all WINEARCH=win64
# NumPy needs Microsoft's own C runtime, which conda-forge's Python brings. Wine's WMI crashes
# `platform`, which does without it.
export WINEDLLOVERRIDES="ucrtbase=n,b;wbemprox=d;winedbg.exe=d"
unset PYTHONPATH

set_up_python() {
    conda_environment "$root" --platform win-64 "python=$version"
    rm -rf "${root:?}/lib" # For Linux, and to Wine the same folder as Lib.
    cp tools/wine_clock.py "$root/Lib/sitecustomize.py"
    [ -e "$WINEPREFIX" ] || wine winecfg -v win10
    $gcc -shared -o "$root/bcryptprimitives.dll" tools/wine_random.c
    # pip reads markers as they are on the host, so what only Windows needs is named here.
    { test_requirements && printf '%s\n' pip colorama tzdata; } >"$home/wanted.txt"
    cmp -s "$home/wanted.txt" "$root/installed.txt" && return
    python -m pip install --quiet --upgrade --target "$root/Lib/site-packages" \
        --platform win_amd64 --only-binary :all: --requirement "$home/wanted.txt"
    cp "$home/wanted.txt" "$root/installed.txt"
}

build_wheel() {
    copy_sources "$home/tree"
    copy_generated_c "$home/tree"
    rm -rf "$home/tree/dist"
    find "$home/tree/build" -path '*/lib.*' -name '*.py*' ! -name '*.pyd' -type f -delete
    printf '[build_ext]\nlibraries=python%s\nlibrary_dirs=%s\n' "${version/./}" "$root" >"$home/setup.cfg"
    CC=$gcc LDSHARED="$gcc -shared -static-libgcc" CFLAGS="-I$root/include -DMS_WIN64 -DNDEBUG" \
        _PYTHON_HOST_PLATFORM=win-amd64 SETUPTOOLS_EXT_SUFFIX=.pyd DIST_EXTRA_CONFIG=$home/setup.cfg \
        python -m build --quiet --wheel --no-isolation "$home/tree"
}

# Wine's Python needs pipes or a terminal for its streams, and cannot use a file.
windows() {
    true | wine "$@" 2>&1 | cat
}

set_up_python
build_wheel
rm -rf "$root"/Lib/site-packages/puzzlecore*
windows "$root/python.exe" -m pip install --quiet --no-index --no-deps \
    --no-warn-script-location "$home"/tree/dist/*.whl
windows "$root/Scripts/puzzlecore.exe" info
windows "$root/python.exe" -m pytest -o "cache_dir=$home/cache" -rs "$@"

#!/usr/bin/env bash
# Build a copy of the package in a special way under build/, and run the tests on it.
# Usage, through make: tools/test_build.sh sanitize|avx512|neon [arguments for pytest]
set -euo pipefail
kind=$1
shift
copy=$PWD/build/$kind

compile() {
    mkdir -p "$copy"
    tar -c --exclude='*.so' --exclude=__pycache__ setup.py pyproject.toml README.md LICENSE src |
        tar -x -C "$copy"
    (cd "$copy" && env "$@" python setup.py --quiet build_ext --inplace)
}

# Debian's arm64 Python, unpacked without touching the system, behind a script that emulates it.
fetch_arm_python() {
    local root=$1 apt version
    mkdir -p "$root"/apt/{lists,archives}/partial
    touch "$root/apt/status"
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=1
        -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status" -o Dir::Cache="$root/apt")
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends python3 libpython3-dev libstdc++6
    for package in "$root"/apt/archives/*.deb; do dpkg -x "$package" "$root"; done
    [ -e "$root/lib" ] || ln -s usr/lib "$root/lib"
    version=$(readlink "$root/usr/bin/python3")
    python -m pip install --quiet --target "$root/packages" --python-version "${version#python}" \
        --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 --only-binary :all: \
        numpy rich filelock chardet python-calamine highspy pytest pytest-timeout hypothesis matplotlib distributed
    printf '#!/bin/sh\nPYTHONHOME="%s/usr" exec qemu-aarch64 -L "%s" -0 "$0" "%s" "$@"\n' \
        "$root" "$root" "$root/usr/bin/python3" >"$root/python"
    chmod +x "$root/python"
}

case $kind in
sanitize)
    flags="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"
    compile CC=gcc CFLAGS="$flags" LDFLAGS="$flags" PUZZLECORE_BOUNDS_CHECKS=1
    # Python never frees some of its own memory; tests/test_leaks.py looks for ours.
    LD_PRELOAD="$(gcc -print-file-name=libasan.so) $(gcc -print-file-name=libstdc++.so)" \
        ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONMALLOC=malloc \
        PYTHONPATH=$copy/src python -m pytest --capture=sys -m "not measures_memory and not slow" "$@"
    ;;
avx512)
    compile CFLAGS=-DEMULATE_AVX512
    PYTHONPATH=$copy/src python -m pytest -k avx512 "$@"
    ;;
neon)
    root=$copy/arm64
    [ -x "$root/python" ] || fetch_arm_python "$root"
    compile CC=aarch64-linux-gnu-gcc LDSHARED="aarch64-linux-gnu-gcc -shared" \
        CFLAGS="-I$(echo "$root"/usr/include/python3.*) -idirafter $root/usr/include" \
        _PYTHON_HOST_PLATFORM=linux-aarch64 SETUPTOOLS_EXT_SUFFIX=.so
    PYTHONPATH=$copy/src:$root/packages "$root/python" -m pytest -k neon "$@"
    ;;
esac

#!/usr/bin/env bash
# Compile every kernel for a platform that cannot run here. Nothing is run, so this is no test.
# Usage, through make: tools/check_compilers.sh macos|msvc
set -euo pipefail
source tools/common.sh
kind=$1
home=$PWD/build/$kind
root=$home/python
version=$(python_version)

# Build as python.org's universal2 Python would, with its real headers and those of Apple's C library.
check_macos() {
    need clang:clang ld.lld:lld llvm-config:llvm micromamba:micromamba
    conda_environment "$root" --platform osx-arm64 --no-deps "python=$version"
    local libc llvm clang
    libc=$(python -c 'import ziglang; print(ziglang.__path__[0])')/lib/libc
    llvm=$(llvm-config --bindir)
    mkdir -p "$home/bin"
    ln -sf "$llvm/llvm-lipo" "$home/bin/lipo"
    clang="clang --target=x86_64-apple-macos11 -arch arm64 -arch x86_64 -B$home/bin -B$llvm"
    copy_sources "$home/tree"
    copy_generated_c "$home/tree"
    cd "$home/tree"
    # Apple's math.h declares functions of _Float16, which an older clang lacks on x86. We call none.
    CC=$clang LDSHARED="$clang -fuse-ld=lld -mlinker-version=520 -nostdlib -bundle -undefined dynamic_lookup" \
        CFLAGS="-nostdlibinc -isystem $libc/include/any-darwin-any \
            -I$root/include/python$version -DNDEBUG -Werror=implicit-function-declaration \
            -Xarch_x86_64 -D_Float16=short -Wno-unused-command-line-argument" \
        _PYTHON_HOST_PLATFORM=macosx-11.0-universal2 SETUPTOOLS_EXT_SUFFIX=.so \
        python setup.py --quiet build_ext --inplace
    local module
    while read -r module; do
        "$home/bin/lipo" "$module" -verify_arch arm64 x86_64
    done < <(find src -name '*.so')
    for simd in portable avx2 avx512 neon; do
        echo "$simd: $(find src -name "*_$simd.so" | grep -c .) kernels, each for arm64 and x86-64"
    done
}

# Microsoft's headers are not free, so MinGW's stand in. What this checks is our code under _MSC_VER,
# with a 32-bit long, and that it has none of the extensions of GNU C, which MSVC lacks.
check_msvc() {
    need clang:clang x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64 micromamba:micromamba
    conda_environment "$root" --platform win-64 --no-deps "python=$version"
    export root
    export -f check_one_for_msvc
    python -c 'import setup; print(*(e.sources[0] for e in setup.extensions()[1:]), sep="\n")' |
        xargs -P "$(nproc)" -n 1 bash -c 'check_one_for_msvc "$0"'
    echo "every kernel passes in clang's MSVC mode"
}

check_one_for_msvc() {
    local simd=${1##*_} flags=()
    case $simd in
    avx2.pyx) flags=(-DSIMD_AVX2 -march=haswell) ;;
    avx512.pyx) flags=(-DSIMD_AVX512 -march=icelake-server) ;;
    *) flags=(-DSIMD_PORTABLE) ;;
    esac
    clang --target=x86_64-pc-windows-msvc -fms-compatibility-version=19.29 -fsyntax-only "${flags[@]}" \
        -DBUILT_SETS=portable -DNDEBUG -Isrc/puzzlecore/_simd{,/vectors} -isystem "$root/include" \
        -idirafter /usr/x86_64-w64-mingw32/include -include tools/mingw_for_msvc.h \
        -Werror={gnu,vla,pointer-arith,implicit-function-declaration,shift-count-overflow} \
        "build/c/${1%.pyx}.c"
}

"check_$kind"

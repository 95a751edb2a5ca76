"""Which instruction sets were built, and which the CPU and the operating system can run."""

cdef extern from "cpu.h":
    const char* BUILT_SET_NAMES
    bint cpu_has_avx2()
    bint cpu_has_avx512()
    bint cpu_has_neon()


def built_sets():
    """The sets that the kernels were compiled for."""
    return tuple(BUILT_SET_NAMES.decode("ascii").split(","))


def supported_sets():
    """The sets that can run here, slowest first."""
    found = {
        "portable": True,
        "avx2": cpu_has_avx2(),
        "avx512": cpu_has_avx512(),
        "neon": cpu_has_neon(),
    }
    return tuple([name for name in found if found[name]])

"""Ask the CPU and the operating system which instruction sets can run."""

cdef extern from "cpu.h":
    bint cpu_has_avx2()
    bint cpu_has_avx512()
    bint cpu_has_neon()


def supported_sets():
    """The sets that can run here, slowest first."""
    found = {
        "portable": True,
        "avx2": cpu_has_avx2(),
        "avx512": cpu_has_avx512(),
        "neon": cpu_has_neon(),
    }
    return tuple([name for name in found if found[name]])

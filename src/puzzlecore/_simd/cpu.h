/* Which instruction sets the CPU has and the operating system saves across a switch of tasks. */
#pragma once
#include <stdint.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

/* setup.py defines BUILT_SETS as the names of the sets that it builds, between commas. */
#define QUOTED(...) #__VA_ARGS__
#define VALUE_OF(...) QUOTED(__VA_ARGS__)
#define BUILT_SET_NAMES VALUE_OF(BUILT_SETS)

#if defined(__x86_64__) || defined(_M_X64)

typedef struct { uint32_t eax, ebx, ecx, edx; } CpuLeaf;

#ifdef _MSC_VER
#include <intrin.h>
static CpuLeaf cpu_leaf(int number) {
    int found[4];
    __cpuidex(found, number, 0);
    CpuLeaf leaf = {found[0], found[1], found[2], found[3]};
    return leaf;
}
static uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>
static CpuLeaf cpu_leaf(int number) {
    CpuLeaf leaf;
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
    return leaf;
}
static uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static int has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static int cpu_has_avx2(void) {
    const uint32_t popcnt = 1u << 23, osxsave = 1u << 27, avx = 1u << 28;
    const uint32_t bmi1 = 1u << 3, avx2 = 1u << 5, bmi2 = 1u << 8, xmm_and_ymm = 0x06;
    return cpu_leaf(0).eax >= 7 && has_all(cpu_leaf(1).ecx, popcnt | osxsave | avx) &&
           has_all(saved_registers(), xmm_and_ymm) && has_all(cpu_leaf(7).ebx, bmi1 | avx2 | bmi2);
}

static int system_saves_zmm(void) {
#ifdef __APPLE__ /* It starts to save them at their first use, so the CPU cannot tell yet. */
    int saves = 0;
    size_t size = sizeof saves;
    return sysctlbyname("hw.optional.avx512f", &saves, &size, NULL, 0) == 0 && saves;
#else
    const uint32_t masks_and_zmm = 0xe0;
    return has_all(saved_registers(), masks_and_zmm);
#endif
}

static int cpu_has_avx512(void) {
#ifdef EMULATE_AVX512
    return cpu_has_avx2();
#else
    const uint32_t f = 1u << 16, dq = 1u << 17, bw = 1u << 30, vl = 1u << 31;
    const uint32_t vbmi = 1u << 1, vbmi2 = 1u << 6, vpopcntdq = 1u << 14;
    return cpu_has_avx2() && system_saves_zmm() && has_all(cpu_leaf(7).ebx, f | dq | bw | vl) &&
           has_all(cpu_leaf(7).ecx, vbmi | vbmi2 | vpopcntdq);
#endif
}

#else
static int cpu_has_avx2(void) { return 0; }
static int cpu_has_avx512(void) { return 0; }
#endif

static int cpu_has_neon(void) {
#if defined(__aarch64__) || defined(_M_ARM64)
    return 1;
#else
    return 0;
#endif
}

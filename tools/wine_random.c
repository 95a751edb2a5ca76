/* bcryptprimitives.dll, which Windows has and Wine 8 lacks. Libraries written in Rust need it. */
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
    return RtlGenRandom(data, (ULONG)size);
}

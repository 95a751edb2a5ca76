/* Lets MinGW's C library stand in for Microsoft's, when clang poses as MSVC. Its headers are read
 * here as GNU C, so that all later code sees _MSC_VER and no __GNUC__. */
#pragma clang system_header
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#define __CRT__NO_INLINE
#define _INC_SETJMP
typedef char jmp_buf[256];
#include <_mingw.h>
#define __MINGW_IMPORT extern
#include <assert.h>
#include <basetsd.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <io.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <wchar.h>
#undef __forceinline
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __MINGW32__
#undef __MINGW64__

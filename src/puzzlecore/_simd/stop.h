/* The flag that ends a run. */
#pragma once
#include "compiler.h"

/* Another thread sets the flag, so every poll must read it anew. */
PRIMITIVE int stop_requested(const char *flag) { return *(const volatile char *)flag; }

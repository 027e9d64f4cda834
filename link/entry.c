/* The pattern for one member of libiosonde.a: build-archive copies its object for each function of
 * MPI, HDF5 and so on, with other names. A program thus needs the real function exactly where it
 * would without us, and the tests of configure and CMake keep their results. */
#include "link/linked.h"

#define FUNCTION "FunctionName____________________________________________________"
#define LIBRARY "LibraryName_____________________________________________________"

FRAMELESS(".globl", "__wrap_" FUNCTION, JUMP "iosonde_wrap_" FUNCTION)
NEEDED_SYMBOL(FunctionName____________________________________________________, "__real_" FUNCTION)

/* Brings in the functions that the layer's hooks call. */
__asm__(".globl iosonde_needs_" LIBRARY);

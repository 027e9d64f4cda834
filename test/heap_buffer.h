/* The buffers' own code, but with no more room than is asked for. */
#include "test/heap.h"

#define round_up(size, unit) (size)
#include "common/buffer.c" // NOLINT(bugprone-suspicious-include)
#undef round_up

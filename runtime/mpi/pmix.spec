# MPI's fence in the launcher's store. Open MPI 4 may hold a copy of PMIx of its own.
copies PMIx_Init
missing PMIX_GENERAL_ERROR
include "runtime/mpi/pmix.h"

kind fence
    mode   unmeasured
    own_if false
    before pmix_before_fence(copy, processes, process_count, options, option_count)
    int PMIx_Fence(const void *processes, size_t process_count, const void *options, size_t option_count);
    int PMIx_Fence_nb(const void *processes, size_t process_count, const void *options, size_t option_count, void *when_done, void *context);

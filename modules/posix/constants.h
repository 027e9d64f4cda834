#ifndef IOSONDE_POSIX_CONSTANTS_H
#define IOSONDE_POSIX_CONSTANTS_H

#include "runtime/trace.h"

extern struct name_table access_flags, access_modes, advice_kinds, allocation_flags, at_flags,
    buffering_modes, descriptor_flags, directories, fcntl_commands, flock_operations,
    ioctl_requests, list_waits, lockf_commands, map_flags, map_sync_flags, open_flags, protections,
    range_sync_flags, rename_flags, seek_origins, splice_flags, system_calls, unlink_flags,
    vector_flags;

#endif

/* The names that a trace gives to the constants of POSIX and STDIO calls. */
#include "modules/posix/constants.h"

#include <aio.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#define C NAMED_CONSTANT
#define F NAMED_FLAG

NAME_TABLE(open_flags, NAMED_FIELD(O_ACCMODE, O_RDONLY), NAMED_FIELD(O_ACCMODE, O_WRONLY),
           NAMED_FIELD(O_ACCMODE, O_RDWR), F(O_CREAT), F(O_EXCL), F(O_NOCTTY), F(O_TRUNC),
           F(O_APPEND), F(O_NONBLOCK), F(O_SYNC), F(O_DSYNC), F(O_ASYNC), F(O_DIRECT), F(O_TMPFILE),
           F(O_DIRECTORY), F(O_NOFOLLOW), F(O_NOATIME), F(O_CLOEXEC), F(O_PATH));
NAME_TABLE(descriptor_flags, F(O_APPEND), F(O_SYNC), F(O_CLOEXEC));
NAME_TABLE(directories, C(AT_FDCWD));
NAME_TABLE(at_flags, F(AT_SYMLINK_NOFOLLOW), F(AT_SYMLINK_FOLLOW), F(AT_NO_AUTOMOUNT),
           F(AT_EMPTY_PATH), F(AT_STATX_FORCE_SYNC), F(AT_STATX_DONT_SYNC));
NAME_TABLE(unlink_flags, F(AT_REMOVEDIR));
NAME_TABLE(access_flags, F(AT_EACCESS), F(AT_SYMLINK_NOFOLLOW), F(AT_EMPTY_PATH));
NAME_TABLE(access_modes, C(F_OK), F(R_OK), F(W_OK), F(X_OK));
NAME_TABLE(rename_flags, F(RENAME_NOREPLACE), F(RENAME_EXCHANGE), F(RENAME_WHITEOUT));
NAME_TABLE(seek_origins, C(SEEK_SET), C(SEEK_CUR), C(SEEK_END), C(SEEK_DATA), C(SEEK_HOLE));
NAME_TABLE(vector_flags, F(RWF_HIPRI), F(RWF_DSYNC), F(RWF_SYNC), F(RWF_NOWAIT), F(RWF_APPEND));
NAME_TABLE(fcntl_commands, C(F_DUPFD), C(F_DUPFD_CLOEXEC), C(F_SETFL), C(F_GETLK), C(F_SETLK),
           C(F_SETLKW), C(F_OFD_GETLK), C(F_OFD_SETLK), C(F_OFD_SETLKW), C(F_GETOWN), C(F_SETOWN),
           C(F_GETLEASE), C(F_SETLEASE), C(F_NOTIFY), C(F_ADD_SEALS), C(F_GET_SEALS));
NAME_TABLE(flock_operations, F(LOCK_SH), F(LOCK_EX), F(LOCK_UN), F(LOCK_NB));
NAME_TABLE(lockf_commands, C(F_ULOCK), C(F_LOCK), C(F_TLOCK), C(F_TEST));
NAME_TABLE(advice_kinds, C(POSIX_FADV_NORMAL), C(POSIX_FADV_RANDOM), C(POSIX_FADV_SEQUENTIAL),
           C(POSIX_FADV_WILLNEED), C(POSIX_FADV_DONTNEED), C(POSIX_FADV_NOREUSE));
NAME_TABLE(allocation_flags, F(FALLOC_FL_KEEP_SIZE), F(FALLOC_FL_PUNCH_HOLE),
           F(FALLOC_FL_COLLAPSE_RANGE), F(FALLOC_FL_ZERO_RANGE), F(FALLOC_FL_INSERT_RANGE),
           F(FALLOC_FL_UNSHARE_RANGE));
NAME_TABLE(range_sync_flags, F(SYNC_FILE_RANGE_WAIT_BEFORE), F(SYNC_FILE_RANGE_WRITE),
           F(SYNC_FILE_RANGE_WAIT_AFTER));
NAME_TABLE(map_sync_flags, F(MS_ASYNC), F(MS_SYNC), F(MS_INVALIDATE));
NAME_TABLE(protections, C(PROT_NONE), F(PROT_READ), F(PROT_WRITE), F(PROT_EXEC));
NAME_TABLE(map_flags, F(MAP_SHARED_VALIDATE), F(MAP_SHARED), F(MAP_PRIVATE), F(MAP_FIXED),
           F(MAP_LOCKED), F(MAP_NORESERVE), F(MAP_POPULATE), F(MAP_NONBLOCK), F(MAP_HUGETLB),
           F(MAP_SYNC), F(MAP_FIXED_NOREPLACE));
NAME_TABLE(splice_flags, F(SPLICE_F_MOVE), F(SPLICE_F_NONBLOCK), F(SPLICE_F_MORE));
NAME_TABLE(ioctl_requests, C(FICLONE), C(FICLONERANGE));
NAME_TABLE(list_waits, C(LIO_WAIT), C(LIO_NOWAIT));
NAME_TABLE(buffering_modes, C(_IOFBF), C(_IOLBF), C(_IONBF));
NAME_TABLE(system_calls, C(SYS_read), C(SYS_write), C(SYS_pread64), C(SYS_pwrite64), C(SYS_readv),
           C(SYS_writev), C(SYS_preadv), C(SYS_pwritev), C(SYS_preadv2), C(SYS_pwritev2),
           C(SYS_lseek), C(SYS_fsync), C(SYS_fdatasync), C(SYS_getdents64), C(SYS_io_submit),
           C(SYS_io_getevents), C(SYS_io_uring_setup), C(SYS_openat), C(SYS_openat2), C(SYS_close),
           C(SYS_dup), C(SYS_dup3), C(SYS_statx), C(SYS_renameat2), C(SYS_copy_file_range),
           C(SYS_splice), C(SYS_sendfile));

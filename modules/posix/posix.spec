# glibc's file calls on descriptors and paths, under all their names, and libaio's.
layer posix
library libc
include <sys/mman.h>
include "runtime/mpi/pmi.h"
include "modules/posix/constants.h"
include "modules/posix/posix.h"

show fd,stream,path file
show directory,from_directory,to_directory,source_directory named directories
show whence     named seek_origins
show advice     named advice_kinds
show va_list    hidden

# ---- Opening and closing

kind open
    frame inline
    show  mode octal = posix_takes_mode(flags) ? mode : ABSENT
    show  flags named open_flags
    show  extra named descriptor_flags
    mode  always
    after posix_open(call, result, directory, path, flags, mode)
    let   directory = AT_FDCWD; mode = 0
    int {,__}open{,64}(const char *path, int flags, ... mode_t mode);
    int openat{,64}(int directory, const char *path, int flags, ... mode_t mode);
    int __open{,64}_2(const char *path, int flags);
    int __openat{,64}_2(int directory, const char *path, int flags);
    int creat{,64}(const char *path, mode_t mode); flags = O_CREAT | O_WRONLY | O_TRUNC
    int mkstemp{,64}(char *path); flags = O_CREAT; mode = 0600
    int mkstemps{,64}(char *path, int suffix_size); flags = O_CREAT; mode = 0600
    int mkostemp{,64}(char *path, int extra); flags = O_CREAT | extra; mode = 0600
    int mkostemps{,64}(char *path, int suffix_size, int extra); flags = O_CREAT | extra; mode = 0600

kind open_nameless like open
    after posix_open_nameless(call, result, flags, mode)
    int shm_open(const char *name, int flags, mode_t mode);
    int open_by_handle_at(int mount, void *handle, int flags);

kind close
    frame inline
    mode   always
    state  const struct spool_file *
    before *state = descriptor_forget(fd)
    after  posix_close(call, *state)
    int {,__}close(int fd);

kind close_many
    mode   unmeasured
    before posix_close_many(first, last, flags)
    int close_range(unsigned first, unsigned last, int flags);
    void closefrom(int lowest); first = lowest < 0 ? 0 : (unsigned)lowest; last = UINT_MAX; flags = 0

kind dup
    show  flags named descriptor_flags
    mode  always
    after posix_dup(call, result, fd)
    int dup(int fd);
    int {,__}dup2(int fd, int copy);
    int dup3(int fd, int copy, int flags);

kind fcntl
    show  command named fcntl_commands
    show  argument pointer
    mode    always
    only_if posix_fcntl_matters(fd, command)
    after   posix_fcntl(call, result, fd, command, argument)
    error   result == -1 ? errno : 0
    int fcntl|fcntl64|__fcntl(int fd, int command, ... long argument);

kind fileno
    only_if posix_stream_is_file(stream)
    after   posix_fileno(call, result)
    int fileno{,_unlocked}(FILE *stream);

# ---- Reading and writing

kind read
    frame registers
    only_if descriptor_is_watched(fd)
    after   posix_transfer(call, READING, result, fd, (uintptr_t)buffer, offset)
    let     offset = AT_CURSOR
    ssize_t {,__}read(int fd, void *buffer, size_t size);
    ssize_t __read_chk(int fd, void *buffer, size_t size, size_t capacity);
    ssize_t pread{,64}|__pread64(int fd, void *buffer, size_t size, off_t offset);
    ssize_t __pread{,64}_chk(int fd, void *buffer, size_t size, off_t offset, size_t capacity);

kind write like read
    after posix_transfer(call, WRITING, result, fd, (uintptr_t)buffer, offset)
    ssize_t __write(int fd, const void *buffer, size_t size);
    ssize_t pwrite{,64}|__pwrite64(int fd, const void *buffer, size_t size, off_t offset);

kind write_or_send like write
    only_if descriptor_is_watched(fd) || pmi_overhear(fd, buffer, size)
    ssize_t write(int fd, const void *buffer, size_t size);

kind read_vector like read
    frame inline
    show  flags named vector_flags
    after posix_read(call, result, fd, result < 0 ? 0 : posix_addresses(vector, count), offset)
    ssize_t readv(int fd, const struct iovec *vector, int count);
    ssize_t preadv{,64}(int fd, const struct iovec *vector, int count, off_t offset);
    ssize_t preadv2|preadv64v2(int fd, const struct iovec *vector, int count, off_t offset, int flags);

kind write_vector like read
    frame inline
    show  flags named vector_flags
    after posix_write(call, result, fd, result < 0 ? 0 : posix_addresses(vector, count), offset)
    ssize_t writev(int fd, const struct iovec *vector, int count);
    ssize_t pwritev{,64}(int fd, const struct iovec *vector, int count, off_t offset);
    ssize_t pwritev2|pwritev64v2(int fd, const struct iovec *vector, int count, off_t place, int flags); \
        offset = posix_write_offset(place, flags)

kind print like write
    frame shared
    show  format pointer
    let   buffer = NULL
    int dprintf(int fd, const char *format, ...); next = vdprintf
    int vdprintf(int fd, const char *format, va_list list);
    int __dprintf_chk(int fd, int check, const char *format, ...); next = __vdprintf_chk
    int __vdprintf_chk(int fd, int check, const char *format, va_list list);

kind copy
    show  flags named splice_flags
    only_if descriptor_is_watched(from) | descriptor_is_watched(to)
    after   posix_copy(call, result, from, from_offset, to, to_offset)
    ssize_t copy_file_range|splice(int from, off_t *from_offset, int to, off_t *to_offset, size_t size, unsigned flags);
    ssize_t sendfile{,64}(int to, int from, off_t *from_offset, size_t size); to_offset = NULL

kind seek like read
    frame inline
    after posix_seek(call, result, fd)
    error result == -1 ? errno : 0
    off_t lseek{,64}|__lseek|llseek(int fd, off_t offset, int whence);

kind map
    show  protection named protections
    show  flags named map_flags
    only_if !(flags & MAP_ANONYMOUS) && descriptor_is_watched(fd)
    after   posix_map(call, fd, size)
    error   result == MAP_FAILED ? errno : 0
    void *mmap{,64}(void *address, size_t size, int protection, int flags, int fd, off_t offset);

kind ioctl
    show  request named ioctl_requests
    only_if posix_ioctl_matters(fd, request)
    after   posix_on_descriptor(call, fd, OP_CLONE)
    error   result == -1 ? errno : 0
    int ioctl(int fd, unsigned long request, ... void *argument);

# ---- Other calls on a descriptor

kind on_descriptor like read
    frame shared
    show  range_flags named range_sync_flags
    show  allocation named allocation_flags
    show  lock named flock_operations
    show  command named lockf_commands
    after posix_on_descriptor(call, fd, operation)
    let   operation = OP_OTHER
    int fsync(int fd); operation = OP_FSYNC
    int fdatasync(int fd); operation = OP_FDATASYNC
    int syncfs(int fd); operation = OP_OTHER_SYNC
    int sync_file_range(int fd, off_t offset, off_t size, unsigned range_flags); operation = OP_OTHER_SYNC
    int fstat{,64}(int fd, void *status); operation = OP_STAT
    int __fxstat{,64}(int version, int fd, void *status); operation = OP_STAT
    int ftruncate{,64}(int fd, off_t size); operation = OP_TRUNCATE
    int fallocate{,64}(int fd, int allocation, off_t offset, off_t size); operation = OP_ALLOCATE
    int flock(int fd, int lock); operation = OP_LOCK
    int lockf{,64}(int fd, int command, off_t size); operation = OP_LOCK
    ssize_t getdents64(int fd, void *buffer, size_t size); operation = OP_READ_DIRECTORY
    ssize_t getdirentries{,64}(int fd, void *buffer, size_t size, off_t *base); operation = OP_READ_DIRECTORY
    ssize_t readahead(int fd, off_t offset, size_t size);
    int fstatfs{,64}|fstatvfs{,64}(int fd, void *status);
    int fchmod(int fd, mode_t mode);
    int fchown(int fd, uid_t user, gid_t group);
    int futimens|futimes(int fd, const void *times);
    ssize_t fgetxattr(int fd, const char *name, void *value, size_t size);
    int fsetxattr(int fd, const char *name, const void *value, size_t size, int flags);
    ssize_t flistxattr(int fd, char *list, size_t size);
    int fremovexattr(int fd, const char *name);

kind returns_errno like on_descriptor
    error result
    int posix_fallocate{,64}(int fd, off_t offset, off_t size); operation = OP_ALLOCATE
    int posix_fadvise{,64}(int fd, off_t offset, off_t size, int advice);

kind on_no_file
    show  flags named map_sync_flags
    after posix_on_no_file(call, operation)
    let   operation = OP_OTHER_SYNC
    void sync(void);
    int msync(void *address, size_t size, int flags);
    int shm_unlink(const char *name); operation = OP_UNLINK

# ---- Calls on a path

kind on_path
    show  access named access_modes
    after posix_on_path(call, directory, path, link, operation)
    let   directory = AT_FDCWD; link = FOLLOW_LINK; operation = OP_OTHER
    int stat{,64}(const char *path, void *status); operation = OP_STAT
    int __xstat{,64}(int version, const char *path, void *status); operation = OP_STAT
    int truncate{,64}(const char *path, off_t size); operation = OP_TRUNCATE
    int access|eaccess|euidaccess(const char *path, int access);
    int statfs{,64}|__statfs|statvfs{,64}(const char *path, void *status);
    int chmod(const char *path, mode_t mode);
    int chown(const char *path, uid_t user, gid_t group);
    int utime|utimes(const char *path, const void *times);
    int futimesat(int directory, const char *path, const void *times);
    ssize_t getxattr(const char *path, const char *name, void *value, size_t size);
    int setxattr(const char *path, const char *name, const void *value, size_t size, int flags);
    ssize_t listxattr(const char *path, char *list, size_t size);
    int removexattr(const char *path, const char *name);
    char *realpath(const char *path, char *resolved);
    char *__realpath_chk(const char *path, char *resolved, size_t capacity);
    char *canonicalize_file_name(const char *path);
    int scandir{,64}(const char *path, void *list, void *filter, void *order); operation = OP_READ_DIRECTORY
    int scandirat{,64}(int directory, const char *path, void *list, void *filter, void *order); operation = OP_READ_DIRECTORY

kind on_path_with_flags like on_path
    show  flags named at_flags
    show  how named access_flags
    let link = flags & AT_SYMLINK_NOFOLLOW ? KEEP_LINK : FOLLOW_LINK
    int fstatat{,64}(int directory, const char *path, void *status, int flags); operation = OP_STAT
    int __fxstatat{,64}(int version, int directory, const char *path, void *status, int flags); operation = OP_STAT
    int name_to_handle_at(int directory, const char *path, void *handle, int *mount, int flags); \
        link = flags & AT_SYMLINK_FOLLOW ? FOLLOW_LINK : KEEP_LINK
    int statx(int directory, const char *path, int flags, unsigned mask, void *status); operation = OP_STAT
    int faccessat(int directory, const char *path, int access, int how); \
        link = how & AT_SYMLINK_NOFOLLOW ? KEEP_LINK : FOLLOW_LINK
    int fchmodat(int directory, const char *path, mode_t mode, int flags);
    int fchownat(int directory, const char *path, uid_t user, gid_t group, int flags);
    int utimensat(int directory, const char *path, const void *times, int flags);

kind on_name like on_path
    show  removal named unlink_flags
    show  link_flags named at_flags
    let link = KEEP_LINK
    int lstat{,64}(const char *path, void *status); operation = OP_STAT
    int __lxstat{,64}(int version, const char *path, void *status); operation = OP_STAT
    int unlink|remove(const char *path); operation = OP_UNLINK
    int unlinkat(int directory, const char *path, int removal); operation = removal & AT_REMOVEDIR ? OP_RMDIR : OP_UNLINK
    int rmdir(const char *path); operation = OP_RMDIR
    int mkdir(const char *path, mode_t mode); operation = OP_MKDIR; link = NO_LINK
    int mkdirat(int directory, const char *path, mode_t mode); operation = OP_MKDIR; link = NO_LINK
    char *mkdtemp(char *path); operation = OP_MKDIR
    int mkfifo(const char *path, mode_t mode); operation = OP_LINK
    int mkfifoat(int directory, const char *path, mode_t mode); operation = OP_LINK
    int mknod(const char *path, mode_t mode, dev_t device); operation = OP_LINK
    int mknodat(int directory, const char *path, mode_t mode, dev_t device); operation = OP_LINK
    int __xmknod(int version, const char *path, mode_t mode, dev_t *device); operation = OP_LINK
    int __xmknodat(int version, int directory, const char *path, mode_t mode, dev_t *device); operation = OP_LINK
    ssize_t readlink(const char *path, char *buffer, size_t size);
    ssize_t readlinkat(int directory, const char *path, char *buffer, size_t size);
    ssize_t __readlink_chk(const char *path, char *buffer, size_t size, size_t capacity);
    ssize_t __readlinkat_chk(int directory, const char *path, char *buffer, size_t size, size_t capacity);
    int lchmod(const char *path, mode_t mode);
    int lchown(const char *path, uid_t user, gid_t group);
    int lutimes(const char *path, const void *times);
    ssize_t lgetxattr(const char *path, const char *name, void *value, size_t size);
    int lsetxattr(const char *path, const char *name, const void *value, size_t size, int flags);
    ssize_t llistxattr(const char *path, char *list, size_t size);
    int lremovexattr(const char *path, const char *name);

kind link like on_name
    mode  always
    after posix_link(call, directory, path)
    int link(const char *source, const char *path);
    int linkat(int source_directory, const char *source, int directory, const char *path, int link_flags);

kind symlink like on_name
    mode  always
    after posix_symlink(call, directory, path)
    int symlink(const char *text, const char *path);
    int symlinkat(const char *text, int directory, const char *path);

kind rename
    show  from file
    show  flags named rename_flags
    mode  always
    after posix_rename(call, from_directory, from, to_directory, to, flags)
    let   flags = 0
    int rename(const char *from, const char *to); from_directory = AT_FDCWD; to_directory = AT_FDCWD
    int renameat(int from_directory, const char *from, int to_directory, const char *to);
    int renameat2(int from_directory, const char *from, int to_directory, const char *to, unsigned flags);

kind change_directory
    mode  always
    after posix_change_directory(call, directory, path, is_root)
    let   is_root = false
    int chdir(const char *path); directory = AT_FDCWD
    int chroot(const char *path); directory = AT_FDCWD; is_root = true
    int fchdir(int directory); path = NULL

# ---- Directory streams and walks

kind open_directory
    mode  always
    after posix_open_directory(call, result, path)
    DIR *opendir(const char *path);

kind adopt_directory like on_descriptor
    DIR *fdopendir(int fd); operation = OP_OPEN_DIRECTORY

kind read_directory
    only_if stream && descriptor_is_watched(dirfd(stream))
    after   posix_on_descriptor(call, dirfd(stream), operation)
    error   0
    let     operation = OP_READ_DIRECTORY
    void *readdir{,64}(DIR *stream);
    int readdir{,64}_r(DIR *stream, void *entry, void **found);
    void rewinddir(DIR *stream); operation = OP_OTHER
    void seekdir(DIR *stream, long place); operation = OP_OTHER

kind close_directory like close
    only_if stream
    before  *state = descriptor_forget(dirfd(stream))
    after   posix_close_directory(call, *state)
    int closedir(DIR *stream);

kind walk
    show  path text
    mode   unmeasured
    before posix_begin_walk(path)
    int ftw{,64}(const char *path, void *visit, int depth);
    int nftw{,64}(const char *path, void *visit, int depth, int flags);

kind step_through_tree like on_no_file
    show  flags signed
    mode   always
    before names_distrust_working_directory()
    error  0
    let    operation = OP_READ_DIRECTORY
    void *fts{,64}_read(void *tree);
    void *fts{,64}_children(void *tree, int flags);
    int fts{,64}_close(void *tree); operation = OP_OTHER

kind glob like on_no_file
    show  flags signed
    error 0
    int glob{,64}(const char *pattern, int flags, void *on_error, void *found); operation = OP_READ_DIRECTORY

# ---- Asynchronous I/O

kind aio_start
    only_if descriptor_is_watched(request->aio_fildes)
    state   struct aio_batch
    before  posix_aio_expect(request, direction, state)
    after   posix_aio_started(call, request, state)
    int aio_read{,64}(struct aiocb *request); direction = READING
    int aio_write{,64}(struct aiocb *request); direction = WRITING

kind aio_start_list
    show  wait named list_waits
    only_if count > 0
    state   struct aio_batch
    before  posix_aio_expect_list(state, requests, count)
    after   posix_aio_started_list(call, state, requests, count, wait)
    int lio_listio{,64}(int wait, struct aiocb *const *requests, int count, void *signal);

kind aio_sync like on_descriptor
    state  int
    before *state = request->aio_fildes
    only_if descriptor_is_watched(request->aio_fildes)
    after  posix_on_descriptor(call, *state, OP_OTHER_SYNC)
    int aio_fsync{,64}(int how, struct aiocb *request);

kind aio_wait
    state   struct aio_batch
    only_if posix_aio_find_awaited(state, requests, count)
    after   posix_aio_suspended(call, state, requests, count)
    error   0
    int aio_suspend{,64}(struct aiocb *const *requests, int count, const void *timeout);

kind aio_result
    mode      unmeasured
    after     posix_aio_check(request)
    traced_if !posix_aio_is_awaited_by_mpi(request)
    int aio_error{,64}(const struct aiocb *request);
    ssize_t aio_return{,64}(struct aiocb *request);

# ---- Raw system calls, which a program makes where glibc has no function

kind syscall
    show  number named system_calls
    mode    always
    only_if posix_syscall_matters(call, number, a, b)
    state   struct syscall_state
    before  posix_before_syscall(number, (const long[]){a, b, c}, state)
    after   posix_after_syscall(call, result, number, (const long[]){a, b, c, d, e, f}, state)
    error   result == -1 ? errno : 0
    long syscall(long number, long a, long b, long c, long d, long e, long f);

/* Calls on descriptors and paths, whose counters are known. */
#include <aio.h>
#include <dirent.h>
#include <linux/io_uring.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "oracle.h"

static _Alignas(4096) char block[1 << 16];

static void copies(void)
{
    int from = create("from"), ends[2];
    off_t source = 100, target = 5000;
    put(from, 1000);
    CHECK(copy_file_range(from, &source, create("range"), &target, 9999, 0) == 900);
    lseek(from, 0, SEEK_SET);
    CHECK(sendfile(create("sent"), from, NULL, 300) == 300);
    CHECK(!pipe(ends) && splice(from, NULL, ends[1], NULL, 200, 0) == 200);
    CHECK(splice(ends[0], NULL, create("spliced"), NULL, 200, 0) == 200);
    EXPECT("from", "POSIX_READS=3 POSIX_BYTES_READ=1400 POSIX_CONSEC_READS=1");
    EXPECT("range", "POSIX_WRITES=1 POSIX_BYTES_WRITTEN=900 POSIX_MAX_BYTE_WRITTEN=5899");
    EXPECT("sent", "POSIX_WRITES=1 POSIX_BYTES_WRITTEN=300");
    EXPECT("spliced", "POSIX_WRITES=1 POSIX_BYTES_WRITTEN=200 POSIX_READS=0");
}

static void raw_calls(void)
{
    struct iovec vector = {block, 10};
    long fd = syscall(SYS_openat, AT_FDCWD, "raw", O_RDWR | O_CREAT, 0644);
    CHECK(syscall(SYS_write, fd, block, 10) == 10 && syscall(SYS_writev, fd, &vector, 1) == 10);
    CHECK(syscall(SYS_pwritev, fd, &vector, 1, 90L, 0L) == 10);
    CHECK(syscall(SYS_pwritev2, fd, &vector, 1, 0L, 0L, RWF_APPEND) == 10);
    CHECK(syscall(SYS_readv, fd, &vector, 1) == 10 &&
          syscall(SYS_preadv, fd, &vector, 1, 50L, 0L) == 10);
    CHECK(syscall(SYS_sendfile, create("sent"), fd, NULL, 5L) == 5);
    syscall(SYS_close, fd);
    EXPECT("raw", "POSIX_OPENS=1 POSIX_CLOSES=1 POSIX_BYTES_WRITTEN=40 POSIX_BYTES_READ=25 "
                  "POSIX_MAX_BYTE_WRITTEN=109 POSIX_MAX_BYTE_READ=59");
}

static void await_request(const struct aiocb *request)
{
    CHECK(!aio_suspend(&request, 1, NULL));
}

static void posix_aio(void)
{
    int fd = create("aio");
    struct aiocb request = {.aio_fildes = fd, .aio_buf = block, .aio_nbytes = 1000};
    CHECK(!aio_write(&request));
    await_request(&request);
    CHECK(!aio_error(&request) && aio_return(&request) == 1000);
    request.aio_offset = 600;
    CHECK(!aio_read(&request));
    while (aio_error(&request) == EINPROGRESS)
        continue;
    EXPECT("aio", "POSIX_WRITES=1 POSIX_BYTES_WRITTEN=1000 POSIX_READS=1 POSIX_BYTES_READ=400");

    request.aio_fildes = create("listed");
    request.aio_lio_opcode = LIO_WRITE;
    struct aiocb second = request, *list[] = {&request, NULL, &second};
    second.aio_offset = 5000;
    CHECK(lio_listio(-1, list, 3, NULL) == -1 && !lio_listio(LIO_WAIT, list, 3, NULL));
    EXPECT("listed", "POSIX_WRITES=2 POSIX_BYTES_WRITTEN=2000 POSIX_MAX_BYTE_WRITTEN=5999 "
                     "POSIX_AIO_UNFINISHED=0");

    request.aio_fildes = create("only-awaited");
    for (int i = 0; i < 3; i++) {
        CHECK(!aio_write(&request));
        await_request(&request);
    }
    EXPECT("only-awaited", "POSIX_WRITES=3 POSIX_BYTES_WRITTEN=3000 POSIX_AIO_UNFINISHED=0");
}

static void failures(void)
{
    put_in("short", 100);
    int fd = open("short", O_RDONLY);
    CHECK(read(fd, block, 4096) == 100 && read(fd, block, 4096) == 0);
    CHECK(write(fd, block, 10) == -1 && errno == EBADF);
    CHECK(pread(fd, block, 10, -5) == -1 && lseek(fd, -1, SEEK_SET) == -1);
    CHECK(open("short", O_CREAT | O_EXCL, 0600) == -1 && errno == EEXIST);
    EXPECT("short", "POSIX_READS=2 POSIX_BYTES_READ=100 POSIX_WRITES=1 POSIX_SEEKS=0 POSIX_OPENS=2 "
                    "POSIX_FAILED_CALLS=4 POSIX_FAILED_EBADF=1 POSIX_FAILED_EINVAL=2 "
                    "POSIX_FAILED_EEXIST=1");
    CHECK(open("missing", O_RDONLY) == -1 && stat("missing", (void *)block) &&
          !fopen("missing", "r"));
    EXPECT("missing", "POSIX_OPENS=0 POSIX_STATS=0 POSIX_FAILED_ENOENT=2 STDIO_FAILED_ENOENT=1");
    const char *volatile nowhere = (const char *)8;
    CHECK(open(nowhere, O_RDONLY) == -1 && errno == EFAULT);
    CHECK(openat(-5, nowhere, -1, 0) == -1 && rename("missing/file", nowhere) == -1);
    CHECK(fstatat(AT_FDCWD, nowhere, (void *)block, -1) == -1 && access(nowhere, -1) == -1);
}

static void offsets(void)
{
    int first = create("two"), second = open("two", O_WRONLY);
    put(first, 100);
    put(second, 30);
    put(first, 100);
    EXPECT("two", "POSIX_MAX_BYTE_WRITTEN=199 POSIX_CONSEC_WRITES=0 POSIX_STRIDE1_STRIDE=70");

    first = create("copied");
    put(first, 100);
    put(fcntl(first, F_DUPFD, 2000 < sysconf(_SC_OPEN_MAX) ? 2000 : 100), 100);
    put(first, 100);
    EXPECT("copied", "POSIX_MAX_BYTE_WRITTEN=299 POSIX_CONSEC_WRITES=2");

    put_in("appended", 100);
    put_in("appended", 100);
    first = open("appended", O_WRONLY);
    fcntl(first, F_SETFL, O_APPEND);
    put(first, 100);
    CHECK(pwrite(first, block, 100, 0) == 100);
    EXPECT("appended", "POSIX_MAX_BYTE_WRITTEN=399 POSIX_CONSEC_WRITES=1");

    first = create("forked");
    put(first, 100);
    pid_t child = fork();
    if (!child) {
        put(first, 50);
        _exit(0);
    }
    await_child(child);
    put(first, 100);
    EXPECT("forked", "POSIX_WRITES=3 POSIX_BYTES_WRITTEN=250 POSIX_MAX_BYTE_WRITTEN=249");

    CHECK(pwrite(create("far"), block, 10, 5L << 30) == 10 && !unlink("far"));
    EXPECT("far", "POSIX_MAX_BYTE_WRITTEN=%ld", (5L << 30) + 9);
}

static void reuse_as_pipe(int fd)
{
    int ends[2];
    CHECK(!pipe(ends) && ends[0] == fd);
    put(ends[1], 7);
    CHECK(read(fd, block, 7) == 7);
}

static void closed_unseen(void)
{
    int fd = create("ranged");
    CHECK(!close_range((unsigned)fd, ~0U, 0));
    reuse_as_pipe(fd);
    closefrom(fd = create("from"));
    reuse_as_pipe(fd);
    fclose(fdopen(fd = create("streamed"), "w"));
    reuse_as_pipe(fd);
    CHECK(!mkdir("listed", 0700));
    closedir(fdopendir(fd = open("listed", O_RDONLY)));
    reuse_as_pipe(fd);
    dup2(create("new"), fd = create("replaced"));
    put(fd, 9);
    EXPECT("*", "POSIX_BYTES_READ=0");
    EXPECT("replaced", "POSIX_BYTES_WRITTEN=0");
    EXPECT("new", "POSIX_BYTES_WRITTEN=9");
}

static void spellings(void)
{
    CHECK(!mkdir("a", 0700) && !mkdir("a/b", 0700) && !symlink("a/b", "deep") &&
          !symlink("a/file", "alias"));
    const char *paths[] = {"alias", "a/file", "./a//file", "a/b/../file", "deep/../file"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        put_in(paths[i], 1);
    int top = open(".", O_RDONLY);
    CHECK(!chdir("deep"));
    put_in("../file", 1);
    put(openat(top, "a/file", O_WRONLY), 1);
    CHECK(!fchdir(top) && !unlink("alias"));
    EXPECT("a/file", "POSIX_WRITES=7 POSIX_UNLINKS=0");
    EXPECT("alias", "POSIX_WRITES=0 POSIX_UNLINKS=1");

    put_in("a/b/moved", 1);
    CHECK(!system("mv a/b c && ln -s ../c a/b"));
    put_in("a/b/moved", 10);
    EXPECT("a/b/moved", "POSIX_BYTES_WRITTEN=1");
    EXPECT("c/moved", "POSIX_BYTES_WRITTEN=10");

    CHECK(!mkdir("old", 0700) && !mkdir("new", 0700) && !symlink("../far", "new/near"));
    put_in("old/near", 1);
    CHECK(!unlink("old/near") && !rename("new", "old"));
    put_in("old/near", 10);
    EXPECT("old/near", "POSIX_BYTES_WRITTEN=1");
    EXPECT("far", "POSIX_BYTES_WRITTEN=10");
}

static void directories_and_locks(void)
{
    CHECK(!mkdir("folder", 0700));
    int fd = create("folder/locked"), calls = 1;
    struct flock lock = {.l_type = F_WRLCK};
    CHECK(!fcntl(fd, F_SETLKW, &lock) && !fcntl(fd, F_GETLK, &lock) && !flock(fd, LOCK_EX));
    DIR *folder = opendir("folder");
    while (readdir(folder))
        calls++;
    CHECK(!renameat(dirfd(folder), "locked", AT_FDCWD, "renamed") && !closedir(folder));
    CHECK(!unlinkat(AT_FDCWD, "folder", AT_REMOVEDIR));
    EXPECT("folder", "POSIX_MKDIRS=1 POSIX_OPENDIRS=1 POSIX_DIR_READS=%d POSIX_RMDIRS=1", calls);
    EXPECT("folder/locked", "POSIX_LOCKS=3 POSIX_RENAME_SOURCES=1");
    EXPECT("renamed", "POSIX_RENAME_TARGETS=1");
}

/* One write from each power of two up to 4096. */
static void alignment(void)
{
    int fd = create("aligned");
    for (int shift = 0; shift <= 12; shift++)
        CHECK(write(fd, block + (1 << shift), 1) == 1);
    EXPECT("aligned", "POSIX_MEM_ALIGNMENT=8 POSIX_MEM_NOT_ALIGNED=3 POSIX_FILE_NOT_ALIGNED=12");
}

static void patterns(void)
{
    int fd = create("strided");
    const off_t places[] = {0, 100, 200, 400, 600, 800, 950, 0};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        CHECK(pwrite(fd, block, 100, places[i]) == 100);
    CHECK(pread(fd, block, 101, 500) == 101 && pwrite(fd, block, 1025, 0) == 1025);
    EXPECT("strided",
           "POSIX_SEQ_WRITES=6 POSIX_CONSEC_WRITES=2 POSIX_SEQ_READS=1 "
           "POSIX_CONSEC_READS=0 POSIX_RW_SWITCHES=2 POSIX_STRIDE1_STRIDE=100 "
           "POSIX_STRIDE1_COUNT=3 POSIX_STRIDE2_STRIDE=50 POSIX_STRIDE3_COUNT=0 "
           "POSIX_ACCESS1_ACCESS=100 POSIX_ACCESS1_COUNT=8 POSIX_ACCESS2_ACCESS=1025 "
           "POSIX_SIZE_WRITE_0_100=8 POSIX_SIZE_READ_100_1K=1 POSIX_SIZE_WRITE_1K_10K=1");
}

/* The common size first comes when the table is already full of others. */
static void many_sizes(void)
{
    int fd = create("sizes");
    for (size_t size = 1; size <= 3000; size++) {
        CHECK(pwrite(fd, block, size, 0) > 0);
        CHECK(size <= 2000 || pwrite(fd, block, 20000, 0) > 0);
    }
    EXPECT("sizes", "POSIX_WRITES=4000 POSIX_SIZE_WRITE_0_100=100 POSIX_SIZE_WRITE_100_1K=924 "
                    "POSIX_SIZE_WRITE_1K_10K=1976 POSIX_SIZE_WRITE_10K_100K=1000 "
                    "POSIX_ACCESS1_ACCESS=20000");
}

static void ring(void)
{
    struct io_uring_params parameters = {0};
    close(create("closed"));
    create("before");
    CHECK(syscall(SYS_io_uring_setup, 4, &parameters) >= 0);
    create("after");
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {
        {"copies", copies},       {"raw", raw_calls},
        {"aio", posix_aio},       {"failures", failures},
        {"offsets", offsets},     {"closed", closed_unseen},
        {"spellings", spellings}, {"directories", directories_and_locks},
        {"alignment", alignment}, {"patterns", patterns},
        {"sizes", many_sizes},    {"ring", ring},
    };
    (void)count;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}

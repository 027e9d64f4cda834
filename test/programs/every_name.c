/* Makes each call under each of its names, on a file of that name. Run it alone with an argument
 * first, to make the files. Every argument fits a word, so one call serves all prototypes. */
#include <dirent.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <wchar.h>

#include "oracle.h"

#define OPENED "POSIX_OPENS=1 POSIX_FAILED_CALLS=0"
#define READ "POSIX_READS=1 POSIX_BYTES_READ=10 POSIX_MAX_BYTE_READ="
#define WROTE "POSIX_WRITES=1 POSIX_BYTES_WRITTEN=10 POSIX_MAX_BYTE_WRITTEN="
#define STAT "POSIX_STATS=1"
#define OTHER "POSIX_OTHER_META_CALLS=1"
#define GOT(bytes) "POSIX_BYTES_READ=0 STDIO_READS=1 STDIO_BYTES_READ=" #bytes
#define PUT(bytes) "POSIX_BYTES_WRITTEN=0 STDIO_WRITES=1 STDIO_BYTES_WRITTEN=" #bytes

#ifdef __x86_64__
#define STAT_VERSION "1"
#else
#define STAT_VERSION "0"
#endif

#if __GLIBC_PREREQ(2, 38)
#define ISO(name) #name " __isoc99_" #name " __isoc23_" #name
#else
#define ISO(name) #name " __isoc99_" #name
#endif

/* An argument is a number or a word that `argument` knows. One after a colon is not passed. */
static const struct {
    const char *names, *arguments, *counters;
} calls[] = {
    {"open open64 __open __open64 __open_2 __open64_2", "path 0", OPENED},
    {"openat openat64 __openat_2 __openat64_2", "here path 0", OPENED},
    {"creat creat64", "new 0640", OPENED " POSIX_MODE=416"},
    {"mkstemp mkstemp64 mkstemps mkstemps64 mkostemp mkostemp64 mkostemps mkostemps64",
     "template 0 0", OPENED},
    {"close __close", "fd", "POSIX_CLOSES=1"},
    {"dup", "fd", "POSIX_DUPS=1 POSIX_OPENS=2"},
    {"dup2 __dup2 dup3", "fd 900 0", "POSIX_DUPS=1"},
    {"fcntl fcntl64 __fcntl", "fd 0 0", "POSIX_DUPS=1"},
    {"fileno fileno_unlocked", "stream", "POSIX_FILENOS=1"},
    {"read __read __read_chk", "fd buffer 10 99", READ "9"},
    {"pread pread64 __pread64 __pread_chk __pread64_chk", "fd buffer 10 5 99", READ "14"},
    {"readv", "fd vector 2", READ "9"},
    {"preadv preadv64 preadv2 preadv64v2", "fd vector 2 5 0", READ "14"},
    {"write __write", "fd buffer 10", WROTE "9"},
    {"pwrite pwrite64 __pwrite64", "fd buffer 10 5", WROTE "14"},
    {"writev", "fd vector 2", WROTE "9"},
    {"pwritev pwritev64 pwritev2 pwritev64v2", "fd vector 2 5 0", WROTE "14"},
    {"dprintf vdprintf", "fd text list", WROTE "9"},
    {"__dprintf_chk __vdprintf_chk", "fd 1 text list", WROTE "9"},
    {"lseek lseek64 __lseek", "fd 5 0", "POSIX_SEEKS=1"},
    {"mmap mmap64", "0 20 1 1 fd 0", "POSIX_MMAPS=1 POSIX_MAPPED_BYTES=20"},
    {"fsync", "fd", "POSIX_FSYNCS=1"},
    {"fdatasync", "fd", "POSIX_FDSYNCS=1"},
    {"sync_file_range", "fd 0 0 0", "POSIX_OTHER_SYNCS=1"},
    {"stat stat64 lstat lstat64", "path buffer", STAT},
    {"fstat fstat64", "fd buffer", STAT},
    {"fstatat fstatat64", "here path buffer 0", STAT},
    {"statx", "here path 0 0 buffer", STAT},
    {"__xstat __xstat64 __lxstat __lxstat64", STAT_VERSION " path buffer", STAT},
    {"__fxstat __fxstat64", STAT_VERSION " fd buffer", STAT},
    {"__fxstatat __fxstatat64", STAT_VERSION " here path buffer 0", STAT},
    {"truncate truncate64", "path 5", "POSIX_TRUNCATES=1"},
    {"ftruncate ftruncate64", "fd 5", "POSIX_TRUNCATES=1"},
    {"posix_fallocate posix_fallocate64", "fd 0 99", "POSIX_FALLOCATES=1"},
    {"fallocate fallocate64", "fd 0 0 99", "POSIX_FALLOCATES=1"},
    {"flock lockf lockf64", "fd 1 0", "POSIX_LOCKS=1"},
    {"posix_fadvise posix_fadvise64 readahead futimens futimes", "fd 0 0 0", OTHER},
    {"fstatfs fstatfs64 fstatvfs fstatvfs64", "fd buffer", OTHER},
    {"statfs statfs64 statvfs statvfs64 realpath", "path buffer", OTHER},
    {"access eaccess euidaccess utime utimes lutimes canonicalize_file_name", "path 0", OTHER},
    {"faccessat utimensat futimesat", "here path 0 0", OTHER},
    {"chmod", "path 0600", OTHER},
    {"chown lchown", "path -1 -1", OTHER},
    {"unlink remove", "path", "POSIX_UNLINKS=1"},
    {"unlinkat", "here path 0", "POSIX_UNLINKS=1"},
    {"rename", "path text", "POSIX_RENAME_SOURCES=1"},
    {"renameat renameat2", "here path here text 0", "POSIX_RENAME_SOURCES=1"},
    {"link symlink", "path new", "POSIX_LINKS=1"},
    {"linkat", "here path here new 0", "POSIX_LINKS=1"},
    {"symlinkat", "path here new", "POSIX_LINKS=1"},
    {"mkfifo mknod", "new 010600 0", "POSIX_LINKS=1"},
    {"mkdir", "new 0700", "POSIX_MKDIRS=1"},
    {"mkdirat", "here new 0700", "POSIX_MKDIRS=1"},
    {"mkdtemp", "template", "POSIX_MKDIRS=1"},
    {"rmdir", "directory", "POSIX_RMDIRS=1"},
    {"opendir", "directory", "POSIX_OPENDIRS=1"},
    {"readdir readdir64 readdir_r readdir64_r", "listing buffer list", "POSIX_DIR_READS=1"},
    {"scandir scandir64", "directory buffer 0 0", "POSIX_DIR_READS=1"},

    {"fopen fopen64 _IO_fopen", "path mode", "STDIO_OPENS=1 POSIX_OPENS=0"},
    {"freopen freopen64", "path mode stream", "STDIO_OPENS=2"},
    {"fdopen _IO_fdopen", "fd mode", "STDIO_OPENS=1 STDIO_FDOPENS=1"},
    {"fclose _IO_fclose", "stream", "STDIO_CLOSES=1"},
    {"fwrite fwrite_unlocked _IO_fwrite", "buffer 5 2 stream", PUT(10)},
    {"fputs fputs_unlocked _IO_fputs", "text stream", PUT(10)},
    {"puts _IO_puts", "text :stdout", PUT(11)},
    {"fputc fputc_unlocked putc putc_unlocked _IO_putc", "65 stream", PUT(1)},
    {"putchar putchar_unlocked", "65 :stdout", PUT(1)},
    {"putw", "65 stream", PUT(4)},
    {"fprintf vfprintf _IO_fprintf _IO_vfprintf", "stream text list", PUT(10)},
    {"__fprintf_chk __vfprintf_chk", "stream 1 text list", PUT(10)},
    {"printf vprintf _IO_printf", "text list :stdout", PUT(10)},
    {"__printf_chk __vprintf_chk", "1 text list :stdout", PUT(10)},
    {"fwprintf vfwprintf", "stream wide list", PUT(4)},
    {"__fwprintf_chk __vfwprintf_chk", "stream 1 wide list", PUT(4)},
    {"wprintf vwprintf", "wide list :stdout", PUT(4)},
    {"fputws fputws_unlocked", "wide stream", PUT(4)},
    {"fputwc fputwc_unlocked putwc putwc_unlocked", "65 stream", PUT(1)},
    {"fread fread_unlocked _IO_fread", "buffer 5 2 stream", GOT(10)},
    {"__fread_chk __fread_unlocked_chk", "buffer 99 5 2 stream", GOT(10)},
    {"fgets fgets_unlocked _IO_fgets", "buffer 99 stream", GOT(11)},
    {"__fgets_chk __fgets_unlocked_chk", "buffer 99 99 stream", GOT(11)},
    {"gets __gets_chk", "buffer 99 :stdin", GOT(11)},
    {"getline", "buffer list stream", GOT(11)},
    {"getdelim __getdelim", "buffer list 51 stream", GOT(4)},
    {"fgetc fgetc_unlocked getc getc_unlocked _IO_getc", "stream", GOT(1)},
    {"getchar getchar_unlocked getwchar getwchar_unlocked", ":stdin", GOT(1)},
    {"getw", "stream", GOT(4)},
    {ISO(fscanf) " " ISO(vfscanf), "stream text list", GOT(10)},
    {ISO(scanf) " " ISO(vscanf), "text list :stdin", GOT(10)},
    {ISO(fwscanf) " " ISO(vfwscanf), "stream wide list", GOT(4)},
    {"fgetwc fgetwc_unlocked getwc getwc_unlocked", "stream", GOT(1)},
    {"fgetws fgetws_unlocked", "buffer 99 stream", GOT(11)},
    {"getmntent", "stream", GOT(11)},
    {"getmntent_r", "stream list buffer 999", GOT(11)},
    {"fflush fflush_unlocked _IO_fflush", "stream", "STDIO_FLUSHES=1"},
    {"fseek fseeko fseeko64 rewind", "stream 5 0", "STDIO_SEEKS=1"},
    {"fsetpos fsetpos64", "stream buffer", "STDIO_SEEKS=1"},
    {"ftell ftello ftello64 fgetpos fgetpos64", "stream buffer", "STDIO_OTHER_META_CALLS=1"},
};

static long buffer[1024], list[64];

static long argument(const char *word, const char *name)
{
    static char path[99];
    static struct iovec vector[] = {{buffer, 4}, {buffer, 6}};
    const struct {
        const char *word;
        const void *value;
    } constants[] = {{"path", name},     {"buffer", buffer},     {"list", list},   {"mode", "r"},
                     {"vector", vector}, {"text", "0123456789"}, {"wide", L"0123"}};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        if (!strcmp(word, constants[i].word))
            return (long)constants[i].value;
    if (!strcmp(word, "fd") || !strcmp(word, "here"))
        return *word == 'f' ? open(name, O_RDWR) : open(".", O_RDONLY);
    if (!strcmp(word, "stream"))
        return (long)fopen(name, "r+");
    if (*word == ':')
        return (long)freopen(name, "r+", strcmp(word, ":stdin") ? stdout : stdin);
    if (strspn(word, "-0123456789"))
        return strtol(word, NULL, 0);
    bool is_directory = !strcmp(word, "directory") || !strcmp(word, "listing");
    snprintf(path, sizeof path, "%s.%s", name, is_directory ? "d" : "XXXXXX");
    return strcmp(word, "listing") ? (long)path : (long)opendir(path);
}

static void call(const char *name, const char *arguments, const char *counters)
{
    long (*function)(long, ...) = dlsym(RTLD_DEFAULT, name);
    long word[6] = {0}, *next = word;
    char text[99], *rest = text;
    snprintf(text, sizeof text, "%s", arguments);
    memset(buffer, 0, sizeof buffer);
    memset(list, 0, sizeof list);
    while (rest)
        *next++ = argument(strsep(&rest, " "), name);
    CHECK(function != NULL);
    function(word[0], word[1], word[2], word[3], word[4], word[5]);
    bool has_suffix = strstr(arguments, "new") || strstr(arguments, "template") ||
                      strstr(arguments, "directory") || strstr(arguments, "listing");
    snprintf(text, sizeof text, "%s%s", name, has_suffix ? ".*" : "");
    EXPECT(text, "%s", counters);
}

static void prepare(const char *name)
{
    int fd = create(name);
    dprintf(fd, "0123456789\nand a second line\n");
    close(fd);
    mkdir((const char *)argument("directory", name), 0700);
}

int main(int count, char **words)
{
    (void)words;
    answers_fd = dup(1);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        char names[256];
        snprintf(names, sizeof names, "%s", calls[i].names);
        for (char *rest = names; rest;) {
            if (count > 1)
                prepare(strsep(&rest, " "));
            else
                call(strsep(&rest, " "), calls[i].arguments, calls[i].counters);
        }
    }
    return 0;
}

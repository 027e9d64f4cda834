/* Puts the marker Zq7xK in every kind of text that a program can get into a log. WITH_HDF5,
 * WITH_NETCDF and WITH_MPI add those libraries' kinds. With an argument, it dies inside a call. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "include/iosonde/iosonde.h"

#define M "Zq7xK"

enum { SECRET_OWNER = 54321, SECRET_DATUM = 987654321, DEEP = 1500 };

static char data[4096];

__attribute__((unused)) static void use_descriptors(void)
{
    mkdir("dir" M, 0700);
    int fd = open("dir" M "/./first" M ".tmp" M, O_CREAT | O_RDWR, 0600);
    for (int i = 0; i < 3000; i++) /* enough for a finding */
        if (pwrite(fd, data, 8, i * 16L) < 0 || (i % 100 == 0 && fsync(fd)))
            _exit(1);
    fsetxattr(fd, "user." M, M, strlen(M), 0);
    int is_roots = !fchown(fd, SECRET_OWNER, SECRET_OWNER);
    long left_over = 0;
    memcpy(&left_over, M, strlen(M));
    syscall(SYS_fsync, fd, left_over);
    close(fd);
    rename("dir" M "/first" M ".tmp" M, "dir" M "/with:colon\t\xff" M);
    if (symlink("target" M, "link" M) || readlink("link" M, data, sizeof data) < is_roots)
        _exit(1);
    close(open("excluded" M "/file" M, O_RDONLY));
    close(open("/etc/missing" M, O_RDONLY));
    FILE *stream = fopen("stream" M, "a+" M);
    fputs("data " M, stream);
    fclose(stream);
}

__attribute__((unused)) static void list_directory(void)
{
    DIR *stream = opendir(".");
    if (!stream || !readdir(stream))
        _exit(1);
    seekdir(stream, telldir(stream));
    closedir(stream);
    int fd = open("dir" M, O_RDONLY | O_DIRECTORY);
    syscall(SYS_getdents64, fd, data, sizeof data);
    lseek(fd, lseek(fd, 0, SEEK_CUR), SEEK_SET);
    close(fd);
    fd = open("stream" M, O_RDONLY);
    lseek(fd, 3, SEEK_SET);
    close(fd);
}

/* Its alias would be longer than any name may be. */
__attribute__((unused)) static void use_deep_path(void)
{
    char path[2 * DEEP + sizeof M], *end = path;
    for (int i = 0; i < DEEP; i++)
        end = stpcpy(end, "d/");
    stpcpy(end, M);
    close(open(path, O_RDONLY));
}

__attribute__((unused)) static void annotate(void)
{
    iosonde_id id = iosonde_register("registered" M);
    iosonde_begin("region" M);
    iosonde_instant("<" M ">");
    iosonde_instant("<id 12345>" M);
    iosonde_note("note/" M);
    iosonde_note_begin("bracketed" M);
    iosonde_note_end(NULL);
    iosonde_time start = iosonde_now();
    iosonde_span(id, start, iosonde_now(), "span" M);
    iosonde_data(SECRET_DATUM);
    iosonde_end("region" M);
}

#ifdef WITH_HDF5
#include <hdf5.h>

static void use_library(void)
{
    hid_t file = H5Fcreate("a:" M ".h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t group = H5Gcreate2(file, "group" M, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){100}, NULL);
    hid_t set =
        H5Dcreate2(group, "set:" M, H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    H5Dwrite(set, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
    H5Aclose(H5Acreate2(set, "attribute" M, H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT));
    H5Oset_comment(set, "comment" M);
    H5Iget_name(set, data, sizeof data);
    H5Dclose(set);
    H5Gclose(group);
    H5Fclose(file);
}
#elif defined(WITH_NETCDF)
#include <netcdf.h>

static void use_library(void)
{
    int file, group, dimensions[2], variable;
    nc_create(M ".nc", NC_NETCDF4, &file);
    nc_def_grp(file, "group" M, &group);
    nc_def_dim(group, "first" M, 10, &dimensions[0]);
    nc_def_dim(group, "second" M, 10, &dimensions[1]);
    nc_def_var(group, "second" M, NC_CHAR, 2, dimensions, &variable);
    nc_put_att_text(group, variable, "attribute" M, strlen(M), M);
    nc_put_var_text(group, variable, data);
    nc_close(file);
    nc_open("nowhere://" M "/" M, 0, &file);
}
#elif defined(WITH_MPI)
#include <mpi.h>

static void use_library(void)
{
    int rank;
    MPI_File file;
    MPI_Comm comm;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_set_name(comm, "communicator" M);
    iosonde_id id = rank ? 0 : iosonde_register("rooted" M);
    MPI_Bcast(&id, 1, MPI_UINT64_T, 0, comm);
    iosonde_instant_id(id);
    MPI_Sendrecv_replace(data, 1, MPI_INT, !rank, 0, !rank, 0, comm, MPI_STATUS_IGNORE);
    for (int i = 0; i < 8; i++) {
        snprintf(data, sizeof data, "ufs:shared" M "%d", i);
        MPI_File_open(MPI_COMM_SELF, "missing" M, MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
        MPI_File_open(comm, data, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
        MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
        MPI_File_write_at(file, rank * 100L, data, 100, MPI_BYTE, MPI_STATUS_IGNORE);
        MPI_File_close(&file);
    }
    MPI_Finalize();
}
#else
static void use_library(void)
{
    use_descriptors();
    list_directory();
    use_deep_path();
    annotate();
}
#endif

int main(int count, char **words)
{
    use_library();
    if (count > 1 && !strcmp(words[1], "dies") && !mkfifo("gate" M, 0600)) {
        ualarm(20000, 0);
        open("gate" M, O_RDONLY);
    }
    return 0;
}

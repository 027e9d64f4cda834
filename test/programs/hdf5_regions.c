/* A filter that prints and reads a system file, and regions around it and inside a callback. */
#include <fcntl.h>
#include <iosonde/iosonde.h>
#include <unistd.h>

#include "hdf5_calls.h"

enum { INTS = 256, FILTER = 300 };

static int data[INTS];

static size_t chatter(unsigned flags, size_t count, const unsigned *values, size_t bytes,
                      size_t *room, void **buffer) // NOLINT(readability-non-const-parameter)
{
    (void)flags, (void)count, (void)values, (void)room, (void)buffer;
    char text[16];
    int fd = open("/proc/self/stat", O_RDONLY);
    OK(read(fd, text, sizeof text));
    close(fd);
    fprintf(stderr, "filtering %zu bytes\n", bytes);
    OK(write(STDERR_FILENO, "again\n", 6));
    for (int i = 0; i < 3; i++)
        fputs("regions.h5 H5F_OPENS=1\n", stdout); /* all but the first only touch the buffer */
    return bytes;
}

static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)link, (void)context;
    iosonde_begin("visit");
    hid_t dataset = OK(H5Dopen2(group, name, DEFAULT));
    OK(H5Dread(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, data));
    OK(H5Dclose(dataset));
    fputs("visited\n", stderr);
    iosonde_end("visit");
    return 0;
}

int main(void)
{
    OK(H5Zregister(&(H5Z_class2_t){H5Z_CLASS_T_VERS, FILTER, 1, 1, "chatter", .filter = chatter}));
    hid_t file = create_file("regions.h5"), properties = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(properties, 1, DIMS(INTS)));
    OK(H5Pset_filter(properties, FILTER, 0, 0, NULL));
    iosonde_begin("store");
    hid_t dataset = create_dataset(file, "d", H5T_NATIVE_INT, row_of(INTS), properties);
    write_all(dataset, H5T_NATIVE_INT, data);
    OK(H5Dclose(dataset));
    iosonde_end("store");
    iosonde_begin("walk");
    OK(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, NULL));
    iosonde_end("walk");
    OK(H5Fclose(file));
    puts("regions.h5:/d H5D_LOWER_WRITE_BYTES=1024 H5D_LOWER_READ_BYTES=1024\n"
         "store USER_BYTES_WRITTEN=1024 USER_BYTES_READ=0\n"
         "visit USER_BYTES_WRITTEN=8 USER_BYTES_READ=1024\n"
         "walk USER_BYTES_WRITTEN=8 USER_BYTES_READ=1024");
    return 0;
}

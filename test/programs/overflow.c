/* Writes a buffer of 8 bytes to a file, and one byte too many for each argument. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { SIZE = 8 };

int main(int argc, char **argv)
{
    (void)argv;
    char *buffer = calloc(SIZE, 1);
    ssize_t written = write(creat("bytes", 0600), buffer, SIZE + (size_t)argc - 1);
    free(buffer);
    return written < 0 ? 2 : 0;
}

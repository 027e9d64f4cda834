/* What each file descriptor stands for. The table is shared by all threads, and takes no lock.
 *
 * A descriptor that the program opened, and that nothing else can move, has its offset kept here.
 * Any other asks the kernel: one that is inherited, copied, shared with a child, appending, or
 * under a stream. */
#ifndef IOSONDE_DESCRIPTORS_H
#define IOSONDE_DESCRIPTORS_H

#include <stdio.h>

#include "common/spool/layout.h"

enum descriptor_state {
    DESCRIPTOR_UNKNOWN, /* closed, or not yet seen */
    DESCRIPTOR_OTHER,   /* a socket, pipe or terminal, or a file that MPI_Init opened */
    DESCRIPTOR_FILE,
};

struct descriptor {
    _Alignas(64) const struct spool_file *file; /* NULL until it is needed */
    uint64_t offset;
    uint32_t generation; /* of the names when it was opened */
    uint8_t state;
    uint8_t opener; /* the layer of the call that it was opened inside, or LAYER_COUNT */
    bool asks_kernel, appends;

    /* The stream over it. These outlast dup2, as the stream's buffer does. */
    FILE *stream;
    const struct spool_file *stream_file; /* `file`, or a name for a standard stream; may be NULL */
    const char *marks[DIRECTIONS];        /* how far its buffer pointers have been counted */
    uint64_t position;
    uint32_t pushed_back;  /* bytes that ungetc has returned, and that are counted already */
    bool knows_position;   /* cleared by anything else that moves the descriptor */
    bool is_known_to_live; /* its fclose will be seen */
};

enum { DESCRIPTORS_A_PAGE = 1024, DESCRIPTOR_PAGES = 16384 };

extern OWN struct descriptor first_descriptors[DESCRIPTORS_A_PAGE],
    *descriptor_pages[DESCRIPTOR_PAGES];

/* NULL if nothing is known near it. */
ALWAYS_INLINE struct descriptor *descriptor_at(int fd)
{
    if (LIKELY((unsigned)fd < DESCRIPTORS_A_PAGE))
        return &first_descriptors[fd];
    unsigned page = (unsigned)fd / DESCRIPTORS_A_PAGE;
    struct descriptor *descriptors =
        page < DESCRIPTOR_PAGES ? __atomic_load_n(&descriptor_pages[page], __ATOMIC_ACQUIRE) : NULL;
    return descriptors ? descriptors + (unsigned)fd % DESCRIPTORS_A_PAGE : NULL;
}

/* One more than the highest descriptor that has been seen. */
int descriptors_end(void);

enum descriptor_state descriptor_classify(int fd);

/* Whether calls on it are counted: it is a file, or it is not open and they will fail. */
ALWAYS_INLINE bool descriptor_is_watched(int fd)
{
    const struct descriptor *descriptor = descriptor_at(fd);
    enum descriptor_state state = descriptor ? descriptor->state : DESCRIPTOR_UNKNOWN;
    return LIKELY(state == DESCRIPTOR_FILE) ||
           (state == DESCRIPTOR_UNKNOWN && descriptor_classify(fd) != DESCRIPTOR_OTHER);
}

/* Negative if the stream has none. open_memstream leaves _fileno as malloc gave it. */
ALWAYS_INLINE int descriptor_of_stream(const FILE *stream)
{
    enum { IS_FILE_BUFFER = 0x2000 };
    return LIKELY(stream->_flags & IS_FILE_BUFFER) ? stream->_fileno : -1;
}

struct call;

/* During an update. A descriptor that is no file gives file_unnamed. */
const struct spool_file *descriptor_file(const struct call *call, int fd);

/* NULL if calls on it will not be counted, or there is no memory for it. */
struct descriptor *descriptor_open(const struct call *call, int fd, const struct spool_file *file,
                                   bool appends);

void descriptor_copy(int from, int to);

/* Call it before the descriptor is closed, since another thread may get the number at once.
 * Returns its file, or NULL if it had none. */
const struct spool_file *descriptor_forget(int fd);
void descriptors_forget(unsigned first, unsigned last);

/* Before a child process is made, which will share the offsets. */
void descriptors_share(void);
void descriptors_after_fork(void);

#endif

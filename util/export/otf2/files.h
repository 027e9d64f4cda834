/* OTF2's records of I/O. */
#ifndef IOSONDE_OTF2_FILES_H
#define IOSONDE_OTF2_FILES_H

#include "util/base/map.h"
#include "util/export/otf2/archive.h"

enum file_action {
    FILE_NOTHING,
    FILE_OPEN,
    FILE_CREATE,
    FILE_CLOSE,
    FILE_DUPLICATE,
    FILE_SEEK,
    FILE_FLUSH,
    FILE_LOCK,
    FILE_DELETE,
    FILE_COLLECTIVE, /* what it moves, it moves together with other ranks */
    FILE_MOVE,       /* only of a call, never of a function */
};

struct file_records {
    struct archive *archive;
    struct event_names names;
    struct map handles; /* of the current rank */
    OTF2_IoHandleRef handle_count;
    OTF2_IoParadigmRef paradigms[LAYER_COUNT], paradigm_count;
    unsigned known_layers;
    uint64_t operations;
};

/* What is left to write when a call ends. */
struct file_call {
    enum file_action action;
    OTF2_IoHandleRef handle;
    union {
        struct open_flags {
            OTF2_IoAccessMode mode;
            OTF2_IoCreationFlag creation;
            OTF2_IoStatusFlag status;
        } open;
        struct {
            uint64_t id, bytes;
        } operation;
        struct {
            uint64_t request, result;
            OTF2_IoSeekOption whence;
        } seek;
        OTF2_IoHandleRef original;
        int lock; /* as for flock */
        struct {
            OTF2_IoParadigmRef paradigm;
            OTF2_IoFileRef file;
        } deletion;
    };
};

enum file_action file_action_of(const char *function);

void file_records_start(struct file_records *files, struct archive *archive);
void file_records_end_rank(struct file_records *files);
void file_records_free(struct file_records *files);

/* `call` has the function's action. `caller` is the enclosing call, or NULL. */
void file_call_enter(struct file_records *files, struct file_call *call,
                     const struct file_call *caller, const struct event *event, OTF2_EvtWriter *out,
                     uint64_t ns);
void file_call_leave(const struct file_call *call, OTF2_EvtWriter *out, uint64_t ns);

#endif

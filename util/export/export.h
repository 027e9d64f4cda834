/* The formats of other tools. */
#ifndef IOSONDE_EXPORT_H
#define IOSONDE_EXPORT_H

#include "reader/input.h"

struct export
{
    struct input *input; /* before its first record */
    const struct filter *filter;
    const struct job *job;
    struct buffer notices; /* what the log leaves out, which has been said: see NOTICES_EACH */
    const char *directory; /* empty and private; only for a format that is a directory */
};

struct export_format {
    /* A format that is one file goes to the standard output, which the command has redirected.
     * Returns false after saying why it failed, and then nothing of the output is kept. */
    bool (*write)(const struct export *export);
    bool needs_trace;
    /* For a format that is a directory, the file there that viewers open. */
    const char *(*main_file)(const struct job *job);
    const char *why_absent; /* if this build cannot write the format */
};

#define FORMAT(name) extern const struct export_format name##_format;
#include "util/export/formats.def"
#undef FORMAT

#define DAMAGE_NOTICE "The log is damaged, and this lacks what could not be read."

#endif

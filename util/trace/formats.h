/* The text forms of a trace. Each prints all of a stream. */
#ifndef IOSONDE_TRACE_FORMATS_H
#define IOSONDE_TRACE_FORMATS_H

#include "reader/stream.h"

struct trace_output {
    struct stream *stream;
    const struct job *job;
    const char *directory; /* only for Recorder's form; NULL prints the ranks one after another */
    struct log_reader *reader;
};

/* Each returns false after saying why it failed. */
bool trace_print_text(const struct trace_output *output);
bool trace_print_csv(const struct trace_output *output);
bool trace_print_jsonl(const struct trace_output *output);
bool trace_print_dxt(const struct trace_output *output);
bool trace_print_recorder(const struct trace_output *output);

#endif

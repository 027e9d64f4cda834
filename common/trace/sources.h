/* The traces that are to go into a log. They stay where they are until it is written, and then
 * stream through. A zeroed struct has none. */
#ifndef IOSONDE_TRACE_SOURCES_H
#define IOSONDE_TRACE_SOURCES_H

#include "common/log/writer.h"
#include "common/spool/view.h"

struct trace_sources {
    struct buffer files;  /* a trace_file for each */
    struct buffer chunks; /* of the events that were never spilled */
};

/* Adds a process's events. Its spill file is in `directory`. Adds what is missing to `figures`. */
void trace_sources_add_spool(struct trace_sources *sources, struct spool_view view,
                             const char *directory, struct job_figures *figures);

/* Adds the sound chunks of events in a log. */
void trace_sources_add_log(struct trace_sources *sources, const char *path);

/* Appends the path of each of those logs, and a NUL. */
void trace_sources_list_logs(const struct trace_sources *sources, struct buffer *paths);

/* A source that can no longer be read makes the writer fail. */
void trace_sources_write(const struct trace_sources *sources, struct log_writer *writer);

void trace_sources_free(struct trace_sources *sources);

#endif

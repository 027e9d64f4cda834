/* What the formats of viewers ask of events. */
#ifndef IOSONDE_EXPORT_EVENTS_H
#define IOSONDE_EXPORT_EVENTS_H

#include "common/trace/decoder.h"
#include "util/export/export.h"

/* Whether the filter takes only some of a rank's messages. */
static inline bool filter_cuts_ranks(const struct filter *filter)
{
    return filter->from_ns || filter->has_end || filter->functions.size;
}

static inline bool event_is_in_cut(const struct event *event, const struct filter *filter)
{
    return filter_takes_span(filter, event->start_ns, event->end_ns) &&
           filter_takes_function(filter, event->function->name);
}

/* Visits all of the mpi layer's events on those ranks (a filter's list), rank by rank. It visits
 * none if the export will have none. */
void visit_mpi_events(const struct export *export, const struct buffer *ranks,
                      void visit(void *context, const struct event *event), void *context);

enum annotation {
    NO_ANNOTATION,
    ANNOTATION_REGION,
    ANNOTATION_BRACKETED_NOTE,
    ANNOTATION_SPAN,
    ANNOTATION_INSTANT,
    ANNOTATION_NOTE,
    ANNOTATION_DATA,
    ANNOTATION_MEMORY,
    ANNOTATION_PHASE,
    OTHER_ANNOTATION
};

enum annotation event_annotation(const struct event *event);

/* The text argument of that name, or NULL. */
const char *event_text_named(const struct event *event, const char *name);

/* An annotation's own name, or else the function's. */
const char *event_title(const struct event *event);

/* Numbers the pairs of layer and title. Each is kept as the layer's digit and then the title. */
size_t titles_add(struct event_names *titles, enum layer layer, const char *title);

/* Whether an argument has a constant whose name ends so. Values differ between machines and MPIs.
 */
bool event_has_constant(const struct event *event, const char *name);

/* How many of an MPI event's bytes it received. The others it sent. */
uint64_t event_received(const struct event *event);

/* What an annotation of data, memory or phase gives. */
static inline int64_t annotation_value(const struct event *event)
{
    return event->function->count > 1 ? (int64_t)event_value(event, 1) : 0;
}

#endif

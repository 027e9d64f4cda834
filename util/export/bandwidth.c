#include "util/export/bandwidth.h"

#include "util/output/encode.h"
#include "util/output/print.h"

enum { LONGEST_LINE = 256, FINEST_SPAN_NS = 1000 };

void bandwidth_start(struct bandwidth *bandwidth, const struct job *job,
                     const struct filter *filter, bool is_of_events)
{
    struct time_grid *grid = &bandwidth->grid;
    *grid = finest_time_grid_of(job);
    uint64_t to_ns =
        min_u64(grid->end_ns - grid->start_ns, filter->has_end ? filter->to_ns : INT64_MAX);
    uint64_t from_ns = min_u64(filter->from_ns, to_ns);
    if (is_of_events) {
        bandwidth->origin_ns = from_ns;
        grid->width_ns = ((to_ns - from_ns) / MOST_SPANS / FINEST_SPAN_NS + 1) * FINEST_SPAN_NS;
    }
    bandwidth->first = (unsigned)((from_ns - bandwidth->origin_ns) / grid->width_ns);
    bandwidth->limit = (unsigned)((to_ns - bandwidth->origin_ns) / grid->width_ns) + 1;
}

static uint64_t *spans_for(struct byte_spans *spans, enum layer layer, enum direction way)
{
    spans->used |= BIT(layer * DIRECTIONS + way);
    return spans->bytes[layer][way];
}

/* What the call had moved before that moment, at an even pace. */
static uint64_t moved_by(const struct event *event, uint64_t ns)
{
    if (ns <= event->start_ns || ns >= event->end_ns)
        return ns <= event->start_ns ? 0 : event->bytes;
    return (uint64_t)((unsigned __int128)event->bytes * (ns - event->start_ns) /
                      (event->end_ns - event->start_ns));
}

void bandwidth_add_event(struct bandwidth *bandwidth, const struct event *event)
{
    if (!(BIT(event->function->layer) & IO_LAYERS) ||
        (event->movement != MOVED_READ && event->movement != MOVED_WRITTEN))
        return;
    uint64_t *bytes = spans_for(&bandwidth->rank, event->function->layer,
                                event->movement == MOVED_READ ? READING : WRITING);
    uint64_t origin_ns = bandwidth->origin_ns, width_ns = bandwidth->grid.width_ns;
    uint64_t given = moved_by(event, origin_ns);
    for (uint64_t span = (event->start_ns - min_u64(event->start_ns, origin_ns)) / width_ns;
         span < bandwidth->limit && given < event->bytes; span++) {
        uint64_t so_far = moved_by(event, origin_ns + (span + 1) * width_ns);
        bytes[span] += so_far - given;
        given = so_far;
    }
}

bool bandwidth_add_heat(struct bandwidth *bandwidth, struct item *item)
{
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        struct entries bins = heat_bins(&item->counters, item->module, way);
        if (bins.at != bins.end)
            heat_regrid(&bandwidth->grid, bins, spans_for(&bandwidth->rank, item->layer, way));
    }
    return bandwidth->rank.used;
}

static void print_sample(int32_t pid, unsigned series, uint64_t ns, double rate)
{
    char *at = stpcpy(needed(buffer_reserve(&printed, LONGEST_LINE)), ",\n{\"ph\":\"C\",\"pid\":");
    at = put_microseconds(stpcpy(put_signed(at, pid), ",\"ts\":"), ns);
    at = stpcpy(stpcpy(at, ",\"name\":\""), layers[series / DIRECTIONS].title);
    at = stpcpy(at, series % DIRECTIONS == READING ? " read" : " written");
    at = stpcpy(at, "\",\"args\":{\"bytes/s\":");
    if (rate > 0 && (rate < 1e3 || rate > 1e18)) {
        buffer_commit(&printed, at);
        print("%.6g}}", rate);
    } else {
        buffer_commit(&printed, stpcpy(put_unsigned(at, (uint64_t)(rate + 0.5)), "}}"));
    }
    print_pause();
}

/* A counter keeps its value until the next sample. */
static void print_spans(const struct bandwidth *bandwidth, const struct byte_spans *spans,
                        int32_t pid)
{
    uint64_t width_ns = bandwidth->grid.width_ns;
    for (unsigned series = 0; series < LAYER_COUNT * DIRECTIONS; series++) {
        const uint64_t *bytes = spans->bytes[series / DIRECTIONS][series % DIRECTIONS];
        uint64_t previous = 0;
        for (unsigned span = bandwidth->first;
             spans->used & BIT(series) && span <= bandwidth->limit; span++) {
            uint64_t now = span < bandwidth->limit ? bytes[span] : 0;
            if (now != previous)
                print_sample(pid, series, bandwidth->origin_ns + span * width_ns,
                             (double)now * 1e9 / (double)width_ns);
            previous = now;
        }
    }
}

void bandwidth_print_rank(struct bandwidth *bandwidth, int32_t rank)
{
    print_spans(bandwidth, &bandwidth->rank, rank);
    for (; bandwidth->rank.used; bandwidth->rank.used &= bandwidth->rank.used - 1) {
        unsigned series = (unsigned)__builtin_ctz(bandwidth->rank.used);
        uint64_t *own = bandwidth->rank.bytes[series / DIRECTIONS][series % DIRECTIONS];
        uint64_t *sum = spans_for(&bandwidth->job, series / DIRECTIONS, series % DIRECTIONS);
        for (unsigned span = 0; span < MOST_SPANS; span++) {
            sum[span] += own[span];
            own[span] = 0;
        }
    }
}

void bandwidth_print_job(const struct bandwidth *bandwidth, int32_t pid)
{
    print_spans(bandwidth, &bandwidth->job, pid);
}

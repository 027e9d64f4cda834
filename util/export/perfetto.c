/* Chrome's trace JSON, which Perfetto reads. */
#include "reader/arguments.h"
#include "reader/stream.h"
#include "util/encode.h"
#include "util/export/export.h"
#include "util/print.h"

static bool write_perfetto(const struct export *export)
{
    struct stream *stream = needed(stream_open(export->input, export->filter));
    const char *comma = "";
    print("{\"traceEvents\":[");
    stream_restart(stream, EVERY_RANK);
    for (const struct event *event; (event = stream_next(stream)); print_pause()) {
        print("%s\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%u,\"ts\":%.3f,\"dur\":%.3f,\"name\":\"%s\","
              "\"args\":{",
              comma, event->rank + 1, event->thread, (double)event->start_ns / 1e3,
              (double)(event->end_ns - event->start_ns) / 1e3, event->function->name);
        append_arguments(&printed, event, ",", AS_JSON);
        print("}}");
        comma = ",";
    }
    print("\n]}\n");
    stream_close(stream);
    return true;
}

const struct export_format perfetto_format = {.write = write_perfetto, .needs_trace = true};

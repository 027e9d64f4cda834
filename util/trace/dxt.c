/* The text of darshan-dxt-parser. */
#include <inttypes.h>

#include "reader/darshan/darshan.h"
#include "util/analysis/segments.h"
#include "util/output/encode.h"
#include "util/output/job_comments.h"
#include "util/output/print.h"
#include "util/trace/formats.h"

enum { DECIMALS = 4 };

struct printer {
    struct log_reader *reader;
    enum layer layer;
    int32_t rank;
};

static void print_field(const char *label, const char *text, size_t size)
{
    char copy[MAX_NAME_SIZE + 1];
    *(char *)mempcpy(copy, text, strnlen(text, min_u64(size, MAX_NAME_SIZE))) = '\0';
    buffer_append_text(&printed, label);
    text_append_escaped(&printed, *copy ? copy : "UNKNOWN");
}

static void print_group_head(void *context, const struct segment_group *group)
{
    static const char rule[] = "# ***************************************************\n";
    struct printer *printer = context;
    if (printer->layer != group->layer)
        print("\n%s# DXT_%s module data\n%s", rule, layers[group->layer].label, rule);
    printer->layer = group->layer;
    printer->rank = group->rank;
    print("\n# DXT, file_id: %" PRIu64,
          log_reader_id_of(printer->reader, group->name, strlen(group->name)));
    print_field(", file_name: ", group->name, SIZE_MAX);
    print("\n# DXT, rank: %d", printer->rank);
    print_field(", hostname: ", group->host, SIZE_MAX);
    print("\n# DXT, write_count: %" PRIu64 ", read_count: %" PRIu64, group->counts[WRITING],
          group->counts[READING]);
    print_field("\n# DXT, mnt_pt: ", group->name, group->mount_size);
    print_field(", fs_type: ", group->fs_type, SIZE_MAX);
    print("\n# Module    Rank  Wt/Rd  Segment          Offset       Length    Start(s)      "
          "End(s)\n");
}

static void print_segment(void *context, enum direction way, uint64_t number,
                          const struct dxt_segment *segment)
{
    const struct printer *printer = context;
    bool is_posix = printer->layer == LAYER_POSIX;
    char *at = mempcpy(print_room(256), is_posix ? " X_POSIX" : " X_MPIIO", 8);
    at = mempcpy(right_aligned(at, put_signed(at, printer->rank), 8),
                 way == WRITING ? "  write" : "   read", 7);
    at = right_aligned(at, put_unsigned(at, number), 9);
    at = right_aligned(at, put_signed(at, (int64_t)segment->offset), 16);
    at = right_aligned(at, put_unsigned(at, segment->bytes), 16);
    at = right_aligned(at, put_seconds(at, segment->start_ns, DECIMALS), 12);
    at = right_aligned(at, put_seconds(at, segment->end_ns, DECIMALS), 12);
    buffer_commit(&printed, is_posix ? PUT(at, "   \n") : PUT(at, "\n"));
    print_pause();
}

bool trace_print_dxt(const struct trace_output *output)
{
    struct printer printer = {.reader = output->reader, .layer = LAYER_COUNT};
    print_job_comments(output->job);
    return segments_give(output->stream,
                         &(struct segment_sink){print_group_head, print_segment, &printer});
}

/* Opens a Darshan log: its header, and what that says of the modules. */
#include "reader/darshan/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/sys.h"

enum { OLD_MODULES = 16, MOST_NEWER_VERSIONS = 8 };

struct old_header {
    char format[8];
    uint64_t magic;
    uint8_t codec;
    uint32_t partial;
    struct darshan_extent names, modules[OLD_MODULES];
    uint32_t versions[OLD_MODULES];
};

static const char formats[][8] = {"3.00", "3.10", "3.20", "3.21", "3.41"};

/* Format 3.20 put H5D among the modules, and 3.41 PNETCDF_VAR. */
static void widen_header(struct darshan_header *header, unsigned format, bool is_swapped)
{
    struct old_header old;
    memcpy(&old, header, sizeof old);
    uint32_t partial = is_swapped ? __builtin_bswap32(old.partial) : old.partial;
    *header = (struct darshan_header){.codec = old.codec, .names = old.names};
    memcpy(header->format, old.format, sizeof old.format);
    for (unsigned place = 0, id = 0; place < OLD_MODULES; place++, id++) {
        id += id == DARSHAN_PNETCDF_VAR || (id == DARSHAN_H5D && format < 20);
        header->modules[id] = old.modules[place];
        header->versions[id] = old.versions[place];
        header->partial |= word_in_order((uint64_t)(partial >> place & 1) << id, is_swapped);
    }
}

static void swap_extent(struct darshan_extent *extent)
{
    *extent =
        (struct darshan_extent){__builtin_bswap64(extent->offset), __builtin_bswap64(extent->size)};
}

void darshan_header_swap(struct darshan_header *header)
{
    header->partial = __builtin_bswap64(header->partial);
    swap_extent(&header->names);
    for (unsigned id = 0; id < DARSHAN_MODULES; id++) {
        swap_extent(&header->modules[id]);
        header->versions[id] = __builtin_bswap32(header->versions[id]);
    }
}

/* Returns the size of the header in the file, or 0. */
static size_t read_header(struct darshan_log *log, struct error *error)
{
    struct darshan_header *header = &log->preamble.header;
    size_t known = 0;
    while (known < COUNT_OF(formats) && strncmp(header->format, formats[known], WORD) != 0)
        known++;
    if (known == COUNT_OF(formats))
        return error_set(error,
                         "a Darshan log of format '%.8s', but this iosonde reads 3.00 to 3.41",
                         header->format);
    log->format = (unsigned)strtoul(header->format + strlen("3."), NULL, 10);
    size_t size = log->format < 41 ? sizeof(struct old_header) : sizeof *header;
    if (log->reader.size < size)
        return error_set(error, "truncated: a Darshan log that stops inside its header");
    if (header->codec > DARSHAN_UNCOMPRESSED)
        return error_set(error, "damaged: its header names no known compression");
    log->preamble.is_swapped = header->magic != DARSHAN_MAGIC;
    if (log->format < 41)
        widen_header(header, log->format, log->preamble.is_swapped);
    if (log->preamble.is_swapped)
        darshan_header_swap(header);
    return size;
}

/* The header has no checksum, but its regions must follow the job and each other without a gap, and
 * fill the file. Returns the extent of the job. */
static struct darshan_extent check_extents(struct darshan_log *log, uint64_t header_size)
{
    const struct darshan_header *header = &log->preamble.header;
    struct log_reader *reader = &log->reader;
    uint64_t first = UINT64_MAX, end = 0, sum = 0;
    for (unsigned id = 0; id <= DARSHAN_MODULES; id++) {
        struct darshan_extent extent = id < DARSHAN_MODULES ? header->modules[id] : header->names;
        extent.size = min_u64(extent.size, UINT64_MAX / 256);
        extent.offset = min_u64(extent.offset, UINT64_MAX / 256);
        first = extent.size ? min_u64(first, extent.offset) : first;
        end = extent.size ? max_u64(end, extent.offset + extent.size) : end;
        sum += extent.size;
    }
    if (!sum)
        first = end = reader->size;
    reader->damaged = first < header_size || first + sum != end || end != reader->size;
    if (first < header_size || first + sum != end)
        error_set(&reader->damage,
                  "damaged: the regions that its header lists do not fit together");
    else if (end > reader->size)
        error_set(&reader->damage, "truncated: it stops after %" PRIu64 " of its %" PRIu64 " bytes",
                  reader->size, end);
    else if (end < reader->size)
        error_set(&reader->damage, "damaged at byte %" PRIu64 ": other bytes follow its end", end);
    return (struct darshan_extent){header_size, max_u64(first, header_size) - header_size};
}

/* A module's version can be newer than ours only in the newest format, and not by much. */
static void check_versions(struct darshan_log *log)
{
    const struct darshan_header *header = &log->preamble.header;
    for (unsigned id = 0; id < DARSHAN_KNOWN_MODULES && !log->reader.damaged; id++) {
        const struct darshan_layout *layout = darshan_layout(id);
        uint32_t newest = layout->version + (log->format < 41 ? 0 : MOST_NEWER_VERSIONS);
        if (!layout->version || !header->modules[id].size ||
            (header->versions[id] && header->versions[id] <= newest))
            continue;
        log->reader.damaged = true;
        error_set(&log->reader.damage, "damaged: its header gives module %s the version %u",
                  layout->label, header->versions[id]);
    }
}

bool darshan_is_readable(const struct darshan_log *log, unsigned id)
{
    const struct darshan_header *header = &log->preamble.header;
    return header->modules[id].size && header->versions[id] &&
           header->versions[id] <= darshan_layout(id)->version;
}

bool darshan_check_region(struct darshan_log *log, const struct region *region, unsigned id)
{
    struct log_reader *reader = &log->reader;
    if (region->failure && !reader->damaged)
        error_set(&reader->damage, "damaged in its %s%s: %s", id ? "module " : "names",
                  id ? darshan_layout(id)->label : "", region->failure);
    reader->damaged |= region->failure != NULL;
    return !region->failure;
}

static bool is_partial(const struct darshan_log *log, unsigned id)
{
    return log->preamble.header.partial >> id & 1;
}

static bool is_unknown(const struct darshan_log *log, unsigned id)
{
    return log->preamble.header.modules[id].size && !darshan_layout(id)->version;
}

static bool is_newer(const struct darshan_log *log, unsigned id)
{
    return log->preamble.header.modules[id].size && !is_unknown(log, id) &&
           !darshan_is_readable(log, id);
}

static bool is_unlayered(const struct darshan_log *log, unsigned id)
{
    return (id == DARSHAN_MDHIM || id == DARSHAN_DFS || id == DARSHAN_DAOS) &&
           darshan_is_readable(log, id);
}

static void list_modules(struct darshan_log *log, const char *fact,
                         bool (*belongs)(const struct darshan_log *, unsigned))
{
    struct buffer *facts = &log->reader.job.facts;
    bool is_first = true;
    for (unsigned id = 0; id < DARSHAN_MODULES; id++) {
        const struct darshan_layout *layout = darshan_layout(id);
        if (!belongs(log, id))
            continue;
        buffer_printf(facts, "%s%s", is_first ? fact : "", is_first ? "=" : ", ");
        if (layout->label)
            buffer_append_text(facts, layout->label);
        else
            buffer_printf(facts, "number %u", id);
        is_first = false;
    }
    buffer_append(facts, "", !is_first);
}

static void describe_modules(struct darshan_log *log)
{
    const struct darshan_header *header = &log->preamble.header;
    struct job *job = &log->reader.job;
    list_modules(log, FACT_DARSHAN_PARTIAL, is_partial);
    list_modules(log, FACT_DARSHAN_SKIPPED, is_unknown);
    list_modules(log, FACT_DARSHAN_NEWER, is_newer);
    list_modules(log, FACT_DARSHAN_UNLAYERED, is_unlayered);
    if (darshan_is_readable(log, DARSHAN_POSIX))
        buffer_printf(&job->facts, FACT_DARSHAN_POSIX "=%u%c", header->versions[DARSHAN_POSIX], 0);
    if (darshan_is_readable(log, DARSHAN_DXT_POSIX) || darshan_is_readable(log, DARSHAN_DXT_MPIIO))
        job->figures.value[JOB_TRACE_TICK] = 100; /* DXT does not say; this shows 7 decimals */
}

bool darshan_fact_lists(const struct job *job, const char *fact, unsigned id)
{
    const char *label = darshan_layout(id)->label, *list = job_fact(job, fact);
    for (size_t size; label && *list; list += size + strspn(list + size, ", ")) {
        size = strcspn(list, ",");
        if (size == strlen(label) && !strncmp(list, label, size))
            return true;
    }
    return false;
}

static bool has_chunk(struct log_reader *reader)
{
    struct darshan_log *log = (struct darshan_log *)reader;
    if (!log->has_chunks)
        darshan_make_chunks(log);
    log->has_chunks = true;
    return reader->offset < reader->size;
}

static void rewind_records(struct log_reader *reader)
{
    struct darshan_log *log = (struct darshan_log *)reader;
    log->original.module = 0;
    region_start(&log->region, (struct darshan_extent){0});
}

static void close_log(struct log_reader *reader)
{
    struct darshan_log *log = (struct darshan_log *)reader;
    sys_close(log->region.fd);
    region_free(&log->region);
    buffer_free(&log->names);
    index_free(&log->by_id);
    index_free(&log->by_text);
    counters_free(&log->counters);
    buffer_free(&log->body);
    free(log);
}

static const struct foreign_format darshan_in_disguise = {darshan_next_record, has_chunk,
                                                          rewind_records, close_log};

static bool read_preamble(struct darshan_log *log, struct error *error)
{
    struct log_reader *reader = &log->reader;
    if (!(reader->schema = darshan_schema()))
        return error_set(error, "out of memory");
    size_t header_size = read_header(log, error);
    if (!header_size)
        return false;
    log->region.codec = log->preamble.header.codec;
    job_set_fact(&reader->job, FACT_DARSHAN_FORMAT, log->preamble.header.format);
    if (!darshan_read_job(log, check_extents(log, header_size), error)) {
        *error = reader->damaged ? reader->damage : *error;
        return false;
    }
    check_versions(log);
    describe_modules(log);
    darshan_read_names(log);
    rewind_records(reader);
    return !reader->job.facts.failed || error_set(error, "out of memory");
}

static struct log_reader *adopt(int fd, const struct darshan_header *header, struct error *error)
{
    struct darshan_log *log = calloc(1, sizeof *log);
    struct stat status = {0};
    if (!log) {
        sys_close(fd);
        error_set(error, "out of memory");
        return NULL;
    }
    SYS(SYS_fstat, fd, &status);
    log->reader.foreign = &darshan_in_disguise;
    log->reader.fd = -1;
    log->reader.size = (uint64_t)status.st_size;
    log->region.fd = fd;
    log->preamble.header = *header;
    log->original.preamble = &log->preamble;
    if (read_preamble(log, error))
        return &log->reader;
    log_reader_close(&log->reader);
    return NULL;
}

struct log_reader *log_reader_open_any(const char *path, struct error *error)
{
    struct darshan_header header = {0};
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK, 0);
    if (fd < 0) {
        error_set(error, "%s", strerrordesc_np(-fd));
        return NULL;
    }
    sys_read_at(fd, &header, sizeof header, 0);
    return log_is_darshans(&header) ? adopt(fd, &header, error) : log_reader_adopt(fd, error);
}

const struct darshan_preamble *darshan_preamble_of(const struct log_reader *reader)
{
    return reader->foreign ? &((const struct darshan_log *)reader)->preamble : NULL;
}

const struct darshan_record *darshan_record_of(const struct log_reader *reader)
{
    return reader->foreign ? &((const struct darshan_log *)reader)->original : NULL;
}

/* Turns DXT into chunks of events. A region can only be unpacked from its start, while a reader of
 * events jumps between ranks, so the chunks go into a temporary file. */
#include <stdio.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/sys.h"
#include "common/trace/columns.h"
#include "reader/darshan/log.h"

enum {
    BATCH_SEGMENTS = 1 << 17, /* of one rank, which are sorted together */
    CHUNK_SEGMENTS = 1 << 12,
    CHUNK_FILES = 1 << 9,
    MOST_IN_MEMORY = 1 << 20, /* of packed DXT; the chunks of more go into TMPDIR */
    PRINTED_NS = 100000,      /* darshan-dxt-parser has four decimals */
    CHUNK_SHAPES = 1 << 7,
};

struct segment {
    uint64_t start_ns, end_ns, offset, bytes;
    uint32_t order, file; /* in the batch */
    uint32_t thread;
    uint8_t way, depth;
};

struct dxt_file {
    uint64_t id, last_end;
    uint32_t chunk, number; /* the last chunk that defined it, and as what */
};

/* When a rank's first MPI-IO call on a file began, and its last ended. */
struct use {
    uint64_t id, start_ns, end_ns;
    int32_t rank;
};

struct chunk_state {
    uint64_t shapes[CHUNK_SHAPES]; /* the key of each */
    uint32_t functions[DIRECTIONS], shape_count, function_count, file_count, file_number;
    struct time_history time;
    uint64_t earliest_ns, latest_ns;
};

struct transcoder {
    struct darshan_log *log;
    struct region region;
    enum layer layer;
    bool has_threads;
    int32_t rank;
    char host[DARSHAN_HOST_SIZE + 1];
    struct buffer segments, files, uses, columns[COLUMN_COUNT], out;
    struct index use_index;
    struct chunk_state chunk;
    uint32_t chunk_count;
    long failure; /* -errno */
};

static void put(struct buffer *column, uint64_t value)
{
    char *at = buffer_reserve(column, VARINT_MAX_SIZE);
    if (at)
        buffer_commit(column, varint_put(at, value));
}

static void put_string(struct buffer *column, const char *text)
{
    buffer_append(column, text, strlen(text) + 1);
}

/* DXT tells neither which function it was, nor what that returned. */
static void define_shape(struct transcoder *coder, const struct segment *segment, bool changes_file)
{
    static const char *const signatures[][DIRECTIONS] = {
        {"read -:result", "write -:result"}, {"MPI_File_read -:result", "MPI_File_write -:result"}};
    struct buffer *words = &coder->columns[COLUMN_WORDS];
    uint32_t *function = &coder->chunk.functions[segment->way];
    bool is_new = !*function;
    *function = is_new ? ++coder->chunk.function_count : *function;
    uint64_t offset_guess = segment->offset == NO_OFFSET ? GUESS_NONE : GIVEN_CHANGE;
    uint64_t definition[] = {*function - 1,
                             segment->thread,
                             0,
                             segment->depth,
                             MOVED_READ + segment->way,
                             changes_file,
                             GIVEN_WHOLE | offset_guess << GUESS_BITS};
    for (size_t i = 0; i < COUNT_OF(definition); i++)
        put(words, definition[i]);
    if (is_new) {
        put(words, coder->layer);
        put_string(words, signatures[coder->layer == LAYER_MPIIO][segment->way]);
    }
}

static void define_file(struct transcoder *coder, const struct dxt_file *file)
{
    struct buffer *words = &coder->columns[COLUMN_WORDS];
    struct record record;
    darshan_name_record(coder->log, &record, file->id);
    put(words, record.name_size);
    put(words, 0);
    buffer_append(words, record.name, record.name_size);
    put(words, record.mount_size);
    put(words, record.flags);
    put_string(words, record.fs_type);
}

static void put_shape(struct transcoder *coder, const struct segment *segment, bool changes_file)
{
    struct chunk_state *chunk = &coder->chunk;
    uint64_t key = (uint64_t)segment->thread << 4 | segment->way << 3 | segment->depth << 2 |
                   (segment->offset == NO_OFFSET) << 1 | changes_file;
    uint32_t number = 0;
    while (number < chunk->shape_count && chunk->shapes[number] != key)
        number++;
    if (number == chunk->shape_count) {
        chunk->shapes[chunk->shape_count++] = key;
        define_shape(coder, segment, changes_file);
    }
    put(&coder->columns[COLUMN_SHAPES], number);
}

static void encode_segment(struct transcoder *coder, const struct segment *segment)
{
    struct chunk_state *chunk = &coder->chunk;
    struct dxt_file *file = (struct dxt_file *)coder->files.data + segment->file;
    bool is_new = file->chunk != coder->chunk_count, has_offset = segment->offset != NO_OFFSET;
    if (is_new)
        *file = (struct dxt_file){file->id, 0, coder->chunk_count, ++chunk->file_count};
    bool changes_file = file->number != chunk->file_number;
    put_shape(coder, segment, changes_file);
    if (changes_file)
        put(&coder->columns[COLUMN_FILES], zigzag((uint64_t)file->number - chunk->file_number));
    chunk->file_number = file->number;
    if (is_new)
        define_file(coder, file);
    uint64_t start = segment->start_ns - chunk->earliest_ns,
             duration = segment->end_ns - segment->start_ns;
    put(&coder->columns[COLUMN_GAPS], zigzag(start - expected_start(&chunk->time, segment->depth)));
    put(&coder->columns[COLUMN_DURATIONS], duration);
    chunk->time = (struct time_history){start, start + duration, segment->depth};
    chunk->latest_ns = max_u64(chunk->latest_ns, segment->end_ns);
    put(&coder->columns[COLUMN_BYTES], segment->bytes);
    if (has_offset) {
        put(&coder->columns[COLUMN_OFFSETS], zigzag(segment->offset - file->last_end));
        file->last_end = segment->offset + segment->bytes;
    }
}

static void write_chunk(struct transcoder *coder, size_t count)
{
    struct log_reader *reader = &coder->log->reader;
    struct buffer *out = &coder->out;
    uint64_t job_start_ns = reader->job.figures.value[JOB_START];
    struct chunk_header header = {.kind = CHUNK_EVENTS,
                                  .lowest_rank = coder->rank,
                                  .highest_rank = coder->rank,
                                  .earliest_ns = job_start_ns + coder->chunk.earliest_ns,
                                  .latest_ns = job_start_ns + coder->chunk.latest_ns};
    out->size = 0;
    buffer_append(out, &header, sizeof header);
    put(out, count);
    put(out, header.latest_ns - header.earliest_ns);
    put_string(out, coder->host);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        put(out, coder->columns[column].size);
    for (struct buffer *column = coder->columns; column != coder->columns + COLUMN_COUNT;
         column++) {
        buffer_append(out, column->data, column->size);
        out->failed |= column->failed;
        column->size = 0;
    }
    coder->failure = out->failed ? -ENOMEM : 0;
    if (coder->failure)
        return;
    memcpy(header.marker, CHUNK_MARKER, sizeof header.marker);
    header.raw_size = header.stored_size = (uint32_t)(out->size - sizeof header);
    header.payload_checksum = codec_checksum(out->data + sizeof header, header.raw_size);
    header.checksum = chunk_header_checksum(&header);
    memcpy(out->data, &header, sizeof header);
    coder->failure = sys_write_at(reader->fd, out->data, out->size, reader->size);
    reader->size += coder->failure ? 0 : out->size;
    reader->job.figures.value[JOB_EVENTS] += count;
}

static int by_start(const void *first, const void *second)
{
    const struct segment *a = first, *b = second;
    if (a->start_ns != b->start_ns)
        return a->start_ns < b->start_ns ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void write_batch(struct transcoder *coder)
{
    struct segment *segments = (struct segment *)coder->segments.data;
    size_t count = coder->segments.size / sizeof *segments, sorted = 1;
    while (sorted < count && segments[sorted - 1].start_ns <= segments[sorted].start_ns)
        sorted++;
    if (sorted < count)
        qsort(segments, count, sizeof *segments, by_start);
    for (size_t first = 0, end = 0; first < count && !coder->failure; first = end) {
        coder->chunk = (struct chunk_state){.earliest_ns = segments[first].start_ns};
        coder->chunk_count++;
        while (end < count && end - first < CHUNK_SEGMENTS &&
               coder->chunk.file_count < CHUNK_FILES && coder->chunk.shape_count < CHUNK_SHAPES)
            encode_segment(coder, &segments[end++]);
        write_chunk(coder, end - first);
    }
    coder->segments.size = coder->files.size = 0;
}

/* A time that is halfway between two of darshan-dxt-parser's must round as it does there. */
static uint64_t time_of(uint64_t word)
{
    uint64_t ns = word_to_units(word, 1e9);
    char printed[64];
    if (ns % PRINTED_NS != PRINTED_NS / 2)
        return ns;
    int size = snprintf(printed, sizeof printed, "%.4f", word_to_real(word));
    return (uint64_t)(printed[size - 1] - '0') == ns / PRINTED_NS % 10 ? ns - 1 : ns;
}

/* That of the current rank. With `adds`, a new one if there is none. */
static struct use *use_of(struct transcoder *coder, uint64_t id, bool adds)
{
    uint64_t key = hash_mix(hash_mix(id) + (uint32_t)coder->rank);
    struct index_search search = index_search(&coder->use_index, key);
    for (uint32_t number; (number = index_next(&search));) {
        struct use *use = (struct use *)coder->uses.data + number - 1;
        if (use->id == id && use->rank == coder->rank)
            return use;
    }
    struct use use = {id, UINT64_MAX, 0, coder->rank};
    if (!adds || !buffer_append(&coder->uses, &use, sizeof use) ||
        !index_insert(&coder->use_index, key, (uint32_t)(coder->uses.size / sizeof use)))
        return NULL;
    return (struct use *)(coder->uses.data + coder->uses.size) - 1;
}

/* DXT has no depths. A POSIX call is taken to be MPI-IO's while that works on the same file. */
static void nest(const struct transcoder *coder, struct segment *segment, struct use *use)
{
    if (coder->layer == LAYER_POSIX) {
        segment->depth = segment->start_ns >= use->start_ns && segment->end_ns <= use->end_ns;
        return;
    }
    use->start_ns = min_u64(use->start_ns, segment->start_ns);
    use->end_ns = max_u64(use->end_ns, segment->end_ns);
}

/* A pthread_t is an address, and a thread of ours has a short number. */
static uint32_t thread_of(uint64_t pthread)
{
    return (uint32_t)(pthread >> 32 ? hash_mix(pthread) >> 41 : pthread);
}

static struct segment segment_at(const struct transcoder *coder, const char *stored)
{
    const struct darshan_log *log = coder->log;
    int64_t offset = (int64_t)darshan_word(log, stored, SEGMENT_OFFSET),
            bytes = (int64_t)darshan_word(log, stored, SEGMENT_BYTES);
    bool has_offsets =
        coder->layer == LAYER_POSIX || log->preamble.header.versions[DARSHAN_DXT_MPIIO] > 1;
    uint64_t start_ns = time_of(darshan_word(log, stored, SEGMENT_START));
    return (struct segment){
        .start_ns = start_ns,
        .end_ns = max_u64(time_of(darshan_word(log, stored, SEGMENT_END)), start_ns),
        .offset = has_offsets && offset >= 0 ? (uint64_t)offset : NO_OFFSET,
        .bytes = bytes < 0 ? 0 : (uint64_t)bytes,
        .thread = coder->has_threads ? thread_of(darshan_word(log, stored, SEGMENT_THREAD)) : 0,
        .order = (uint32_t)(coder->segments.size / sizeof(struct segment))};
}

static bool read_segments(struct transcoder *coder, uint64_t id, enum direction way, uint64_t count)
{
    struct dxt_file file = {.id = id};
    size_t size = (size_t)(SEGMENT_THREAD + coder->has_threads) * WORD;
    struct use *use = count ? use_of(coder, id, coder->layer == LAYER_MPIIO) : NULL;
    for (; count && !coder->failure; count--) {
        const char *stored = region_peek(&coder->region, size);
        if (!stored)
            return false;
        struct segment segment = segment_at(coder, stored);
        region_skip(&coder->region, size);
        size_t files = coder->files.size / sizeof file;
        if (!files || ((struct dxt_file *)coder->files.data)[files - 1].id != id)
            files += buffer_append(&coder->files, &file, sizeof file);
        segment.file = (uint32_t)files - 1;
        segment.way = (uint8_t)way;
        if (use)
            nest(coder, &segment, use);
        if (coder->files.failed || !buffer_append(&coder->segments, &segment, sizeof segment))
            coder->failure = -ENOMEM;
        if (segment.order + 1 == BATCH_SEGMENTS)
            write_batch(coder);
    }
    return !coder->failure;
}

static bool read_record(struct transcoder *coder)
{
    uint64_t words[DXT_WORDS];
    const char *stored = region_peek(&coder->region, sizeof words);
    if (!stored)
        return false;
    for (size_t i = 0; i < DXT_WORDS; i++)
        words[i] = darshan_word(coder->log, stored, i);
    if (words[RECORD_RANK] > INT32_MAX) {
        coder->region.failure = "a record is malformed";
        return false;
    }
    if (words[RECORD_RANK] != (uint64_t)coder->rank)
        write_batch(coder);
    coder->rank = (int32_t)words[RECORD_RANK];
    memcpy(coder->host, stored + (size_t)DXT_HOST * WORD, DARSHAN_HOST_SIZE);
    region_skip(&coder->region, sizeof words);
    return read_segments(coder, words[RECORD_ID], WRITING, words[DXT_WRITES]) &&
           read_segments(coder, words[RECORD_ID], READING, words[DXT_READS]);
}

static void transcode(struct transcoder *coder, enum darshan_module_id id, enum layer layer)
{
    if (coder->failure || !darshan_is_readable(coder->log, id))
        return;
    coder->layer = layer;
    coder->has_threads = coder->log->preamble.header.versions[id] > darshan_dxt_version(id);
    region_start(&coder->region, coder->log->preamble.header.modules[id]);
    while (region_fill(&coder->region, 1) && read_record(coder))
        continue;
    write_batch(coder);
    darshan_check_region(coder->log, &coder->region, id);
}

void darshan_make_chunks(struct darshan_log *log)
{
    const struct darshan_extent *modules = log->preamble.header.modules;
    struct log_reader *reader = &log->reader;
    struct transcoder coder = {log, .region = {.fd = log->region.fd, .codec = log->region.codec}};
    bool is_small =
        log->region.codec != DARSHAN_BZIP2 && /* whose data can grow without bound */
        modules[DARSHAN_DXT_POSIX].size + modules[DARSHAN_DXT_MPIIO].size <= MOST_IN_MEMORY;
    reader->fd =
        is_small ? (int)SYS(SYS_memfd_create, "iosonde", MFD_CLOEXEC) : sys_open_temporary();
    reader->size = 0;
    coder.failure = reader->fd < 0 ? reader->fd : 0;
    transcode(&coder, DARSHAN_DXT_MPIIO, LAYER_MPIIO);
    transcode(&coder, DARSHAN_DXT_POSIX, LAYER_POSIX);
    if (coder.failure && !reader->damaged)
        error_set(&reader->damage,
                  "not fully read, since its trace cannot be unpacked in TMPDIR: %s",
                  strerrordesc_np((int)-coder.failure));
    reader->damaged |= coder.failure != 0;
    struct buffer *buffers[] = {&coder.segments, &coder.files, &coder.uses, &coder.out};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_free(buffers[i]);
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        buffer_free(&coder.columns[column]);
    index_free(&coder.use_index);
    region_free(&coder.region);
}

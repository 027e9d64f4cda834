#include "util/export/darshan_file.h"

#include <stdlib.h>
#include <zlib.h>

#include "common/hash.h"
#include "common/sys.h"
#include "util/launch/launch.h"
#include "util/output/print.h"

enum { PIECE_SIZE = 1 << 20, ZLIB_LEVEL = 2, LEAST_COMMAND = 512 };

/* One compressed stream in the temporary file. */
struct piece {
    unsigned module;
    struct darshan_extent extent;
};

static void pack(struct buffer *packed, const struct buffer *plain)
{
    uLongf size = compressBound(plain->size);
    packed->size = 0;
    if (plain->failed || compress2(needed(buffer_reserve(packed, size)), &size,
                                   (const Bytef *)plain->data, plain->size, ZLIB_LEVEL) != Z_OK)
        needed(NULL);
    packed->size = size;
}

static struct darshan_extent *extent_of(struct darshan_header *header, unsigned module)
{
    return module == DARSHAN_NAMES ? &header->names : &header->modules[module];
}

static void spill(struct darshan_file *file, unsigned module)
{
    if (!file->pieces.size)
        file->spill = sys_open_temporary();
    pack(&file->packed, &file->regions[module]);
    file->regions[module].size = 0;
    if (!file->failure)
        file->failure = file->spill < 0 ? file->spill
                                        : sys_write_at(file->spill, file->packed.data,
                                                       file->packed.size, file->spill_size);
    *(struct piece *)array_add(&file->pieces, sizeof(struct piece)) =
        (struct piece){module, {file->spill_size, file->packed.size}};
    file->spill_size += file->packed.size;
    extent_of(&file->header, module)->size += file->packed.size;
}

void darshan_file_add(struct darshan_file *file, unsigned module, const void *data, size_t size)
{
    buffer_append(&file->regions[module], data, size);
    if (file->regions[module].size >= PIECE_SIZE)
        spill(file, module);
}

void darshan_file_add_words(struct darshan_file *file, unsigned module, const uint64_t *words,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        darshan_file_add(file, module, &(uint64_t){word_in_order(words[i], file->is_swapped)},
                         WORD);
}

static bool is_new_id(struct darshan_file *file, uint64_t id)
{
    uint32_t known = pair_map_count(&file->ids);
    return pair_map_add(&file->ids, id, 0) > known;
}

/* It lasts until the next call. */
static const char *stored_text(struct darshan_file *file, const char *text)
{
    if (!file->escapes)
        return text;
    file->escaped.size = 0;
    darshan_append_escaped(&file->escaped, text);
    const char *escaped = buffer_text(&file->escaped);
    return needed(file->escaped.failed ? NULL : (char *)escaped);
}

/* Darshan's tools split a mount's line at any white space. Folded files that have no mount get a
 * line which fits only their name, or they would seem to be on the root's. */
static void add_mount(struct darshan_file *file, const struct record *record)
{
    static const char spaces[] = " \t\n\v\f\r";
    char path[MAX_NAME_SIZE + 1];
    struct buffer line = {0};
    const char *type = record->fs_type_size ? record->fs_type : DARSHAN_NO_TYPE;
    const char *mark = record->flags & RECORD_FOLDED ? strstr(record->name, "/<") : NULL;
    size_t size =
        record->mount_size || !mark ? record->mount_size : (size_t)(mark - record->name) + 2;
    if (!size || strcspn(record->name, spaces) < size || strpbrk(type, spaces))
        return;
    *(char *)mempcpy(path, record->name, size) = '\0';
    buffer_printf(&line, "\n%s\t%s", type, stored_text(file, path));
    event_names_add(&file->mounts, buffer_text(&line));
    buffer_free(&line);
}

void darshan_file_name(struct darshan_file *file, const struct record *record)
{
    file->ranks = max_u64(file->ranks, (uint64_t)((int64_t)record->rank + 1));
    if (!is_new_id(file, record->id))
        return;
    darshan_file_add_words(file, DARSHAN_NAMES, &record->id, 1);
    const char *name = stored_text(file, record->name);
    darshan_file_add(file, DARSHAN_NAMES, name, strlen(name) + 1);
    add_mount(file, record);
}

static void add_job_words(const struct darshan_file *file, const struct job *job,
                          struct buffer *out)
{
    const uint64_t *figure = job->figures.value;
    uint64_t words[DARSHAN_JOB_WORDS] = {
        [DARSHAN_UID] = strtoull(job_fact(job, "uid"), NULL, 10),
        [DARSHAN_START] = figure[JOB_START] / NS_PER_SECOND,
        [DARSHAN_START_NS] = figure[JOB_START] % NS_PER_SECOND,
        [DARSHAN_END] = figure[JOB_END] / NS_PER_SECOND,
        [DARSHAN_END_NS] = figure[JOB_END] % NS_PER_SECOND,
        [DARSHAN_RANKS] = max_u64(max_u64(figure[JOB_RANKS], file->ranks), 1),
        [DARSHAN_JOB_ID] = (uint64_t)strtoll(job_fact(job, "job_id"), NULL, 10),
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        *(uint64_t *)array_add(out, WORD) = word_in_order(words[i], file->is_swapped);
}

/* Darshan's tools show a command line only if a mount follows it. */
static void list_mounts(const struct darshan_file *file, struct buffer *lines, size_t room)
{
    size_t left_out = 0;
    for (size_t number = 0; number < event_names_count(&file->mounts); number++) {
        const char *line = event_names_at(&file->mounts, number);
        if (lines->size + strlen(line) <= room)
            buffer_append_text(lines, line);
        else
            left_out++;
    }
    if (left_out)
        complain("Darshan's format has no room for %zu of the mount points", left_out);
    if (!lines->size)
        buffer_append_text(lines, "\n" DARSHAN_NO_TYPE "\tUNKNOWN");
}

static void add_command_and_mounts(const struct darshan_file *file, const char *command,
                                   struct buffer *out)
{
    struct buffer lines = {0};
    size_t room = DARSHAN_JOB_SIZE - 1 - out->size;
    list_mounts(file, &lines, room - LEAST_COMMAND);
    size_t size = min_u64(strlen(command), room - lines.size);
    while (size && command[size] && text_is_inside_character(command + size))
        size--;
    if (command[size])
        complain("Darshan's format has room for only %zu bytes of the command line", size);
    buffer_append(out, command, size);
    buffer_append(out, buffer_text(&lines), lines.size + 1);
    buffer_free(&lines);
}

static void pack_job(struct darshan_file *file, const struct job *job, const char *metadata)
{
    struct buffer plain = {0};
    add_job_words(file, job, &plain);
    memcpy(array_add(&plain, DARSHAN_METADATA_SIZE), metadata,
           strnlen(metadata, DARSHAN_METADATA_SIZE - 1));
    add_command_and_mounts(file, stored_text(file, launch_command_of(job)), &plain);
    pack(&file->packed, &plain);
    buffer_free(&plain);
}

static void print_header_and_job(struct darshan_file *file)
{
    struct darshan_header header = file->header;
    uint64_t offset = sizeof header + file->packed.size;
    memcpy(header.format, "3.41", sizeof "3.41");
    header.magic = word_in_order(DARSHAN_MAGIC, file->is_swapped);
    for (unsigned module = 0; module < DARSHAN_KNOWN_MODULES; module++) {
        struct darshan_extent *extent = extent_of(&header, module);
        extent->offset = extent->size ? offset : 0;
        offset += extent->size;
        header.versions[module] = extent->size ? header.versions[module] : 0;
        if (extent->size > UINT32_MAX)
            complain(
                "Darshan's tools cannot read a module of over 4 GiB: export a part of the log");
    }
    if (file->is_swapped)
        darshan_header_swap(&header);
    buffer_append(&printed, &header, sizeof header);
    buffer_append(&printed, file->packed.data, file->packed.size);
}

static void print_region(struct darshan_file *file, unsigned module)
{
    const struct piece *piece = (const struct piece *)file->pieces.data;
    for (size_t left = file->pieces.size / sizeof *piece; left && !file->failure; left--, piece++) {
        if (piece->module != module)
            continue;
        size_t size = piece->extent.size;
        long got = sys_read_at(file->spill, array_add(&printed, size), size, piece->extent.offset);
        file->failure = got == (long)size ? 0 : got < 0 ? got : -EIO;
        print_pause();
    }
}

bool darshan_file_print(struct darshan_file *file, const struct job *job, const char *metadata)
{
    for (unsigned module = 0; module < DARSHAN_KNOWN_MODULES; module++)
        if (file->regions[module].size)
            spill(file, module);
    pack_job(file, job, metadata);
    if (!file->failure)
        print_header_and_job(file);
    for (unsigned module = 0; module < DARSHAN_KNOWN_MODULES; module++)
        print_region(file, module);
    if (file->failure)
        complain("cannot use a temporary file in TMPDIR: %s", strerror((int)-file->failure));
    return !file->failure;
}

void darshan_file_free(struct darshan_file *file)
{
    if (file->pieces.size)
        sys_close(file->spill);
    for (unsigned module = 0; module < DARSHAN_KNOWN_MODULES; module++)
        buffer_free(&file->regions[module]);
    buffer_free(&file->pieces);
    buffer_free(&file->packed);
    buffer_free(&file->escaped);
    pair_map_free(&file->ids);
    event_names_free(&file->mounts);
}

/* The names that go with a Darshan log's record ids. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/hash.h"
#include "common/text.h"
#include "reader/darshan/log.h"

enum { LONGEST_NAME = 1 << 20 };

void darshan_append_escaped(struct buffer *out, const char *text)
{
    for (size_t size; *text; text += size ? size : 1) {
        size = text_starts_with(text, "\\x") ? 0 : text_character_size(text);
        if (size)
            buffer_append(out, text, size);
        else
            buffer_printf(out, "\\x%02x", (unsigned char)*text);
    }
}

size_t darshan_unescape(const struct darshan_log *log, char *text)
{
    char *out = text;
    if (!log->preamble.is_our_export)
        return strlen(text);
    for (const char *in = text; *in;) {
        bool is_escape = text_starts_with(in, "\\x") && isxdigit((unsigned char)in[2]) &&
                         isxdigit((unsigned char)in[3]);
        long byte = is_escape ? strtol((char[]){in[2], in[3], '\0'}, NULL, 16) : 0;
        *out++ = (char)(byte ? byte : *in);
        in += byte ? strlen("\\xNN") : 1;
    }
    *out = '\0';
    return (size_t)(out - text);
}

/* The indexes hold 1 more than a name's place, in words. */
static const struct darshan_name *name_at(const struct darshan_log *log, uint32_t number)
{
    return (const struct darshan_name *)(log->names.data + (size_t)(number - 1) * WORD);
}

static size_t room_for(size_t size)
{
    return round_up(offsetof(struct darshan_name, text) + size + 1, WORD);
}

static uint32_t find_id(const struct darshan_log *log, struct index_search *search, uint64_t id)
{
    uint32_t number;
    *search = index_search(&log->by_id, hash_mix(id));
    while ((number = index_next(search)) && name_at(log, number)->id != id)
        continue;
    return number;
}

const struct darshan_name *darshan_name_of(const struct darshan_log *log, uint64_t id)
{
    struct index_search search;
    uint32_t number = find_id(log, &search, id);
    return number ? name_at(log, number) : NULL;
}

/* As in Darshan, the longest mount point that the name starts with, even inside a component. */
static void find_mount(const struct darshan_log *log, struct darshan_name *name)
{
    for (const struct darshan_mount *mount = log->mounts; mount != log->mounts + log->mount_count;
         mount++) {
        if (mount->path_size > name->mount_size && mount->path_size <= name->size &&
            !memcmp(log->job_text + mount->path_at, name->text, mount->path_size)) {
            name->mount_size = mount->path_size;
            name->type_at = mount->type_at;
        }
    }
    bool is_folded = name->mount_size && name->text[name->mount_size - 1] == '<';
    if (is_folded && !strcmp(log->job_text + name->type_at, DARSHAN_NO_TYPE)) /* see our export */
        name->mount_size = name->type_at = 0;
}

/* Each rank lists its own names. The first that is not empty counts. */
static bool add_name(struct darshan_log *log, uint64_t id, const char *text, size_t size)
{
    struct index_search search;
    uint32_t known = find_id(log, &search, id);
    if (known && (name_at(log, known)->size || !size))
        return true;
    uint64_t number = log->names.size / WORD + 1;
    struct darshan_name *name = buffer_reserve(&log->names, room_for(size));
    if (!name || number > UINT32_MAX)
        return false;
    *name = (struct darshan_name){.id = id};
    *(char *)mempcpy(name->text, text, size) = '\0';
    name->size = (uint16_t)min_u64(darshan_unescape(log, name->text), MAX_NAME_SIZE);
    name->text[name->size] = '\0';
    find_mount(log, name);
    log->names.size += room_for(name->size);
    if (known)
        index_replace(&search, (uint32_t)number);
    return known || index_insert(&log->by_id, hash_mix(id), (uint32_t)number);
}

/* The bytes of the next entry: an id, and then a string, or in format 3.00 a size and a text. */
static size_t entry_size(struct darshan_log *log, size_t head)
{
    struct region *region = &log->region;
    uint32_t size;
    if (!region_peek(region, head))
        return 0;
    if (!log->format) {
        memcpy(&size, region_next(region) + WORD, sizeof size);
        return head + (log->preamble.is_swapped ? __builtin_bswap32(size) : size);
    }
    for (size_t ready = head; ready <= LONGEST_NAME && region_peek(region, ready + 1);) {
        size_t searched = ready;
        ready = region_fill(region, 0);
        const char *end = memchr(region_next(region) + searched, '\0', ready - searched);
        if (end)
            return (size_t)(end - region_next(region)) + 1;
    }
    return SIZE_MAX;
}

void darshan_read_names(struct darshan_log *log)
{
    struct region *region = &log->region;
    size_t head = log->format ? WORD : WORD + sizeof(uint32_t);
    region_start(region, log->preamble.header.names);
    while (region_fill(region, 1)) {
        size_t size = entry_size(log, head);
        const char *entry = size && size <= LONGEST_NAME ? region_peek(region, size) : NULL;
        if (!entry || !add_name(log, darshan_word(log, entry, 0), entry + head,
                                strnlen(entry + head, size - head))) {
            if (!region->failure)
                region->failure = entry ? "out of memory" : "a name is over 1 MiB long";
            break;
        }
        region_skip(region, size);
    }
    darshan_check_region(log, region, 0);
}

void darshan_name_record(struct darshan_log *log, struct record *record, uint64_t id)
{
    const struct darshan_name *name = darshan_name_of(log, id);
    record->id = id;
    record->name = name ? name->text : log->made_name;
    record->name_size = name ? name->size
                             : (uint16_t)snprintf(log->made_name, sizeof log->made_name,
                                                  "<record %" PRIu64 ">", id);
    record->mount_size = name ? name->mount_size : 0;
    record->fs_type = log->job_text + (name ? name->type_at : 0);
    record->fs_type_size = (uint8_t)strlen(record->fs_type);
    record->flags = strncmp(record->name, "<STD", strlen("<STD")) ? 0 : RECORD_NOT_A_FILE;
    record->flags |= text_ends_with(record->name, "/<system files>") ? RECORD_SYSTEM : 0;
}

static void index_texts(struct darshan_log *log)
{
    for (size_t at = 0; at < log->names.size;) {
        const struct darshan_name *name = name_at(log, (uint32_t)(at / WORD + 1));
        if (name->size)
            index_insert(&log->by_text, hash_bytes(name->text, name->size),
                         (uint32_t)(at / WORD + 1));
        at += room_for(name->size);
    }
}

uint64_t log_reader_id_of(struct log_reader *reader, const char *name, size_t size)
{
    struct darshan_log *log = (struct darshan_log *)reader;
    uint64_t hash = hash_bytes(name, size);
    if (!reader->foreign)
        return hash;
    if (!log->by_text.count)
        index_texts(log);
    struct index_search search = index_search(&log->by_text, hash);
    for (uint32_t number; (number = index_next(&search));)
        if (name_at(log, number)->size == size && !memcmp(name_at(log, number)->text, name, size))
            return name_at(log, number)->id;
    return hash;
}

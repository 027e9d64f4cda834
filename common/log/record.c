#include "common/log/record.h"

#include <string.h>

#include "common/hash.h"

bool record_unpack(const struct record *record, struct counters *counters, struct spread *spread)
{
    struct cursor in = cursor_over(record->body, record->body_size);
    *spread = (struct spread){0};
    return counters_add_encoded(counters, &in, record->time_base) &&
           (record->rank != SHARED_RANK || spread_decode(spread, &in));
}

bool record_pack(struct record *record, struct counters *counters, const struct spread *spread,
                 struct buffer *scratch)
{
    scratch->size = 0;
    record->time_base = counters_encode(counters, scratch);
    if (record->rank == SHARED_RANK)
        spread_encode(spread, scratch);
    record->body = scratch->data;
    record->body_size = (uint32_t)scratch->size;
    return !scratch->failed;
}

size_t record_file_size(const struct record *record, const struct counters *counters)
{
    uint64_t file_id = counters_role(counters, ROLE_FILE_ID);
    for (size_t size = 0; file_id && size < record->name_size; size++)
        if (record->name[size] == ':' && hash_bytes(record->name, size) == file_id)
            return size;
    return record->name_size;
}

struct spread record_own_spread(const struct record *record, const struct counters *counters)
{
    return spread_of_rank((struct rank_share){
        (uint64_t)record->rank, counters_role(counters, ROLE_TIME), counters_bytes(counters)});
}

/* Writes how much of `last` to keep and what to add, and makes `last` the new text. */
static char *put_text(char *out, char *last, size_t last_size, const char *text, size_t size)
{
    size_t kept = 0, most = min_u64(last_size, size);
    while (kept + 8 <= most && !memcmp(last + kept, text + kept, 8))
        kept += 8;
    while (kept < most && last[kept] == text[kept])
        kept++;
    memcpy(last + kept, text + kept, size - kept);
    out = varint_put(varint_put(out, kept), size - kept);
    return mempcpy(out, text + kept, size - kept);
}

void record_encode(struct record_coder *coder, const struct record *record, struct buffer *out)
{
    const struct record *last = &coder->last;
    size_t texts = (size_t)record->name_size + record->fs_type_size;
    char *at = buffer_reserve(out, (size_t)10 * VARINT_MAX_SIZE + texts + record->body_size);
    if (!at)
        return;
    at = varint_put(varint_put(at, record->module), record->flags);
    at = varint_put(at, zigzag((uint64_t)((int64_t)record->rank - last->rank)));
    at = varint_put(at, record->mount_size);
    at = put_text(at, coder->fs_type, last->fs_type_size, record->fs_type, record->fs_type_size);
    at = put_text(at, coder->name, last->name_size, record->name, record->name_size);
    at = varint_put(at, zigzag(record->time_base - last->time_base));
    at = varint_put(at, record->body_size);
    buffer_commit(out, mempcpy(at, record->body, record->body_size));
    coder->last = *record;
}

static size_t get_text(struct cursor *in, char *text, size_t last_size, size_t limit)
{
    uint64_t kept = varint_get(in), added = varint_get(in);
    const char *bytes = cursor_take(in, added);
    if (!bytes || kept > last_size || kept + added > limit || memchr(bytes, '\0', added)) {
        in->failed = true;
        return 0;
    }
    memcpy(text + kept, bytes, added);
    text[kept + added] = '\0';
    return kept + added;
}

const struct record *record_decode(struct record_coder *coder, struct cursor *in,
                                   const struct schema *schema)
{
    if (!cursor_has_more(in))
        return NULL;
    struct record *record = &coder->last;
    uint64_t module = varint_get(in);
    record->flags = (uint8_t)varint_get(in);
    int64_t rank = (int64_t)((uint64_t)record->rank + unzigzag(varint_get(in)));
    uint64_t mount_size = varint_get(in);
    record->fs_type_size =
        (uint8_t)get_text(in, coder->fs_type, record->fs_type_size, MAX_FS_TYPE_SIZE);
    record->name_size = (uint16_t)get_text(in, coder->name, record->name_size, MAX_NAME_SIZE);
    record->time_base += unzigzag(varint_get(in));
    uint64_t body_size = varint_get(in);
    record->body = cursor_take(in, body_size);
    in->failed |= module >= schema->module_count || rank < SHARED_RANK || rank > INT32_MAX ||
                  mount_size > record->name_size;
    if (in->failed)
        return NULL;
    record->module = (uint8_t)module;
    record->rank = (int32_t)rank;
    record->mount_size = (uint16_t)mount_size;
    record->body_size = (uint32_t)body_size;
    record->name = coder->name;
    record->fs_type = coder->fs_type;
    record->id = hash_bytes(record->name, record->name_size);
    return record;
}

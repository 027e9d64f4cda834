#include "runtime/trace.h"

#include "common/log/varint.h"
#include "runtime/names.h"
#include "runtime/spill.h"
#include "runtime/store.h"

struct event_head {
    uint32_t signature, file, size;
    uint16_t depth;
};

enum { FEW_VALUES = 8 };

static uint32_t place_of(const struct store *store, const void *address)
{
    return (uint32_t)((const uint64_t *)address - (const uint64_t *)store->header);
}

/* A copy is known by its store's number and its place there. Threads may race to make it. */
ALWAYS_INLINE uint32_t known_place(const struct thread *thread, const uint64_t *known)
{
    uint64_t word = __atomic_load_n(known, __ATOMIC_ACQUIRE);
    return thread->held.store && word >> 32 == thread->held.store->number ? (uint32_t)word : 0;
}

static uint32_t remember(const struct thread *thread, uint64_t *known, const void *copy)
{
    const struct store *store = thread->held.store;
    __atomic_store_n(known, (uint64_t)store->number << 32 | place_of(store, copy),
                     __ATOMIC_RELEASE);
    return place_of(store, copy);
}

static uint32_t copy_table(struct thread *thread, struct name_table *table)
{
    uint32_t place = known_place(thread, &table->known);
    size_t room = sizeof(struct spool_table);
    if (place)
        return place;
    for (size_t i = 0; i < table->count; i++)
        room += (size_t)2 * VARINT_MAX_SIZE + strlen(table->values[i].name) + 1;
    struct spool_table *copy = lane_allocate(thread, room, FOR_TOTALS);
    if (!copy)
        return 0;
    copy->count = copy->size = 0;
    for (const struct named_value *named = table->values; named != table->values + table->count;
         named++)
        spool_table_add(copy, named->mask, named->value, named->name);
    return remember(thread, &table->known, copy);
}

NEVER_INLINE uint32_t copy_signature(struct thread *thread, enum layer layer,
                                     const struct signature *signature)
{
    size_t size = strlen(signature->text) + 1;
    struct name_table *const *table = signature->tables;
    struct spool_signature *copy = lane_allocate(thread, sizeof *copy + size, FOR_TOTALS);
    if (!copy)
        return 0;
    copy->layer = (uint8_t)layer;
    copy->size = (uint32_t)size;
    memcpy(copy->text, signature->text, size);
    for (const char *at = signature->text; (at = strchr(at, ' ')) && copy->count < MAX_VALUES;
         copy->count++) {
        char kind = copy->kinds[copy->count] = *++at;
        copy->has_payloads |= kind_has_payload(kind);
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each such kind has its table
        if (kind_has_table(kind) && !(copy->tables[copy->count] = copy_table(thread, *table++)))
            return 0;
    }
    return remember(thread, signature->known, copy);
}

/* A call may fail over its first path before the kernel looks at another. */
static bool is_readable(const struct call *call, char kind, const char *text)
{
    if (!call->error || call->layer > LAYER_STDIO || kind == VALUE_LIST)
        return true;
    return kind == VALUE_FILE_TEXT ? path_is_readable(call, text) : path_is_mapped(text);
}

static uint64_t size_of_payload(const struct call *call, char kind, uint64_t value)
{
    const struct trace_list *list = (const void *)(uintptr_t)value;
    if (!value || !is_readable(call, kind, (const char *)(uintptr_t)value))
        return ABSENT;
    if (kind == VALUE_LIST)
        return list->items && list->count >= 0 ? (uint64_t)list->count : ABSENT;
    return strnlen((const char *)(uintptr_t)value, MAX_TEXT_SIZE + 1);
}

static void copy_list(int64_t *out, const struct trace_list *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = list->item_size == sizeof(int32_t) ? ((const int32_t *)list->items)[i]
                                                    : ((const int64_t *)list->items)[i];
}

/* Replaces each address in `sizes` by a size. Returns the room that the payloads need. */
static size_t measure_payloads(const struct call *call, const struct spool_signature *signature,
                               uint64_t *sizes)
{
    size_t room = 0;
    for (unsigned i = 0; i < signature->count; i++) {
        if (kind_has_payload(signature->kinds[i])) {
            sizes[i] = size_of_payload(call, signature->kinds[i], sizes[i]);
            room += round_up(payload_size(signature->kinds[i], sizes[i]), sizeof(uint64_t));
        }
    }
    return room;
}

static void copy_payloads(struct raw_event *event, const struct spool_signature *signature,
                          const uint64_t *values)
{
    char *out = (char *)(event->values + signature->count);
    for (unsigned i = 0; i < signature->count; i++) {
        char kind = signature->kinds[i];
        size_t size = kind_has_payload(kind) ? payload_size(kind, event->values[i]) : 0;
        // NOLINTBEGIN(clang-analyzer-core.*): a value with a size is an address
        if (size && kind == VALUE_LIST)
            copy_list((int64_t *)out, (const void *)(uintptr_t)values[i], size / sizeof(int64_t));
        else if (size)
            memcpy(out, (const void *)(uintptr_t)values[i], size);
        // NOLINTEND(clang-analyzer-core.*)
        out += round_up(size, sizeof(uint64_t));
    }
}

/* `words` are the values with sizes in place of addresses. */
ALWAYS_INLINE struct raw_event *begin_event(const struct call *call, struct event_head head,
                                            const uint64_t *words, unsigned count)
{
    struct thread *thread = call->target.thread;
    struct trace_block *block = thread->held.block;
    if (UNLIKELY(!block || block->capacity - block->used < head.size) &&
        !(block = spill_make_room(thread, head.size)))
        return NULL;
    struct raw_event *event = (struct raw_event *)((char *)block->events + block->used);
    bool has_moved = call->moved.how != MOVED_NOTHING;
    *event = (struct raw_event){head.signature,
                                head.file,
                                thread->id,
                                call->error,
                                head.size,
                                head.depth,
                                (uint16_t)call->moved.how,
                                call->start,
                                call->end,
                                has_moved ? call->moved.bytes : 0,
                                has_moved ? call->moved.offset : NO_OFFSET};
    if (count > FEW_VALUES) {
        memcpy(event->values, words, count * sizeof *words);
        return event;
    }
    for (unsigned i = 0; i < count; i++) {
        event->values[i] = words[i];
        __asm__("" ::: "memory"); /* a call of memcpy would cost more than these few words */
    }
    return event;
}

/* A kill leaves the event whole or absent. */
ALWAYS_INLINE void commit_event(struct thread *thread, size_t size)
{
    struct trace_block *block = thread->held.block;
    block->count++;
    __atomic_store_n(&block->used, block->used + (uint32_t)size, __ATOMIC_RELEASE);
}

NEVER_INLINE void add_with_payloads(const struct call *call, struct event_head head,
                                    const struct spool_signature *signature, const uint64_t *values)
{
    uint64_t words[MAX_VALUES];
    memcpy(words, values, signature->count * sizeof *values);
    head.size += (uint32_t)measure_payloads(call, signature, words);
    struct raw_event *event = begin_event(call, head, words, signature->count);
    if (event) {
        copy_payloads(event, signature, values);
        commit_event(call->target.thread, head.size);
    }
}

static bool is_filtered_out(const struct spool_file *file)
{
    return file->flags & (RECORD_EXCLUDED | RECORD_UNLOGGED) ||
           (file->flags & (RECORD_SYSTEM | RECORD_NOT_A_FILE) && setting_number(SET_INCLUDE));
}

ALWAYS_INLINE void add_event(const struct call *call, unsigned depth, const struct signature *given,
                             const uint64_t *values)
{
    struct thread *thread = call->target.thread;
    bool has_file = call->target.record && call->layer != LAYER_MPI && call->layer != LAYER_USER;
    const struct spool_file *file = has_file ? ref_get(&call->target.record->file) : NULL;
    if (file && UNLIKELY(file->flags) && is_filtered_out(file))
        return;
    uint32_t place = known_place(thread, given->known);
    if (UNLIKELY(!place) && !(place = copy_signature(thread, call->layer, given))) {
        spill_note_dropped(thread, 1);
        return;
    }
    const struct store *store = thread->held.store;
    const struct spool_signature *signature =
        (const void *)((const uint64_t *)store->header + place);
    struct event_head head = {
        .signature = place,
        .file = file ? place_of(store, file) : 0,
        .size = (uint32_t)(sizeof(struct raw_event) + signature->count * sizeof *values),
        .depth = (uint16_t)depth};
    if (UNLIKELY(signature->has_payloads))
        add_with_payloads(call, head, signature, values);
    else if (begin_event(call, head, values, signature->count))
        commit_event(thread, head.size);
}

void trace_call(const struct call *call, const struct signature *signature, const uint64_t *values)
{
    if (LIKELY(call->target.record) || call->layer > LAYER_STDIO)
        add_event(call, call->depth - 1, signature, values);
}

void trace_effect(const struct call *call, const struct signature *signature,
                  const uint64_t *values)
{
    if (call_is_traced(call))
        add_event(call, call->depth, signature, values);
}

void trace_completion(const struct call *call)
{
    static const char *const texts[] = {[MOVED_NOTHING] = "completed_with_error -:result",
                                        [MOVED_READ] = "completed_read -:result",
                                        [MOVED_WRITTEN] = "completed_write -:result"};
    static uint64_t known[LAYER_COUNT][COUNT_OF(texts)];
    trace_effect(
        call,
        &(struct signature){&known[call->layer][call->moved.how], texts[call->moved.how], NULL},
        VALUES(0));
}

void trace_unmeasured_end(enum layer layer, uint64_t start, const struct signature *signature,
                          const uint64_t *values)
{
    struct call call;
    if (!call_begin_instant(&call, layer))
        return;
    call.start = start;
    if (call_is_traced(&call))
        add_event(&call, call.depth - 1, signature, values);
    call_end(&call);
}

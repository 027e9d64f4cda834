#include "modules/netcdf/access.h"

#include "modules/netcdf/queries.h"
#include "runtime/transfer.h"

/* As in Darshan, a shape has only the lengths and strides that the function takes. */
ALWAYS_INLINE uint64_t measure_array(int rank, const struct cdf_access *access, struct shape *shape)
{
    uint64_t points = 1;
    int first = rank > SHAPE_DIMENSIONS ? rank - SHAPE_DIMENSIONS : 0;
    for (int i = 0; i < rank; i++) {
        points *= (uint64_t)access->count[i];
        if (i >= first)
            shape->lengths[i - first] = (uint64_t)access->count[i];
    }
    for (int i = first; access->form != CDF_VARA && i < rank; i++)
        shape->strides[i - first] = access->stride ? (uint64_t)access->stride[i] : 1;
    return points;
}

/* False if the size is unknown, and then it is 0. */
ALWAYS_INLINE bool measure(const struct call *call, const struct cdf_variable *variable,
                           const struct cdf_access *access, struct shape *shape)
{
    uint64_t points = 1;
    for (unsigned i = 0; i < SHAPE_WORDS; i++) {
        shape->words[i] = 0;
        __asm__("" ::: "memory"); /* the string instruction that would replace this is slow */
    }
    if (UNLIKELY(access->is_empty))
        return true;
    if (access->count) {
        points = measure_array(variable->rank, access, shape);
    } else if (access->has_amount) {
        points = access->amount;
    } else if (access->form != CDF_VAR1) {
        if (!cdf_ask_records(variable, call->start, &points))
            return false;
        points *= variable->points;
    }
    shape->bytes = access->form == CDF_VARD ? points : points * variable->type_size;
    return variable->type_size;
}

/* The counters of the forms follow one another, in the order of enum cdf_form. */
_Static_assert(offsetof(struct cdf_styles, typed) - offsetof(struct cdf_styles, whole) ==
                   CDF_VARD * sizeof(uint64_t),
               "the order of netcdf.counters");

ALWAYS_INLINE void count_form(void *group, size_t first_offset, enum cdf_form form)
{
    ((uint64_t *)group)[first_offset / sizeof(uint64_t) + form]++;
}

ALWAYS_INLINE void count_access(struct call *call, struct cdf_variable *variable,
                                const struct cdf_access *access, struct shape *shape)
{
    struct cdf_styles *styles = cdf_styles_of(call->target, access->direction);
    if (UNLIKELY(!variable->is_storage_known)) {
        variable->is_storage_known = true;
        cdf_ask_about_storage(variable);
        cdf_describe(call->target, variable);
    }
    if (access->style == CDF_POSTED || access->style == CDF_BUFFERED) {
        styles->non_blocking++;
        count_form(access->style == CDF_POSTED
                       ? (void *)cdf_posts_of(call->target, access->direction)
                       : (void *)cdf_buffered_posts_of(call->target),
                   0, access->form);
    } else {
        bool is_collective = access->style == CDF_COLLECTIVE || variable->is_collective ||
                             variable->file->is_collective;
        ++*(is_collective ? &styles->collective : &styles->independent);
        count_form(styles, offsetof(struct cdf_styles, whole), access->form);
    }
    if (UNLIKELY(!measure(call, variable, access, shape)))
        styles->unsized++;
}

void cdf_count_access(struct call *call, struct cdf_variable *variable,
                      const struct cdf_access *access, struct shape *shape)
{
    count_access(call, variable, access, shape);
}

void cdf_count_bytes(struct call *call, enum direction direction, const struct shape *shape)
{
    transfer_count(call, direction, shape->bytes, NO_OFFSET);
    shapes_add(call->target, &cdf_facts_of(call->target)->shapes, shape);
}

ALWAYS_INLINE struct cdf_variable *begin_access(struct call *call, struct library_copy *copy,
                                                int ncid, int varid)
{
    struct cdf_variable *variable = cdf_variable(call, copy, ncid, varid);
    if (UNLIKELY(!variable)) {
        cdf_metadata(call, copy, ncid, CDF_OTHER);
        return NULL;
    }
    if (call->target.thread->frames[call->depth].lower_time)
        cdf_count_traffic(call, variable->file);
    cdf_on_variable(call, variable);
    return variable;
}

struct cdf_variable *cdf_begin_access(struct call *call, struct library_copy *copy, int ncid,
                                      int varid)
{
    return begin_access(call, copy, ncid, varid);
}

int cdf_transfer(struct call *call, struct library_copy *copy, int ncid, int varid,
                 const struct cdf_access *access)
{
    struct cdf_variable *variable = begin_access(call, copy, ncid, varid);
    if (LIKELY(variable) && cdf_has_transferred(call)) {
        struct shape shape;
        count_access(call, variable, access, &shape);
        cdf_count_bytes(call, access->direction, &shape);
    }
    return variable ? variable->rank : 0;
}

void cdf_take_part(struct cdf_division *division, struct cdf_variable *variable,
                   enum direction direction, uint64_t bytes, struct call *part)
{
    struct call *call = division->call;
    struct frame *frame = &call->target.thread->frames[call->depth], share = {0};
    uint64_t all = division->bytes[READING] + division->bytes[WRITING];
    uint64_t time_left = call_duration(call) - division->taken_time;
    *part = *call;
    part->error = 0;
    part->start += division->taken_time;
    part->end = part->start + take_share(&time_left, bytes, all);
    share.lower_time = take_share(&frame->lower_time, bytes, all);
    /* What was read beneath belongs to the reads, as long as there are any, and so for writes. */
    for (enum direction way = 0; way < DIRECTIONS; way++)
        if (way == direction || !division->bytes[way])
            share.lower_bytes[way] =
                take_share(&frame->lower_bytes[way], bytes, division->bytes[direction]);
    division->bytes[direction] -= min_u64(bytes, division->bytes[direction]);
    division->taken_time += call_duration(part);
    call->bytes[direction] += bytes;
    cdf_on_variable(part, variable);
    call_count_lower(part->target, call_duration(part), &share);
}

void cdf_end_part(struct call *part, enum direction direction, const struct shape *shape)
{
    cdf_count_bytes(part, direction, shape);
    trace_completion(part);
}

void cdf_end_division(const struct cdf_division *division)
{
    const struct call *call = division->call;
    const struct frame *frame = &call->target.thread->frames[call->depth];
    if (!call->error && call_duration(call) > division->taken_time)
        cdf_traffic_of(call->target, frame->lower_bytes[READING] ? READING : WRITING)->idle_time +=
            call_duration(call) - division->taken_time;
}

void cdf_transfer_list(struct call *call, struct cdf_file *file, cdf_list_item item,
                       const void *list, int count)
{
    struct cdf_division division = {.call = call};
    struct cdf_variable *variable;
    struct cdf_access access;
    struct shape shape;
    struct call part;
    cdf_on_file(call, file);
    if (!cdf_has_transferred(call))
        return;
    cdf_calls_of(call->target)->multiples++;
    for (int i = 0; i < count; i++)
        if ((variable = item(call, list, i, &access)) && measure(call, variable, &access, &shape))
            division.bytes[access.direction] += shape.bytes;
    for (int i = 0; i < count; i++) {
        if (!(variable = item(call, list, i, &access)))
            continue;
        part = *call;
        cdf_on_variable(&part, variable);
        cdf_count_access(&part, variable, &access, &shape);
        cdf_take_part(&division, variable, access.direction, shape.bytes, &part);
        cdf_end_part(&part, access.direction, &shape);
    }
    cdf_end_division(&division);
}

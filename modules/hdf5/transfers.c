/* Reads and writes of datasets. Their bytes are the selected elements, at their size in the file.
 */
#include "modules/hdf5/hdf5.h"
#include "runtime/trace.h"
#include "runtime/transfer.h"
#include "runtime/variables.h"

/* How a transfer that asked to be collective turned out. */
struct outcome {
    enum { NOT_ASKED, NOT_YET_KNOWN, COLLECTIVE, INDEPENDENT } kind;
    uint32_t causes;
};

/* NULL if the call failed, or there is no memory. It then has its target. */
ALWAYS_INLINE struct object *dataset_of(struct call *call, struct hdf5 *hdf5, hid_t id)
{
    struct object *dataset = hdf5_object(hdf5, id);
    if (LIKELY(!call->error && dataset && dataset->dataset))
        return dataset;
    dataset = call->error ? NULL : hdf5_adopt_dataset(call, hdf5, id, BY_ADDRESS);
    if (call->error)
        hdf5_call_on(call, hdf5, id, ABOUT_DATASET);
    return dataset;
}

ALWAYS_INLINE struct selection selection_in(const struct call *call, struct hdf5 *hdf5,
                                            space_id space)
{
    const struct selection *known = hdf5_known_selection(hdf5, space);
    return LIKELY(known) ? *known : hdf5_ask_selection(call, hdf5, space);
}

/* HDF5 has no way to ask a transfer list for its selection. */
NEVER_INLINE struct selection selection_in_list(const struct call *call, struct hdf5 *hdf5,
                                                const struct request *request)
{
    const struct selection *known = hdf5_known_selection(hdf5, request->transfer);
    if (known || request->memory_space <= H5S_PLIST)
        return known ? *known : (struct selection){.pattern = PATTERN_UNKNOWN};
    return (struct selection){
        PATTERN_IRREGULAR, {.bytes = selection_in(call, hdf5, request->memory_space).shape.bytes}};
}

ALWAYS_INLINE uint64_t elements_of(const struct call *call, const struct hdf5 *hdf5, hid_t id,
                                   struct object *dataset)
{
    if (UNLIKELY(dataset->is_virtual ||
                 dataset->extent_changes !=
                     __atomic_load_n(&hdf5->extent_changes, __ATOMIC_RELAXED)))
        hdf5_update_extent(call, hdf5, id, dataset);
    return dataset->elements;
}

/* With bytes in place of elements. */
ALWAYS_INLINE struct selection moved_by(const struct call *call, struct hdf5 *hdf5,
                                        const struct request *request, struct object *dataset)
{
    struct selection moved;
    if (LIKELY(request->file_space > H5S_PLIST))
        moved = selection_in(call, hdf5, request->file_space);
    else if (request->file_space == H5S_PLIST)
        moved = selection_in_list(call, hdf5, request);
    else
        moved = (struct selection){PATTERN_WHOLE,
                                   {.bytes = elements_of(call, hdf5, request->dataset, dataset)}};
    moved.shape.bytes *= dataset->element_size;
    return moved;
}

/* The list has just served a transfer, so these questions cannot fail. */
NEVER_INLINE struct outcome ask_outcome(const struct call *call, const struct hdf5 *hdf5,
                                        plist_id transfer)
{
    int mode = 0;
    uint32_t own_causes = 0, any_causes = 0;
    thread_end_update(call->target.thread);
    hdf5->H5Pget_mpio_actual_io_mode(transfer, &mode);
    bool was_collective = mode > H5D_MPIO_CHUNK_INDEPENDENT;
    if (!was_collective)
        hdf5->H5Pget_mpio_no_collective_cause(transfer, &own_causes, &any_causes);
    thread_begin_update(call->target.thread);
    return (struct outcome){was_collective ? COLLECTIVE : INDEPENDENT, own_causes | any_causes};
}

ALWAYS_INLINE struct outcome outcome_of(const struct call *call, struct hdf5 *hdf5,
                                        const struct request *request)
{
    if (request->transfer == H5P_DEFAULT || !hdf5->H5Pget_dxpl_mpio)
        return (struct outcome){NOT_ASKED, 0};
    const struct memo *memo = memo_find(hdf5, request->transfer);
    enum known_mode mode = memo ? __atomic_load_n(&memo->mode, __ATOMIC_RELAXED) : MODE_UNKNOWN;
    if ((mode ? mode : hdf5_ask_mode(call, hdf5, request->transfer)) != MODE_COLLECTIVE)
        return (struct outcome){NOT_ASKED, 0};
    return request->is_async ? (struct outcome){NOT_YET_KNOWN, 0}
                             : ask_outcome(call, hdf5, request->transfer);
}

NEVER_INLINE void count_style(struct target target, const struct request *request,
                              struct outcome outcome)
{
    struct hdf5_styles *styles = hdf5_styles_of(target, request->direction);
    styles->async += request->is_async;
    styles->asked_collective += outcome.kind != NOT_ASKED;
    styles->uses_collective |= outcome.kind != NOT_ASKED;
    styles->collective += outcome.kind == COLLECTIVE;
    styles->broken += outcome.kind == INDEPENDENT;
    if (outcome.kind == INDEPENDENT)
        tally_add(target, &styles->causes, outcome.causes);
}

ALWAYS_INLINE void count_transfer(struct call *call, const struct request *request,
                                  const struct object *dataset, const struct selection *moved,
                                  struct outcome outcome)
{
    call_on(call, MODULE_H5D, dataset->dataset);
    transfer_count(call, request->direction, moved->shape.bytes, NO_OFFSET);
    struct hdf5_accesses *accesses = hdf5_accesses_of(call->target);
    accesses->regular += moved->pattern == PATTERN_REGULAR;
    if (UNLIKELY(moved->pattern != PATTERN_REGULAR && moved->pattern != PATTERN_WHOLE)) {
        accesses->irregular += moved->pattern == PATTERN_IRREGULAR;
        accesses->points += moved->pattern == PATTERN_POINTS;
        accesses->unsized += moved->pattern == PATTERN_UNKNOWN;
    }
    if (UNLIKELY(dataset->has_variable_length))
        accesses->variable_length++;
    if (moved->pattern == PATTERN_WHOLE)
        shapes_add_size(call->target, &accesses->shapes, moved->shape.bytes);
    else
        shapes_add(call->target, &accesses->shapes, &moved->shape);
    if (UNLIKELY(outcome.kind != NOT_ASKED || request->is_async))
        count_style(call->target, request, outcome);
}

NEVER_INLINE void transfer_selected(struct call *call, struct hdf5 *hdf5,
                                    const struct request *request, struct object *dataset)
{
    struct selection moved = moved_by(call, hdf5, request, dataset);
    count_transfer(call, request, dataset, &moved, outcome_of(call, hdf5, request));
}

/* The plainest transfer has its own copy of the counting, of which little is left. */
void hdf5_transfer(struct call *call, struct hdf5 *hdf5, const struct request *request)
{
    struct object *dataset = dataset_of(call, hdf5, request->dataset);
    if (UNLIKELY(!dataset))
        return;
    if (request->file_space != H5S_ALL || request->transfer != H5P_DEFAULT) {
        transfer_selected(call, hdf5, request, dataset);
        return;
    }
    uint64_t bytes = elements_of(call, hdf5, request->dataset, dataset) * dataset->element_size;
    count_transfer(call, request, dataset,
                   &(const struct selection){PATTERN_WHOLE, {.bytes = bytes}},
                   (struct outcome){NOT_ASKED, 0});
}

static struct request part_of(const struct multi_request *multi, size_t index)
{
    struct request request = multi->common;
    request.dataset = multi->datasets[index];
    request.memory_space = multi->memory_spaces[index];
    request.file_space = multi->file_spaces[index];
    return request;
}

/* One more than its bytes, so that every part has some weight. */
static uint64_t weight_of(struct call *call, struct hdf5 *hdf5, const struct request *request)
{
    struct object *dataset = dataset_of(call, hdf5, request->dataset);
    return dataset ? moved_by(call, hdf5, request, dataset).shape.bytes + 1 : 0;
}

static void count_share_beneath(const struct call *part, uint64_t weight, uint64_t of)
{
    struct frame *rest = &part->target.thread->frames[part->depth], share;
    share.lower_time = take_share(&rest->lower_time, weight, of);
    for (enum direction way = 0; way < DIRECTIONS; way++)
        share.lower_bytes[way] = take_share(&rest->lower_bytes[way], weight, of);
    call_count_lower(part->target, call_duration(part), &share);
}

/* Each dataset gets one transfer, with a share of the time and of the work beneath by its bytes. */
void hdf5_transfer_multi(struct call *call, struct hdf5 *hdf5, const struct multi_request *multi)
{
    uint64_t weights = 0, ticks = call_duration(call);
    for (size_t i = 0; !call->error && i < multi->count; i++) {
        struct request request = part_of(multi, i);
        weights += weight_of(call, hdf5, &request);
    }
    struct outcome outcome = weights ? outcome_of(call, hdf5, &multi->common) : (struct outcome){0};
    for (size_t i = 0; weights && i < multi->count; i++) {
        struct request request = part_of(multi, i);
        struct object *dataset = hdf5_object(hdf5, request.dataset);
        if (!dataset)
            continue;
        struct selection moved = moved_by(call, hdf5, &request, dataset);
        uint64_t weight = min_u64(moved.shape.bytes + 1, weights);
        struct call part = *call;
        part.start = call->end - ticks;
        part.end = part.start + take_share(&ticks, weight, weights);
        count_transfer(&part, &request, dataset, &moved, outcome);
        hdf5_styles_of(part.target, request.direction)->multi++;
        count_share_beneath(&part, weight, weights);
        trace_completion(&part);
        call->bytes[request.direction] += moved.shape.bytes;
        weights -= weight;
    }
    hdf5_call_on(call, hdf5, multi->count && multi->datasets ? *multi->datasets : 0, ABOUT_FILE);
}

void hdf5_transfer_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, enum direction direction,
                         uint64_t bytes)
{
    const struct object *dataset = dataset_of(call, hdf5, id);
    if (!dataset)
        return;
    count_transfer(call, &(struct request){id, .direction = direction}, dataset,
                   &(struct selection){PATTERN_WHOLE, {.bytes = bytes}}, (struct outcome){0});
    hdf5_styles_of(call->target, direction)->chunks++;
}

void hdf5_read_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, const hsize_t *offset)
{
    hsize_t bytes = 0;
    if (!call->error && hdf5->H5Dget_chunk_storage_size) {
        struct asking asking = asking_begin(hdf5, call);
        hdf5->H5Dget_chunk_storage_size(id, offset, &bytes);
        asking_end(&asking);
    }
    hdf5_transfer_chunk(call, hdf5, id, READING, bytes);
}

void hdf5_read_sized_chunk(struct call *call, struct hdf5 *hdf5, hid_t id, size_t room,
                           const size_t *size)
{
    if (!call->error && room && *size <= room)
        hdf5_transfer_chunk(call, hdf5, id, READING, *size);
    else
        hdf5_other(call, hdf5, id, ABOUT_DATASET);
}

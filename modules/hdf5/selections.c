/* Keeps the memos. A memo belongs to one identifier until that is closed, so only threads that
 * share the identifier share the memo. An identifier whose place is taken goes without. */
#include "modules/hdf5/hdf5.h"

#define UNLIMITED UINT64_MAX

ALWAYS_INLINE struct memo *memo_claim(struct hdf5 *hdf5, hid_t id)
{
    struct memo *memo = memo_place(hdf5, id);
    hid_t owner = __atomic_load_n(&memo->id, __ATOMIC_ACQUIRE);
    if (!owner && __atomic_compare_exchange_n(&memo->id, &owner, id, false, __ATOMIC_ACQUIRE,
                                              __ATOMIC_ACQUIRE))
        return memo;
    return owner == id ? memo : NULL;
}

static void forget_selection(struct hdf5 *hdf5, hid_t id)
{
    struct memo *memo = hdf5 ? memo_find(hdf5, id) : NULL;
    if (memo)
        memo->selection.pattern = PATTERN_UNKNOWN;
}

void hdf5_forget_mode(struct hdf5 *hdf5, plist_id id)
{
    struct memo *memo = hdf5 ? memo_find(hdf5, id) : NULL;
    if (memo)
        memo->mode = MODE_UNKNOWN;
}

void hdf5_forget(struct hdf5 *hdf5, hid_t id)
{
    struct memo *memo = hdf5 && id ? memo_find(hdf5, id) : NULL;
    if (!memo)
        return;
    memo->rank = 0;
    memo->mode = MODE_UNKNOWN;
    memo->selection.pattern = PATTERN_UNKNOWN;
    __atomic_store_n(&memo->id, 0, __ATOMIC_RELEASE);
}

int hdf5_space_rank(struct hdf5 *hdf5, space_id space)
{
    const struct memo *memo = hdf5 ? memo_find(hdf5, space) : NULL;
    if (!hdf5 || (memo && memo->rank))
        return memo ? memo->rank : -1;
    int saved_errno = errno, rank = hdf5->H5Sget_simple_extent_ndims(space);
    errno = saved_errno;
    return rank;
}

/* As in Darshan, D5 is the first dimension. Of more than five, the last five are kept. */
ALWAYS_INLINE void set_hyperslab(struct selection *selection, int rank, struct hyperslab slab)
{
    uint64_t elements = 1;
    bool is_unlimited = false;
    int place = (rank > SHAPE_DIMENSIONS ? rank : SHAPE_DIMENSIONS) - 1;
    for (int i = 0; i < rank; i++, place--) {
        hsize_t block = slab.block ? slab.block[i] : 1, length = slab.count[i] * block;
        is_unlimited |= block == UNLIMITED || slab.count[i] == UNLIMITED;
        elements *= length;
        if (place < SHAPE_DIMENSIONS) {
            selection->shape.lengths[place] = length;
            selection->shape.strides[place] = slab.stride ? slab.stride[i] : 1;
        }
    }
    selection->shape.bytes = elements;
    selection->pattern = elements ? PATTERN_REGULAR : PATTERN_WHOLE;
    if (UNLIKELY(is_unlimited))
        selection->pattern = PATTERN_UNKNOWN;
}

static bool is_counting(void)
{
    const struct thread *thread = current_thread;
    return thread && thread->layers & BIT(LAYER_HDF5);
}

void hdf5_select(struct hdf5 *hdf5, hid_t id, int rank, bool replaces, struct hyperslab slab)
{
    struct memo *memo = hdf5 && replaces && is_counting() ? memo_claim(hdf5, id) : NULL;
    if (UNLIKELY(!memo)) {
        forget_selection(hdf5, id);
        return;
    }
    if (UNLIKELY(rank >= 0 || !memo->rank)) {
        memo->rank = rank >= 0 ? rank : hdf5_space_rank(hdf5, id);
        memo->selection.shape = (struct shape){0};
    }
    set_hyperslab(&memo->selection, memo->rank, slab);
}

static void read_selection(struct hdf5 *hdf5, space_id space, struct selection *selection)
{
    hsize_t start[MAX_RANK], stride[MAX_RANK], count[MAX_RANK], block[MAX_RANK];
    int64_t elements = hdf5->H5Sget_select_npoints(space);
    selection_kind kind = hdf5->H5Sget_select_type(space);
    if (elements < 0)
        return;
    selection->pattern = kind == H5S_SEL_POINTS ? PATTERN_POINTS : PATTERN_WHOLE;
    if (kind == H5S_SEL_HYPERSLABS && hdf5->H5Sis_regular_hyperslab(space) > 0 &&
        hdf5->H5Sget_regular_hyperslab(space, start, stride, count, block) >= 0)
        set_hyperslab(selection, hdf5_space_rank(hdf5, space),
                      (struct hyperslab){stride, count, block});
    else if (kind == H5S_SEL_HYPERSLABS)
        selection->pattern = PATTERN_IRREGULAR;
    selection->shape.bytes = (uint64_t)elements;
}

/* These questions cannot fail, so they spare themselves asking_begin. */
struct selection hdf5_ask_selection(const struct call *call, struct hdf5 *hdf5, space_id space)
{
    struct selection selection = {.pattern = PATTERN_UNKNOWN};
    thread_end_update(call->target.thread);
    read_selection(hdf5, space, &selection);
    thread_begin_update(call->target.thread);
    struct memo *memo = memo_claim(hdf5, space);
    if (memo) { /* threads that race here store the same */
        memo->selection.shape = selection.shape;
        __atomic_store_n(&memo->selection.pattern, selection.pattern, __ATOMIC_RELEASE);
    }
    return selection;
}

enum known_mode hdf5_ask_mode(const struct call *call, struct hdf5 *hdf5, plist_id transfer)
{
    transfer_mode asked = 0;
    struct asking asking = asking_begin(hdf5, call);
    hdf5->H5Pget_dxpl_mpio(transfer, &asked);
    asking_end(&asking);
    enum known_mode mode = asked == H5FD_MPIO_COLLECTIVE ? MODE_COLLECTIVE : MODE_INDEPENDENT;
    struct memo *memo = memo_claim(hdf5, transfer);
    if (memo)
        __atomic_store_n(&memo->mode, mode, __ATOMIC_RELAXED);
    return mode;
}

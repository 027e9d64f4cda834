#include "util/report/samples.h"

#include "util/base/memory.h"

void samples_start(struct samples *samples, const struct profile *profile)
{
    for (size_t place = 0;
         place < profile_file_count(profile) && event_names_count(&samples->files) < SAMPLED_FILES;
         place++) {
        const struct file_cost *file = profile_file(profile, place);
        if (file->calls[READING] || file->calls[WRITING])
            event_names_add(&samples->files, profile_name(profile, file));
    }
}

/* SAMPLED_FILES for any other. */
static size_t number_of(const struct samples *samples, const struct event *event)
{
    if (!event->file->note)
        event->file->note =
            1 + min_u64(event_names_find(&samples->files, event_file_name(event)), SAMPLED_FILES);
    return event->file->note - 1;
}

/* Reservoir sampling, since every n-th call would hide patterns of that period. */
void samples_offer(struct samples *samples, const struct placed_call *call,
                   const struct event *event)
{
    bool is_transfer = call->movement == MOVED_READ || call->movement == MOVED_WRITTEN;
    size_t number =
        is_transfer && call->offset != NO_OFFSET ? number_of(samples, event) : SAMPLED_FILES;
    if (number == SAMPLED_FILES)
        return;
    uint64_t place = samples->seen[number]++;
    samples->random = samples->random * UINT64_C(6364136223846793005) + 1;
    if (place >= SAMPLES_A_FILE)
        place = (uint64_t)((unsigned __int128)samples->random * (place + 1) >> 64);
    if (place < SAMPLES_A_FILE) {
        samples->kept[number][place] = *call;
        samples->kept[number][place].file = (uint32_t)number;
    }
}

void samples_give(const struct samples *samples, struct calls *calls)
{
    for (size_t file = 0; file < SAMPLED_FILES; file++)
        for (size_t i = 0; i < min_u64(samples->seen[file], SAMPLES_A_FILE); i++)
            calls_add(calls, &samples->kept[file][i], NULL);
}

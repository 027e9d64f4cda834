#include "util/analysis/findings_survey.h"

#include <stdlib.h>

#include "common/hash.h"
#include "util/base/memory.h"

enum {
    FIGURES = sizeof(struct figures) / sizeof(double),
    LARGE_REQUEST = 256 * KIB,
    USUAL_BLOCK = 4 * KIB,
};

#define AT(member) (offsetof(struct figures, member) / sizeof(double))

/* A figure is the sum of whichever of these counters its module has. */
static const char *const counters_of[FIGURES] = {
    [AT(consecutive[READING])] = "CONSEC_READS",
    [AT(consecutive[WRITING])] = "CONSEC_WRITES",
    [AT(sequential[READING])] = "SEQ_READS",
    [AT(sequential[WRITING])] = "SEQ_WRITES",
    [AT(independent[READING])] = "INDEP_READS",
    [AT(independent[WRITING])] = "INDEP_WRITES",
    [AT(collective[READING])] = "COLL_READS SPLIT_READS",
    [AT(collective[WRITING])] = "COLL_WRITES SPLIT_WRITES",
    [AT(broken[READING])] = "BROKEN_COLL_READS",
    [AT(broken[WRITING])] = "BROKEN_COLL_WRITES",
    [AT(calls[READING])] = "READS",
    [AT(calls[WRITING])] = "WRITES",
    [AT(bytes[READING])] = "BYTES_READ",
    [AT(bytes[WRITING])] = "BYTES_WRITTEN",
    [AT(time[READING])] = "F_READ_CALL_TIME",
    [AT(time[WRITING])] = "F_WRITE_CALL_TIME",
    [AT(unaligned)] = "FILE_NOT_ALIGNED",
    [AT(untimed)] = "UNTIMED_CALLS",
    [AT(opens)] = "OPENS",
    [AT(seeks)] = "SEEKS",
    [AT(metadata_calls)] = ("OPENS CLOSES STATS OTHER_META_CALLS TRUNCATES UNLINKS LINKS MKDIRS "
                            "RMDIRS RENAME_SOURCES OPENDIRS VIEWS RESIZES DELETES ATTR_CALLS "
                            "GROUP_CALLS LINK_CALLS REDEFS ENDDEFS DEFINE_CALLS ATTR_WRITES"),
    [AT(directory_calls)] = "MKDIRS RMDIRS OPENDIRS",
    [AT(metadata_time)] = "F_OTHER_META_TIME F_DIR_TIME -F_FLUSH_TIME -F_ASYNC_WAIT_TIME",
    [AT(syncs)] = "FSYNCS FDSYNCS OTHER_SYNCS SYNCS FLUSHES",
    [AT(sync_time)] = "F_SYNC_TIME F_FLUSH_TIME",
    [AT(locks)] = "LOCKS",
    [AT(lock_time)] = "F_LOCK_TIME",
    [AT(failures)] = "FAILED_CALLS",
    [AT(failed_time)] = "F_FAILED_TIME",
    [AT(mapped_bytes)] = "MAPPED_BYTES",
    [AT(ring_opens)] = "IO_URING_OPENS",
    [AT(whole_time)] = "F_IO_TIME",
    [AT(own_time)] = "F_OWN_TIME",
    [AT(lower_bytes)] = "LOWER_READ_BYTES LOWER_WRITE_BYTES",
    [AT(last_byte)] = "MAX_BYTE_READ",
    [AT(block_size)] = "FILE_ALIGNMENT",
};

/* Where a module keeps them. */
struct survey_plan {
    struct {
        uint8_t figure, row;
        bool negative;
    } terms[MAX_ROWS];
    unsigned term_count, sizes[DIRECTIONS], errors, broken_causes, waits;
    bool is_made;
};

_Static_assert(FIGURES <= 64, "each has a bit");

/* What is packed before those of a record's figures that are not 0. */
struct label {
    uint32_t file, slot;
    uint8_t layer, flags;
};

static void plan_figure(struct survey_plan *plan, const struct module *module, unsigned figure)
{
    char name[32];
    for (const char *rest = counters_of[figure]; rest && *rest; rest += *rest == ' ') {
        size_t size = strcspn(rest, " ");
        *(char *)mempcpy(name, rest, size) = '\0';
        rest += size;
        unsigned row = module_row(module, name + (*name == '-'));
        if (row == NO_ROW)
            continue;
        plan->terms[plan->term_count].figure = (uint8_t)figure;
        plan->terms[plan->term_count].row = (uint8_t)row;
        plan->terms[plan->term_count++].negative = *name == '-';
    }
}

static unsigned either_row(const struct module *module, const char *name, const char *other)
{
    return (unsigned)min_u64(module_row(module, name), module_row(module, other));
}

static void plan_module(struct survey_plan *plan, const struct module *module)
{
    for (unsigned figure = 0; figure < FIGURES; figure++)
        plan_figure(plan, module, figure);
    plan->sizes[READING] = either_row(module, "SIZE_READ_%", "SIZE_READ_AGG_%");
    plan->sizes[WRITING] = either_row(module, "SIZE_WRITE_%", "SIZE_WRITE_AGG_%");
    plan->errors = module->layer <= LAYER_STDIO ? module_row(module, "FAILED_%") : NO_ROW;
    plan->broken_causes = module_row(module, "BROKEN_COLL_CAUSE_%");
    plan->waits = module_row(module, DARSHAN_WAITS_ROW);
    plan->is_made = true;
}

struct survey *survey_create(const struct profile *profile, const struct schema *schema,
                             const struct filter *filter)
{
    struct survey *survey = needed(calloc(1, sizeof *survey));
    survey->profile = profile;
    survey->is_filtered = filter_is_set(filter) || job_is_partial(profile->job);
    survey->plans = needed(calloc(schema->module_count + 1, sizeof *survey->plans));
    return survey;
}

size_t survey_slot(struct survey *survey, int32_t rank)
{
    uint64_t key = hash_mix(HASH_GOLDEN + (uint32_t)rank);
    struct index_search search = index_search(&survey->rank_index, key);
    for (uint32_t number; (number = index_next(&search));)
        if (survey_rank(survey, number - 1)->rank == rank)
            return number - 1;
    static const struct rank_cost nothing;
    struct rank_notes *notes = array_add(&survey->ranks, sizeof *notes);
    notes->rank = rank;
    notes->stands_for = 1;
    for (enum layer layer = 0; layer <= LAYER_COUNT; layer++)
        notes->costs[layer] = &nothing;
    if (!index_insert(&survey->rank_index, key, (uint32_t)survey_rank_count(survey)))
        needed(NULL);
    return survey_rank_count(survey) - 1;
}

static uint8_t mount_of(struct survey *survey, const struct record *record)
{
    uint64_t id = hash_bytes(record->name, record->mount_size) | 1;
    uint8_t mount = 0;
    while (mount < MOST_MOUNTS && survey->mounts[mount].id && survey->mounts[mount].id != id)
        mount++;
    survey->mounts[mount].id = id;
    return mount;
}

#define ENTRIES_EACH(each, counters, row)                                                \
    for (struct entries each = counters_entries(counters, row); (each).at != (each).end; \
         (each).at++)

static void read_figures(const struct survey_plan *plan, struct item *item, uint64_t *figures)
{
    for (unsigned i = 0; i < plan->term_count; i++) {
        uint64_t value = counters_get(&item->counters, plan->terms[i].row);
        uint64_t *figure = &figures[plan->terms[i].figure];
        *figure = plan->terms[i].negative ? *figure - min_u64(*figure, value) : *figure + value;
    }
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        ENTRIES_EACH (sizes, &item->counters, plan->sizes[way])
            if (sizes.at->key <= size_bucket(SMALL_REQUEST))
                figures[AT(small) + way] += sizes.at->count;
        if (!figures[AT(calls) + way]) /* a NetCDF file repeats the bytes of its variables */
            figures[AT(bytes) + way] = 0;
    }
    bool is_shared = item->spread.ranks > 1;
    figures[AT(ranks)] = is_shared ? item->spread.ranks : 1;
    bool has_extremes = is_shared && item->spread.slowest.time; /* Darshan's may not */
    uint64_t mean_time = figures[AT(whole_time)] / figures[AT(ranks)];
    figures[AT(slowest_time)] = has_extremes ? item->spread.slowest.time : mean_time;
    figures[AT(fastest_time)] = has_extremes ? item->spread.fastest.time : mean_time;
    figures[AT(slowest_bytes)] =
        is_shared ? item->spread.slowest.bytes : counters_bytes(&item->counters);
}

static uint64_t not_zero(const uint64_t *figures)
{
    uint64_t bits = 0;
    for (unsigned figure = FIGURES; figure--;)
        bits = 2 * bits + (figures[figure] != 0);
    return bits;
}

static struct figures as_doubles(const uint64_t *figures, uint64_t present)
{
    union {
        double each[FIGURES];
        struct figures named;
    } converted = {0};
    for (; present; present &= present - 1)
        converted.each[__builtin_ctzll(present)] = (double)figures[__builtin_ctzll(present)];
    return converted.named;
}

/* Of a shared record, the log tells the slowest rank's part. The others get equal parts. */
static void note_foreign(struct survey *survey, struct rank_notes *rank, const struct figures *is)
{
    double time_each = ratio(excess(is->whole_time, is->slowest_time), is->ranks - 1);
    rank->foreign.time += is->slowest_time - time_each;
    survey->foreign.time += time_each * is->ranks;
    for (enum direction way = 0; way < DIRECTIONS; way++)
        (is->ranks > 1 ? &survey->foreign : &rank->foreign)->bytes[way] += is->bytes[way];
}

static void note_causes(struct survey *survey, const struct survey_plan *plan, struct item *item)
{
    ENTRIES_EACH (errors, &item->counters, plan->errors)
        survey->errors[errors.at->key < CAUSES ? errors.at->key : 0] += (double)errors.at->count;
    ENTRIES_EACH (causes, &item->counters, plan->broken_causes)
        survey->broken_causes |= causes.at->key;
}

static void note_large_requests(struct mount_notes *mount, const struct figures *is)
{
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        if (is->bytes[way] < is->calls[way] * LARGE_REQUEST)
            continue;
        mount->bytes[way] += is->bytes[way];
        mount->time[way] += is->time[way];
    }
}

static void note_file(struct survey *survey, struct file_notes *notes, const struct item *item,
                      const struct figures *is)
{
    if (item->layer > notes->top)
        notes->asked[READING] = notes->asked[WRITING] = notes->asked_calls = 0;
    notes->top = (uint8_t)max_u64(notes->top, item->layer);
    for (enum direction way = 0; way < DIRECTIONS; way++)
        notes->asked[way] += item->layer == notes->top ? is->bytes[way] : 0;
    notes->asked_calls += item->layer == notes->top ? both_ways(is->calls) : 0;
    notes->is_collective |= item->layer == LAYER_MPIIO && both_ways(is->collective) > 0;
    notes->lost_collective |= both_ways(is->broken) > 0;
    if (item->layer > LAYER_STDIO) {
        notes->added += is->lower_bytes - both_ways(is->bytes);
        notes->library_opens += item->layer > LAYER_MPIIO ? is->opens : 0;
        return;
    }
    notes->extent = most(notes->extent, is->last_byte + 1);
    notes->block_size = (uint32_t)least(most(notes->block_size, is->block_size), 64 * MIB);
    notes->mount = mount_of(survey, item->record);
    survey->opened_files +=
        item->record->flags & RECORD_FOLDED ? is->opens : is->opens > 0 && !notes->was_opened;
    notes->was_opened |= is->opens > 0;
    if (notes->mount < MOST_MOUNTS)
        note_large_requests(&survey->mounts[notes->mount], is);
}

static struct file_notes *notes_of(struct survey *survey, size_t file)
{
    while (survey->files.size <= file * sizeof(struct file_notes))
        *(struct file_notes *)array_add(&survey->files, sizeof(struct file_notes)) =
            (struct file_notes){.block_size = USUAL_BLOCK, .mount = MOST_MOUNTS};
    return (struct file_notes *)survey->files.data + file;
}

static void pack(struct buffer *usages, const struct label *label, const uint64_t *figures,
                 uint64_t present)
{
    char *out =
        needed(buffer_reserve(usages, sizeof *label + (size_t)(1 + FIGURES) * VARINT_MAX_SIZE));
    out = (char *)memcpy(out, label, sizeof *label) + sizeof *label;
    out = varint_put(out, present);
    for (; present; present &= present - 1)
        out = varint_put(out, figures[__builtin_ctzll(present)]);
    buffer_commit(usages, out);
}

void survey_add(struct survey *survey, struct item *item, const struct file_cost *file)
{
    const struct record *record = item->record;
    struct survey_plan *plan = &survey->plans[record->module];
    uint64_t figures[FIGURES] = {0};
    if (!plan->is_made)
        plan_module(plan, item->module);
    read_figures(plan, item, figures);
    uint64_t present = not_zero(figures);
    struct figures is = as_doubles(figures, present);
    size_t slot = survey_slot(
        survey, record->rank == SHARED_RANK ? (int32_t)item->spread.slowest.rank : record->rank);
    if (survey->profile->is_darshans)
        estimates_add(survey, item, &is, slot);
    if (record->flags & (RECORD_SYSTEM | RECORD_EXCLUDED | RECORD_NOT_A_FILE) ||
        counters_get(&item->counters, plan->waits)) {
        if (item->layer <= LAYER_STDIO)
            note_foreign(survey, survey_rank(survey, slot), &is);
        return;
    }
    size_t number = (size_t)(file - profile_file(survey->profile, 0));
    survey_rank(survey, slot)->lock_time += least(is.lock_time, is.slowest_time);
    note_file(survey, notes_of(survey, number), item, &is);
    note_causes(survey, plan, item);
    pack(&survey->usages,
         &(struct label){(uint32_t)number, (uint32_t)slot, item->layer, record->flags}, figures,
         present);
}

struct striping {
    uint64_t file_id, stripes;
};

static const struct striping *striping_of(const struct survey *survey, uint64_t file_id)
{
    const struct striping *stripings = (const struct striping *)survey->stripings.data;
    struct index_search search = index_search(&survey->striping_index, file_id);
    for (uint32_t number; (number = index_next(&search));)
        if (stripings[number - 1].file_id == file_id)
            return &stripings[number - 1];
    return NULL;
}

void survey_add_striping(struct survey *survey, const struct item *item)
{
    struct striping striping = {hash_bytes(item->record->name, item->record->name_size),
                                counters_named(&item->counters, "WIDEST_STRIPING")};
    if (!striping.stripes || striping_of(survey, striping.file_id))
        return;
    *(struct striping *)array_add(&survey->stripings, sizeof striping) = striping;
    if (!index_insert(&survey->striping_index, striping.file_id, survey->striping_index.count + 1))
        needed(NULL);
}

uint64_t survey_stripes(const struct survey *survey, const struct file_cost *file)
{
    const struct striping *striping = striping_of(survey, file->id);
    return striping ? striping->stripes : 0;
}

static void join_rank_costs(struct survey *survey)
{
    for (enum layer layer = 0; layer <= LAYER_COUNT; layer++) {
        const struct buffer *ranks = &survey->profile->layers[layer].ranks;
        const struct rank_cost *costs = (const struct rank_cost *)ranks->data;
        for (size_t i = 0; i < ranks->size / sizeof *costs; i++) {
            size_t slot = survey_slot(survey, costs[i].rank);
            survey_rank(survey, slot)->costs[layer] = &costs[i];
            if (layer_is_io(layer))
                survey_rank(survey, slot)->own_time += (double)costs[i].own_time;
        }
    }
}

void survey_finish(struct survey *survey)
{
    const uint64_t *figure = survey->profile->job->figures.value;
    survey->run_time = (double)(figure[JOB_END] - figure[JOB_START]);
    survey->job_ranks = most((double)figure[JOB_RANKS], 1);
    join_rank_costs(survey);
    if (survey->profile->is_darshans)
        estimates_finish(survey);
    for (size_t slot = 0; slot < survey_rank_count(survey); slot++)
        survey->busiest =
            most(survey->busiest, survey_busy_time(survey, survey_rank(survey, slot)));
    if (!survey->profile->layers[LAYER_COUNT].ranks.size && !survey->profile->is_darshans)
        survey->busiest = survey->run_time;
}

struct cursor survey_usages(const struct survey *survey)
{
    return cursor_over(survey->usages.data, survey->usages.size);
}

/* So that layers add up in a Darshan log too: the share by which the record's layer took longer in
 * its file than those beneath. */
static double own_share(const struct profile *profile, const struct label *label)
{
    const uint64_t *times = ((const struct file_times *)profile->file_times.data)[label->file].of;
    uint64_t beneath = 0;
    for (enum layer layer = 0; label->layer > LAYER_STDIO && layer < label->layer; layer++)
        beneath = max_u64(beneath, times[layer]);
    return excess(1, ratio((double)beneath, (double)times[label->layer]));
}

bool survey_next(const struct survey *survey, struct cursor *usages, struct usage *usage)
{
    struct label label;
    uint64_t figures[FIGURES];
    if (usages->at == usages->end)
        return false;
    memcpy(&label, usages->at, sizeof label);
    usages->at += sizeof label;
    uint64_t present = varint_get(usages);
    for (uint64_t left = present; left; left &= left - 1)
        figures[__builtin_ctzll(left)] = varint_get(usages);
    *usage = (struct usage){as_doubles(figures, present),
                            survey,
                            profile_file(survey->profile, label.file),
                            (struct file_notes *)survey->files.data + label.file,
                            label.slot,
                            label.layer,
                            label.flags};
    if (survey->profile->is_darshans)
        usage->is.own_time = usage->is.whole_time * own_share(survey->profile, &label);
    return true;
}

double survey_busy_time(const struct survey *survey, const struct rank_notes *rank)
{
    const struct rank_cost *all = rank->costs[LAYER_COUNT];
    double foreign = rank->foreign.time + survey->foreign.time / survey->job_ranks;
    return (double)all->busy_time * excess(1, ratio(foreign, rank->own_time));
}

void survey_destroy(struct survey *survey)
{
    buffer_free(&survey->usages);
    buffer_free(&survey->files);
    buffer_free(&survey->ranks);
    buffer_free(&survey->stripings);
    buffer_free(&survey->estimates);
    index_free(&survey->rank_index);
    index_free(&survey->striping_index);
    free(survey->plans);
    free(survey);
}

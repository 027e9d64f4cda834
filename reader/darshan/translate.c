/* Turns a Darshan record's words into counters and a spread of ours. What Darshan marks as absent
 * adds nothing to its row, and is counted in ABSENT_ROW. */
#include "common/hash.h"
#include "common/log/shapes.h"
#include "common/spool/layout.h"
#include "reader/darshan/log.h"

static uint64_t known(uint64_t word)
{
    return (int64_t)word < 0 ? 0 : word;
}

/* In counters, an id is the hash of a name, as in our own logs. */
static uint64_t translate_id(const struct darshan_log *log, const struct darshan_word *word,
                             uint64_t id)
{
    const struct darshan_name *name = id ? darshan_name_of(log, id) : NULL;
    const struct record *record = &log->record;
    if (word->row != log->counters.module->roles[ROLE_FILE_ID])
        return name ? hash_bytes(name->text, name->size) : 0;
    if (name && name->size < record->name_size && record->name[name->size] == ':')
        return hash_bytes(record->name, name->size);
    const char *end = strstr(record->name, ":/");
    end = end ? end : strrchr(record->name, ':');
    return hash_bytes(record->name, end ? (size_t)(end - record->name) : record->name_size);
}

static void add_shape(struct counters *counters, const struct darshan_word *word,
                      const uint64_t *at)
{
    struct shape shape;
    unsigned number = word->place / SHAPE_WORDS;
    if (word->place % SHAPE_WORDS || number == DARSHAN_TOP)
        return;
    for (unsigned i = 0; i < SHAPE_WORDS; i++)
        shape.words[i] = known(at[i]);
    shape_add_to(counters, word->row, &shape,
                 known(at[(DARSHAN_TOP - number) * SHAPE_WORDS + number]));
}

static void add_word(struct darshan_log *log, const struct darshan_word *word, const uint64_t *at)
{
    struct counters *counters = &log->counters;
    uint64_t start_us = log->reader.job.figures.value[JOB_START] / 1000;
    switch (word->kind) {
    case WORD_ID:
        counters_add(counters, word->row, 0, translate_id(log, word, *at));
        break;
    case WORD_TOP:
        if (word->place < DARSHAN_TOP)
            counters_add(counters, word->row, *at, known(at[DARSHAN_TOP]));
        break;
    case WORD_SHAPES:
        add_shape(counters, word, at);
        break;
    case WORD_FIRST:
    case WORD_LAST:
        counters_add(counters, word->row, 0, start_us + (word_to_units(*at, 1e9) + 500) / 1000);
        break;
    case WORD_SLOWEST:
        counters_add(
            counters, word->row,
            counters->module->rows[word->row].owner ? known(log->original.words[word->place]) : 0,
            word_to_units(*at, 1e9));
        break;
    default:
        counters_add(counters, word->row, word->kind == WORD_SIZES ? word->place : 0,
                     word->kind == WORD_TIME ? word_to_units(*at, 1e9) : *at);
    }
}

/* Other negative values come from faults of Darshan's, and leave a total too low. */
static void add_absent(struct counters *counters, const struct darshan_word *word, uint64_t value)
{
    counters_add(counters, counters->module->roles[ROLE_ABSENT], word->row, 1);
    if ((word->kind == WORD_TIME || word->kind == WORD_BYTES) && value != darshan_absent_word(word))
        counters_add(counters, module_row(counters->module, DARSHAN_NEGATIVE_ROW), 0, 1);
}

/* A double is negative just where the integer of its bits is. */
static void add_words(struct darshan_log *log, const struct darshan_layout *layout)
{
    const uint64_t *at = log->original.words;
    const struct darshan_word *end = layout->words + layout->word_count;
    const unsigned count_at_zero = BIT(WORD_ID) | BIT(WORD_SHAPES);
    for (const struct darshan_word *word = layout->words; word != end; word++, at++) {
        if (!(*at || BIT(word->kind) & count_at_zero) || word->row == NO_ROW)
            continue;
        if ((int64_t)*at < 0 && word->kind != WORD_ID)
            add_absent(&log->counters, word, *at);
        else
            add_word(log, word, at);
    }
}

static struct moments moments_of(uint64_t sum, double variance, uint64_t ranks)
{
    bool is_known = variance > 0 && variance < 1e100;
    return (struct moments){(double)sum / (double)ranks, is_known ? variance * (double)ranks : 0};
}

/* Darshan reduces a file only if every rank used it. */
static struct spread spread_of(const struct darshan_log *log, const struct darshan_layout *layout)
{
    uint64_t shares[4] = {0}, times[4] = {0};
    uint64_t ranks = max_u64(log->reader.job.figures.value[JOB_RANKS], 1);
    for (unsigned i = 0; i < layout->word_count; i++) {
        const struct darshan_word *word = &layout->words[i];
        if (word->kind == WORD_RANK_SHARES || word->kind == WORD_RANK_TIMES)
            (word_is_real(word) ? times : shares)[word->place] = known(log->original.words[i]);
    }
    return (struct spread){
        ranks,
        {min_u64(shares[0], ranks - 1), word_to_units(times[0], 1e9), shares[1]},
        {min_u64(shares[2], ranks - 1), word_to_units(times[1], 1e9), shares[3]},
        moments_of(counters_role(&log->counters, ROLE_TIME), word_to_real(times[2]) * 1e18, ranks),
        moments_of(counters_bytes(&log->counters), word_to_real(times[3]), ranks)};
}

/* Darshan's bins are as wide as one level of ours, but start with the job: see time_grid_of. */
static void add_heat(struct darshan_log *log)
{
    const struct darshan_record *record = &log->original;
    uint64_t bins = record->words[HEAT_BIN_COUNT],
             width = word_to_units(record->words[HEAT_WIDTH], 1e9);
    unsigned level = 0;
    while (level < MAX_HEAT_LEVEL && (uint64_t)HEAT_BASE_NS << (level + 1) <= width)
        level++;
    width = min_u64(width, (uint64_t)HEAT_BASE_NS << (level + 1));
    for (enum direction way = 0; way < DIRECTIONS; way++) {
        for (uint64_t bin = 0; bin < bins; bin++) {
            uint64_t bytes = known(darshan_word(log, record->tail, (way == READING) * bins + bin));
            uint64_t span = bytes ? bin * (width >> level) / HEAT_BASE_NS : 0;
            counters_add(&log->counters, way, (2 * span + 1) << level, bytes);
            counters_add(&log->counters, DIRECTIONS + way, 0, bytes);
        }
    }
}

static void add_striping(struct darshan_log *log)
{
    unsigned row = module_row(log->counters.module, "WIDEST_STRIPING");
    for (uint64_t number = 0; number < log->original.words[0]; number++)
        counters_add(&log->counters, row, 0,
                     (uint64_t)darshan_component(&log->original, number).words[STRIPE_COUNT]);
}

/* Darshan takes a named pipe for a file. One that moves little, never seeks, and keeps each call
 * waiting for longer than all the ranks could at a file server is not the file system's doing. */
static void add_waits(struct darshan_log *log)
{
    enum { PIPE_SIZE = 64 << 10, WAIT_SECONDS = 2 };
    struct counters *counters = &log->counters;
    uint64_t waits = counters_role(counters, ROLE_TIME) / NS_PER_SECOND / WAIT_SECONDS /
                     max_u64(log->reader.job.figures.value[JOB_RANKS], 1);
    if (!waits || counters_bytes(counters) > PIPE_SIZE || counters_named(counters, "SEEKS"))
        return;
    if (waits >= counters_named(counters, "OPENS") + counters_named(counters, "READS") +
                     counters_named(counters, "WRITES") + counters_named(counters, "STATS"))
        counters_add(counters, module_row(counters->module, DARSHAN_WAITS_ROW), 0, 1);
}

bool darshan_translate(struct darshan_log *log)
{
    const struct darshan_layout *layout = darshan_layout(log->original.module);
    struct spread spread = {0};
    counters_start(&log->counters, layout->module);
    add_words(log, layout);
    if (layout->module->layer <= LAYER_STDIO && log->record.rank != SHARED_RANK)
        add_waits(log);
    if (log->original.module == DARSHAN_HEATMAP)
        add_heat(log);
    if (log->original.module == DARSHAN_LUSTRE)
        add_striping(log);
    if (log->record.rank == SHARED_RANK)
        spread = spread_of(log, layout);
    return record_pack(&log->record, &log->counters, &spread, &log->body);
}

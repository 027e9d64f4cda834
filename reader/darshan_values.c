/* A Darshan record's rows, exactly as darshan-parser 3.5 prints them. */
#include <math.h>
#include <stdio.h>

#include "reader/darshan/log.h"
#include "reader/values.h"

static void give(const struct value_sink *sink, const char *name, const char *text, const char *end,
                 bool is_text)
{
    sink->take(sink->context,
               &(struct iosonde_counter){name, text, strlen(name), (size_t)(end - text), is_text});
}

static void give_integer(const struct value_sink *sink, const char *name, uint64_t word,
                         bool is_signed)
{
    char number[MAX_NUMBER_SIZE];
    char *end = is_signed ? put_signed(number, (int64_t)word) : put_unsigned(number, word);
    *end = '\0';
    give(sink, name, number, end, false);
}

static void give_real(const struct value_sink *sink, const char *name, uint64_t word)
{
    char number[MAX_COUNTER_VALUE_SIZE], *end = number;
    double real = word_to_real(word);
    if (!word)
        end = stpcpy(end, "0.000000");
    else if (isfinite(real) && fabs(real) > 1e60) /* too long for put_real */
        end += sprintf(end, "%.0f.000000", real);
    else
        end = put_real(end, "%f", real);
    give(sink, name, number, end, !isfinite(real));
}

static void give_text(const struct value_sink *sink, const char *name, const char *text)
{
    give(sink, name, text, text + strlen(text), true);
}

/* Darshan's tools misread old POSIX records: they lose the last few words, and leave three in the
 * byte order of the job. Our counters have the true values, and a notice says so. */
static uint64_t as_darshan_reads(const struct darshan_record *record, unsigned place)
{
    static const unsigned lost_words[] = {[2] = 4, [3] = 2};
    enum { FIRST_UNSWAPPED = 7, LAST_UNSWAPPED = 5 }; /* counted from the end */
    uint32_t version = record->preamble->header.versions[record->module];
    unsigned left = darshan_layout(record->module)->word_count - place;
    if (record->module != DARSHAN_POSIX || version >= COUNT_OF(lost_words))
        return record->words[place];
    if (left <= lost_words[version])
        return 0;
    return word_in_order(record->words[place], record->preamble->is_swapped &&
                                                   left <= FIRST_UNSWAPPED &&
                                                   left >= LAST_UNSWAPPED);
}

/* The id of a variable's file is stored first, and printed last. */
static void give_words(const struct value_sink *sink, const struct darshan_record *record)
{
    const struct darshan_layout *layout = darshan_layout(record->module);
    unsigned first = layout->module->roles[ROLE_FILE_ID] != NO_ROW;
    for (unsigned i = first; i < first + layout->word_count; i++) {
        unsigned place = i == layout->word_count ? 0 : i;
        const struct darshan_word *word = &layout->words[place];
        if (word_is_real(word))
            give_real(sink, word->name, as_darshan_reads(record, place));
        else
            give_integer(sink, word->name, record->words[place], word->kind != WORD_ID);
    }
}

/* `count` rows that are numbered from 0. Those past the `stored` words are 0. */
static void give_series(const struct value_sink *sink, const struct darshan_record *record,
                        const char *stem, const char *words, uint64_t stored, uint64_t count)
{
    char name[MAX_NUMBER_SIZE], *number = stpcpy(name, stem);
    for (uint64_t i = 0; i < count; i++) {
        *put_unsigned(number, i) = '\0';
        give_integer(sink, name, i < stored ? word_at(words, i, record->preamble->is_swapped) : 0,
                     true);
    }
}

static void give_heat(const struct value_sink *sink, const struct darshan_record *record)
{
    uint64_t bins = record->words[HEAT_BIN_COUNT];
    give_real(sink, "HEATMAP_F_BIN_WIDTH_SECONDS", record->words[HEAT_WIDTH]);
    give_series(sink, record, "HEATMAP_READ_BIN_", record->tail + bins * WORD, bins,
                record->shown_bins);
    give_series(sink, record, "HEATMAP_WRITE_BIN_", record->tail, bins, record->shown_bins);
}

static const char *pattern_name(int64_t pattern)
{
    static const char *const names[] = {
        [0] = "raid0", [2] = "mdt", [4] = "raid0,overstriped", [8] = "foreign"};
    return (uint64_t)pattern < COUNT_OF(names) && names[pattern] ? names[pattern] : "N/A";
}

static void give_flags(const struct value_sink *sink, const char *name, int64_t flags)
{
    static const char *const names[] = {"stale",    "prefrd",  "prefwr",    "offline",
                                        "init",     "nosync",  "extension", "parity",
                                        "compress", "partial", "nocompr",   "neg"};
    char list[128] = "", *end = list;
    for (unsigned bit = 0; bit < COUNT_OF(names); bit++)
        if (flags & BIT(bit))
            end = stpcpy(stpcpy(end, end == list ? "" : ","), names[bit]);
    give_text(sink, name, flags == -1 ? "N/A" : *list ? list : "0");
}

static void give_striping(const struct value_sink *sink, const struct darshan_record *record)
{
    static const char *const parts[] = {"STRIPE_SIZE", "STRIPE_COUNT", "STRIPE_PATTERN",
                                        "FLAGS",       "EXT_START",    "EXT_END",
                                        "MIRROR_ID",   "POOL_NAME"};
    const char *targets = record->words[0] ? darshan_targets(record) : NULL;
    for (uint64_t number = 0; number < record->words[0]; number++) {
        struct darshan_component component = darshan_component(record, number);
        uint64_t stripes = (uint64_t)component.words[STRIPE_COUNT];
        char name[48], *part = stpcpy(put_unsigned(stpcpy(name, "LUSTRE_COMP"), number + 1), "_");
        for (unsigned i = 0; i < COUNT_OF(parts); i++) {
            stpcpy(part, parts[i]);
            if (i == STRIPE_PATTERN)
                give_text(sink, name, pattern_name(component.words[i]));
            else if (i == COMPONENT_FLAGS)
                give_flags(sink, name, component.words[i]);
            else if (i == POOL_NAME)
                give_text(sink, name, *component.pool ? component.pool : "N/A");
            else
                give_integer(sink, name, (uint64_t)component.words[i], true);
        }
        stpcpy(part, "OST_ID_");
        give_series(sink, record, name, targets, stripes, stripes);
        targets += stripes * WORD;
    }
}

void values_of_darshan_record(const struct value_sink *sink, const struct darshan_record *record)
{
    uint64_t tail_words = (uint64_t)(record->stored + record->stored_size - record->tail) / WORD;
    give_words(sink, record);
    if (record->module == DARSHAN_HEATMAP)
        give_heat(sink, record);
    if (record->module == DARSHAN_LUSTRE)
        give_striping(sink, record);
    if (record->module == DARSHAN_MDHIM)
        give_series(sink, record, "MDHIM_SERVER_", record->tail, tail_words, tail_words);
}

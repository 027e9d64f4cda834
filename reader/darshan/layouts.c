#include "reader/darshan/layouts.h"

#include <pthread.h>
#include <stdio.h>

#include "common/log/shapes.h"
#include "common/text.h"

/* Words of one kind that follow each other. */
struct run {
    enum word_kind kind;
    const char *names;
    uint8_t since;
};

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): lists of names go on over lines */
/* clang-format off */
#define RUN(kind, names) {WORD_##kind, names, 0}
#define RUN_SINCE(version, kind, names) {WORD_##kind, names, version}
#define TRANSFERS(aggregate) \
    RUN(OWNER, "MAX_READ_TIME_SIZE MAX_WRITE_TIME_SIZE"), \
    RUN(SIZES, "SIZE_READ" aggregate " SIZE_WRITE" aggregate)
#define TIMES(version) \
    RUN(FIRST, "F_OPEN_START_TIMESTAMP F_READ_START_TIMESTAMP F_WRITE_START_TIMESTAMP"), \
    RUN_SINCE(version, FIRST, "F_CLOSE_START_TIMESTAMP"), \
    RUN_SINCE(version, LAST, "F_OPEN_END_TIMESTAMP"), \
    RUN(LAST, "F_READ_END_TIMESTAMP F_WRITE_END_TIMESTAMP F_CLOSE_END_TIMESTAMP"), \
    RUN(TIME, "F_READ_TIME F_WRITE_TIME F_META_TIME"), \
    RUN(SLOWEST, "F_MAX_READ_TIME F_MAX_WRITE_TIME")
#define BYTES_MOVED RUN(BYTES, "BYTES_READ BYTES_WRITTEN")
#define RANK_SHARES RUN(RANK_SHARES, "FASTEST_RANK FASTEST_RANK_BYTES SLOWEST_RANK SLOWEST_RANK_BYTES")
#define EXTREME_TIMES "F_FASTEST_RANK_TIME F_SLOWEST_RANK_TIME"
#define RANK_TIMES RUN(RANK_TIMES, EXTREME_TIMES " F_VARIANCE_RANK_TIME F_VARIANCE_RANK_BYTES")

static const struct run posix[] = {
    RUN(COUNT, "OPENS"),
    RUN_SINCE(4, COUNT, "FILENOS DUPS"),
    RUN(COUNT, "READS WRITES SEEKS STATS MMAPS FSYNCS FDSYNCS"),
    RUN_SINCE(4, COUNT, "RENAME_SOURCES RENAME_TARGETS"),
    RUN_SINCE(4, ID, "RENAMED_FROM"),
    RUN(FACT, "MODE"),
    BYTES_MOVED,
    RUN(FACT, "MAX_BYTE_READ MAX_BYTE_WRITTEN"),
    RUN(COUNT, "CONSEC_READS CONSEC_WRITES SEQ_READS SEQ_WRITES RW_SWITCHES MEM_NOT_ALIGNED"),
    RUN(FACT, "MEM_ALIGNMENT"),
    RUN(COUNT, "FILE_NOT_ALIGNED"),
    RUN(FACT, "FILE_ALIGNMENT"),
    TRANSFERS(""),
    RUN(TOP, "STRIDE ACCESS"),
    RANK_SHARES, TIMES(3), RANK_TIMES, {0},
};

static const struct run mpiio[] = {
    RUN(COUNT, "INDEP_OPENS COLL_OPENS INDEP_READS INDEP_WRITES COLL_READS COLL_WRITES "
               "SPLIT_READS SPLIT_WRITES NB_READS NB_WRITES SYNCS HINTS VIEWS"),
    RUN(FACT, "MODE"),
    BYTES_MOVED,
    RUN(COUNT, "RW_SWITCHES"),
    TRANSFERS("_AGG"),
    RUN(TOP, "ACCESS"),
    RANK_SHARES, TIMES(3), RANK_TIMES, {0},
};

static const struct run hdf5_file[] = {
    RUN(COUNT, "OPENS"),
    RUN_SINCE(3, COUNT, "FLUSHES"),
    RUN_SINCE(3, FACT, "USE_MPIIO"),
    RUN(FIRST, "F_OPEN_START_TIMESTAMP"),
    RUN_SINCE(2, FIRST, "F_CLOSE_START_TIMESTAMP"),
    RUN_SINCE(2, LAST, "F_OPEN_END_TIMESTAMP"),
    RUN(LAST, "F_CLOSE_END_TIMESTAMP"),
    RUN_SINCE(3, TIME, "F_META_TIME"), {0},
};

static const struct run hdf5_dataset[] = {
    RUN_SINCE(2, ID, "FILE_REC_ID"),
    RUN(COUNT, "OPENS READS WRITES FLUSHES"),
    BYTES_MOVED,
    RUN(COUNT, "RW_SWITCHES REGULAR_HYPERSLAB_SELECTS IRREGULAR_HYPERSLAB_SELECTS POINT_SELECTS"),
    TRANSFERS("_AGG"),
    RUN(SHAPES, "SHAPES"),
    RUN(FACT, "DATASPACE_NDIMS DATASPACE_NPOINTS DATATYPE_SIZE CHUNK_SIZE_D1 CHUNK_SIZE_D2 "
              "CHUNK_SIZE_D3 CHUNK_SIZE_D4 CHUNK_SIZE_D5 USE_MPIIO_COLLECTIVE USE_DEPRECATED"),
    RANK_SHARES, TIMES(0), RANK_TIMES, {0},
};

static const struct run pnetcdf_file[] = {
    RUN_SINCE(3, COUNT, "CREATES"),
    RUN(COUNT, "OPENS"),
    RUN_SINCE(3, COUNT, "REDEFS INDEP_WAITS COLL_WAITS SYNCS"),
    RUN_SINCE(3, BYTES, "BYTES_READ BYTES_WRITTEN"),
    RUN_SINCE(3, COUNT, "WAIT_FAILURES"),
    RUN(FIRST, "F_OPEN_START_TIMESTAMP"),
    RUN_SINCE(2, FIRST, "F_CLOSE_START_TIMESTAMP"),
    RUN_SINCE(3, FIRST, "F_WAIT_START_TIMESTAMP"),
    RUN_SINCE(2, LAST, "F_OPEN_END_TIMESTAMP"),
    RUN(LAST, "F_CLOSE_END_TIMESTAMP"),
    RUN_SINCE(3, LAST, "F_WAIT_END_TIMESTAMP"),
    RUN_SINCE(3, TIME, "F_META_TIME F_WAIT_TIME"), {0},
};

static const struct run pnetcdf_variable[] = {
    RUN(ID, "FILE_REC_ID"),
    RUN(COUNT, "OPENS INDEP_READS INDEP_WRITES COLL_READS COLL_WRITES NB_READS NB_WRITES"),
    BYTES_MOVED,
    RUN(COUNT, "RW_SWITCHES PUT_VAR PUT_VAR1 PUT_VARA PUT_VARS PUT_VARM PUT_VARN PUT_VARD "
               "GET_VAR GET_VAR1 GET_VARA GET_VARS GET_VARM GET_VARN GET_VARD "
               "IPUT_VAR IPUT_VAR1 IPUT_VARA IPUT_VARS IPUT_VARM IPUT_VARN "
               "IGET_VAR IGET_VAR1 IGET_VARA IGET_VARS IGET_VARM IGET_VARN "
               "BPUT_VAR BPUT_VAR1 BPUT_VARA BPUT_VARS BPUT_VARM BPUT_VARN"),
    TRANSFERS("_AGG"),
    RUN(SHAPES, "SHAPES"),
    RUN(FACT, "NDIMS NPOINTS DATATYPE_SIZE IS_RECORD_VAR"),
    RANK_SHARES, TIMES(0), RANK_TIMES, {0},
};

static const struct run blue_gene[] = {
    RUN(FACT, "CSJOBID NNODES RANKSPERNODE DDRPERNODE INODES ANODES BNODES CNODES DNODES ENODES "
              "TORUSENABLED"),
    RUN(FIRST, "F_TIMESTAMP"), {0},
};

static const struct run lustre[] = {RUN(COUNT, "NUM_COMPONENTS NUM_STRIPES"), {0}};

static const struct run stdio[] = {
    RUN(COUNT, "OPENS"),
    RUN_SINCE(2, COUNT, "FDOPENS"),
    RUN(COUNT, "READS WRITES SEEKS FLUSHES"),
    RUN(BYTES, "BYTES_WRITTEN BYTES_READ"),
    RUN(FACT, "MAX_BYTE_READ MAX_BYTE_WRITTEN"),
    RANK_SHARES,
    RUN(TIME, "F_META_TIME F_WRITE_TIME F_READ_TIME"),
    RUN(FIRST, "F_OPEN_START_TIMESTAMP F_CLOSE_START_TIMESTAMP F_WRITE_START_TIMESTAMP "
               "F_READ_START_TIMESTAMP"),
    RUN(LAST, "F_OPEN_END_TIMESTAMP F_CLOSE_END_TIMESTAMP F_WRITE_END_TIMESTAMP "
              "F_READ_END_TIMESTAMP"),
    RANK_TIMES, {0},
};

static const struct run mdhim[] = {
    RUN(COUNT, "PUTS GETS"),
    RUN(FACT, "PUT_MAX_SIZE GET_MAX_SIZE SERVERS"),
    RUN(FIRST, "F_PUT_TIMESTAMP F_GET_TIMESTAMP"),
    RUN(SLOWEST, "F_PUT_MAX_DURATION F_GET_MAX_DURATION"), {0},
};

static const struct run dfs[] = {
    RUN(COUNT, "OPENS GLOBAL_OPENS LOOKUPS DUPS READS READXS WRITES WRITEXS NB_READS NB_WRITES "
               "GET_SIZES PUNCHES REMOVES STATS"),
    BYTES_MOVED,
    RUN(COUNT, "RW_SWITCHES"),
    TRANSFERS(""),
    RUN(TOP, "ACCESS"),
    RUN(FACT, "CHUNK_SIZE"),
    RANK_SHARES, TIMES(0), RUN(RANK_TIMES, EXTREME_TIMES), {0},
};

static const struct run daos[] = {
    RUN(COUNT, "OBJ_OPENS OBJ_FETCHES OBJ_UPDATES OBJ_PUNCHES OBJ_DKEY_PUNCHES OBJ_AKEY_PUNCHES "
               "OBJ_DKEY_LISTS OBJ_AKEY_LISTS OBJ_RECX_LISTS ARRAY_OPENS ARRAY_READS ARRAY_WRITES "
               "ARRAY_GET_SIZES ARRAY_SET_SIZES ARRAY_STATS ARRAY_PUNCHES ARRAY_DESTROYS KV_OPENS "
               "KV_GETS KV_PUTS KV_REMOVES KV_LISTS KV_DESTROYS NB_OPS"),
    BYTES_MOVED,
    RUN(COUNT, "RW_SWITCHES"),
    TRANSFERS(""),
    RUN(TOP, "ACCESS"),
    RUN(FACT, "OBJ_OTYPE ARRAY_CELL_SIZE ARRAY_CHUNK_SIZE"),
    RANK_SHARES, TIMES(0), RUN(RANK_TIMES, EXTREME_TIMES), {0},
};

static const struct run no_words[] = {{0}};

/* The rows that our analysis asks for, where Darshan has them under other names. */
#define SUM_OF(name, unit, terms) "row\t." name "\tformula\t" unit "\t" terms "\t\n"
#define META_TIME SUM_OF("F_OTHER_META_TIME", "duration", "F_META_TIME")
#define CALL_TIMES META_TIME \
    SUM_OF("F_READ_CALL_TIME", "duration", "F_READ_TIME") \
    SUM_OF("F_WRITE_CALL_TIME", "duration", "F_WRITE_TIME") \
    SUM_OF("F_IO_TIME", "duration", "F_READ_TIME F_WRITE_TIME F_META_TIME")
#define WAITS "row\t." DARSHAN_WAITS_ROW "\tsum\tcount\t\t\n"

static const struct {
    const char *label, *prefix, *layer;
    uint32_t version;
    const struct run *runs;
    const char *more_rows;
} module_table[DARSHAN_KNOWN_MODULES] = {
    [DARSHAN_POSIX] = {"POSIX", "POSIX", "posix", 4, posix, CALL_TIMES WAITS},
    [DARSHAN_MPIIO] = {"MPI-IO", "MPIIO", "mpiio", 3, mpiio, CALL_TIMES
        SUM_OF("OPENS", "count", "INDEP_OPENS COLL_OPENS")
        SUM_OF("READS", "count", "INDEP_READS COLL_READS SPLIT_READS NB_READS")
        SUM_OF("WRITES", "count", "INDEP_WRITES COLL_WRITES SPLIT_WRITES NB_WRITES")},
    [DARSHAN_H5F] = {"H5F", "H5F", "hdf5", 3, hdf5_file, META_TIME
        SUM_OF("F_IO_TIME", "duration", "F_META_TIME")},
    [DARSHAN_H5D] = {"H5D", "H5D", "hdf5", 2, hdf5_dataset, CALL_TIMES},
    [DARSHAN_PNETCDF_FILE] = {"PNETCDF_FILE", "PNETCDF_FILE", "pnetcdf", 3, pnetcdf_file, META_TIME
        SUM_OF(DARSHAN_UNSPLIT_ROW, "duration", "F_WAIT_TIME")
        SUM_OF("F_IO_TIME", "duration", "F_META_TIME F_WAIT_TIME")},
    [DARSHAN_PNETCDF_VAR] = {"PNETCDF_VAR", "PNETCDF_VAR", "pnetcdf", 1, pnetcdf_variable, CALL_TIMES
        SUM_OF("READS", "count", "INDEP_READS COLL_READS NB_READS")
        SUM_OF("WRITES", "count", "INDEP_WRITES COLL_WRITES NB_WRITES")},
    [DARSHAN_BGQ] = {"BG/Q", "BGQ", "none", 2, blue_gene, ""},
    [DARSHAN_LUSTRE] = {"LUSTRE", "LUSTRE", "none", 2, lustre,
        "row\t.WIDEST_STRIPING\tmax\tcount\t\t\n"},
    [DARSHAN_STDIO] = {"STDIO", "STDIO", "stdio", 2, stdio, CALL_TIMES WAITS},
    [DARSHAN_DXT_POSIX] = {.label = "DXT_POSIX", .version = 2},
    [DARSHAN_DXT_MPIIO] = {.label = "DXT_MPIIO", .version = 3},
    [DARSHAN_MDHIM] = {"MDHIM", "MDHIM", "none", 1, mdhim, ""},
    [DARSHAN_APXC] = {.label = "APXC"},
    [DARSHAN_APMPI] = {.label = "APMPI"},
    [DARSHAN_HEATMAP] = {"HEATMAP", "HEATMAP", "none", 1, no_words,
        "row\tREAD_BIN_%\thistogram\tbytes\ttime\t\n"
        "row\tWRITE_BIN_%\thistogram\tbytes\ttime\t\n"
        "row\t.RANK_READ_BYTES\tsum\tbytes\t\t\n"
        "row\t.RANK_WRITE_BYTES\tsum\tbytes\t\t\n"},
    [DARSHAN_DFS] = {"DFS", "DFS", "none", 1, dfs, CALL_TIMES},
    [DARSHAN_DAOS] = {"DAOS", "DAOS", "none", 1, daos, CALL_TIMES},
};
/* clang-format on */
/* NOLINTEND(bugprone-suspicious-missing-comma) */

/* The kind, unit and argument of the row, for the words that have one of their own. */
static const char *const row_columns[WORD_RANK_TIMES + 1] = {
    [WORD_COUNT] = "sum\tcount\t",      [WORD_BYTES] = "sum\tbytes\t",
    [WORD_FACT] = "max\tnumber\t",      [WORD_ID] = "max\tnumber\t",
    [WORD_TOP] = "top\tbytes\t",        [WORD_SIZES] = "histogram\tcount\tsize",
    [WORD_SHAPES] = "shapes\tbytes\t",  [WORD_TIME] = "sum\tduration\t",
    [WORD_FIRST] = "min\ttimestamp\t",  [WORD_LAST] = "max\ttimestamp\t",
    [WORD_SLOWEST] = "max\tduration\t",
};

static struct darshan_layout layouts[DARSHAN_KNOWN_MODULES + 1];
static struct schema *schema;

/* The name of the word at `place` among those of the row `stem`. False if there are fewer. */
static bool name_word(char *name, size_t size, enum word_kind kind, const char *stem,
                      unsigned place)
{
    unsigned shape = place / SHAPE_WORDS, part = place % SHAPE_WORDS;
    if (kind == WORD_SIZES)
        return place < SIZE_BUCKETS &&
               snprintf(name, size, "%s_%s", stem, size_bucket_names[place]);
    if (kind == WORD_TOP)
        return place < 2 * DARSHAN_TOP &&
               snprintf(name, size, "%s%u_%s", stem, place % DARSHAN_TOP + 1,
                        place < DARSHAN_TOP ? stem : "COUNT");
    if (kind != WORD_SHAPES)
        return !place && snprintf(name, size, "%s", stem);
    if (shape == DARSHAN_TOP)
        return part < DARSHAN_TOP && snprintf(name, size, "ACCESS%u_COUNT", part + 1);
    if (!part)
        return snprintf(name, size, "ACCESS%u_ACCESS", shape + 1);
    return snprintf(name, size, "ACCESS%u_%s_D%u", shape + 1,
                    part <= SHAPE_DIMENSIONS ? "LENGTH" : "STRIDE",
                    (part - 1) % SHAPE_DIMENSIONS + 1);
}

/* `number` counts the names of the run. */
static void add_words(unsigned id, const struct run *run, const char *stem, unsigned number)
{
    struct darshan_layout *layout = &layouts[id];
    struct darshan_word word = {.kind = run->kind, .since = run->since};
    char *name = stpcpy(stpcpy(word.name, module_table[id].prefix), "_");
    size_t room = sizeof word.name - (size_t)(name - word.name);
    if (row_columns[run->kind])
        stpcpy(stpcpy(word.row_name, stem), run->kind == WORD_SIZES ? "_%" : "");
    for (unsigned place = 0; name_word(name, room, run->kind, stem, place); place++) {
        word.name_size = (uint8_t)strlen(word.name);
        word.place = (uint8_t)(row_columns[run->kind] ? place : number);
        layout->words[layout->word_count++] = word;
    }
}

/* The slowest read's and write's sizes come in the order of their times. */
static const char *join_owner(unsigned id, unsigned number)
{
    struct darshan_layout *layout = &layouts[id];
    for (unsigned place = 0; place < layout->word_count; place++) {
        struct darshan_word *owner = &layout->words[place];
        if (owner->kind == WORD_OWNER && owner->place == number) {
            layout->words[layout->word_count - 1].place = (uint8_t)place;
            return owner->name + strlen(module_table[id].prefix) + 1;
        }
    }
    return "";
}

static void add_run(struct buffer *text, unsigned id, const struct run *run)
{
    struct darshan_layout *layout = &layouts[id];
    char stem[sizeof layout->words->row_name] = "";
    const char *rest = run->names;
    for (unsigned number = 0; *rest; number++) {
        size_t size = strcspn(rest, " ");
        *(char *)mempcpy(stem, rest, size) = '\0';
        rest += size + (rest[size] == ' ');
        add_words(id, run, stem, number);
        if (row_columns[run->kind])
            buffer_printf(text, "row\t%s\t%s%s\t\n", layout->words[layout->word_count - 1].row_name,
                          row_columns[run->kind],
                          run->kind == WORD_SLOWEST ? join_owner(id, number) : "");
    }
}

static void add_module(struct buffer *text, unsigned id)
{
    buffer_printf(text, "module\t%s\t%s\t%s\n", module_table[id].label, module_table[id].prefix,
                  module_table[id].layer);
    for (const struct run *run = module_table[id].runs; run->names; run++)
        add_run(text, id, run);
    buffer_printf(text, "%srow\t.%s\tsum\tcount\t\t\nrow\t.%s\thistogram\tcount\tnumber\t\n",
                  module_table[id].more_rows, DARSHAN_NEGATIVE_ROW, ABSENT_ROW);
}

static void build_schema(void)
{
    struct buffer text = {0};
    struct error error;
    for (unsigned id = 0; id < DARSHAN_KNOWN_MODULES; id++) {
        layouts[id].label = module_table[id].label;
        layouts[id].version = module_table[id].version;
        if (module_table[id].runs)
            add_module(&text, id);
    }
    schema = text.failed ? NULL : schema_parse(text.data, text.size, &error);
    buffer_free(&text);
    for (struct darshan_layout *layout = layouts; schema && layout != layouts + COUNT_OF(layouts);
         layout++) {
        layout->module = layout->label ? schema_module(schema, layout->label) : NULL;
        for (unsigned i = 0; i < layout->word_count; i++)
            layout->words[i].row = (uint8_t)module_row(layout->module, layout->words[i].row_name);
    }
}

struct schema *darshan_schema(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_schema);
    return schema;
}

const struct darshan_layout *darshan_layout(unsigned id)
{
    return &layouts[min_u64(id, DARSHAN_KNOWN_MODULES)];
}

/* Each setting's name, type, default, help and other spellings. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/layers.h"
#include "common/log/codec.h"
#include "common/phases.h"
#include "common/ranges.h"
#include "common/settings/settings.h"
#include "common/text.h"

static bool is_one_of(const char *text, const char *const words[])
{
    for (; *words; words++)
        if (!strcasecmp(text, *words))
            return true;
    return false;
}

bool setting_parse_flag(const char *text, uint64_t *number, struct error *error)
{
    static const char *const yes[] = {"1", "yes", "true", "on", NULL};
    static const char *const no[] = {"0", "no", "false", "off", NULL};
    *number = is_one_of(text, yes);
    return *number || is_one_of(text, no) || error_set(error, "use 0 or 1");
}

static bool parse_text(const char *text, uint64_t *number, struct error *error)
{
    (void)error;
    *number = *text != '\0';
    return true;
}

static bool parse_path(const char *text, uint64_t *number, struct error *error)
{
    *number = *text != '\0';
    return strlen(text) <= 3500 || error_set(error, "the limit for a path is 3500 bytes");
}

static bool parse_needed_path(const char *text, uint64_t *number, struct error *error)
{
    return parse_path(text, number, error) && (*number || error_set(error, "give a directory"));
}

static bool parse_layers(const char *text, uint64_t *number, struct error *error)
{
    unsigned mask;
    bool parsed = layers_parse(text, &mask, error);
    *number = mask;
    return parsed;
}

struct unit {
    const char *name;
    uint64_t factor;
};

/* A number with one of the units, such as "64M" or "1.5 GiB". Not strtod: that obeys the locale. */
static bool parse_quantity(const char *text, const struct unit *units, uint64_t *number)
{
    double value = 0, scale = 1;
    const char *start = text;
    for (; *text >= '0' && *text <= '9'; text++)
        value = value * 10 + (*text - '0');
    if (*text == '.' && text != start)
        for (text++; *text >= '0' && *text <= '9'; text++)
            value += (*text - '0') * (scale /= 10);
    if (text == start || value > 1e10)
        return false;
    for (text += strspn(text, " "); units->name; units++) {
        if (!strcasecmp(text, units->name)) {
            *number = (uint64_t)(value * (double)units->factor + 0.5);
            return true;
        }
    }
    return false;
}

static const struct unit size_units[] = {
    {"", 1},          {"B", 1},        {"K", 1 << 10},   {"KB", 1 << 10},
    {"KiB", 1 << 10}, {"M", 1 << 20},  {"MB", 1 << 20},  {"MiB", 1 << 20},
    {"G", 1 << 30},   {"GB", 1 << 30}, {"GiB", 1 << 30}, {NULL, 0},
};

static bool parse_budget(const char *text, uint64_t *number, struct error *error)
{
    return (parse_quantity(text, size_units, number) && *number >= 16 << 10 &&
            *number <= UINT64_C(4) << 30) ||
           error_set(error, "use a size from 16K to 4G, such as 64M");
}

static bool parse_alignment(const char *text, uint64_t *number, struct error *error)
{
    return (parse_quantity(text, size_units, number) && is_power_of_two(*number)) ||
           error_set(error, "use a power of two, such as 8 or 4096");
}

static bool parse_tick(const char *text, uint64_t *number, struct error *error)
{
    static const struct unit units[] = {
        {"", 1}, {"ns", 1}, {"us", 1000}, {"\xc2\xb5s", 1000}, {"ms", 1000000}, {NULL, 0}};
    return (parse_quantity(text, units, number) && *number >= 1 && *number <= 1000000) ||
           error_set(error, "use a time from 1ns to 1ms, such as 100ns");
}

static bool parse_trace_mode(const char *text, uint64_t *number, struct error *error)
{
    if (strcasecmp(text, "last") != 0)
        return setting_parse_flag(text, number, error) || error_set(error, "use 0, 1 or last");
    *number = TRACE_LAST;
    return true;
}

static bool parse_reduce_mode(const char *text, uint64_t *number, struct error *error)
{
    if (strcasecmp(text, "always") != 0)
        return setting_parse_flag(text, number, error) || error_set(error, "use 0, 1 or always");
    *number = REDUCE_ALWAYS;
    return true;
}

static bool parse_ranks(const char *text, uint64_t *number, struct error *error)
{
    *number = *text != '\0';
    return !*text || ranges_check(text, 0, error);
}

static bool parse_phases(const char *text, uint64_t *number, struct error *error)
{
    *number = *text != '\0';
    return phases_check(text, error);
}

static bool parse_codec(const char *text, uint64_t *number, struct error *error)
{
    *number = strcasecmp(text, "bzip2") ? CODEC_ZLIB : CODEC_BZIP2;
#ifndef BZIP2_LIBRARY
    if (*number == CODEC_BZIP2)
        return error_set(error, "this installation was built without bzip2");
#endif
    return *number == CODEC_BZIP2 || !strcasecmp(text, "zlib") ||
           error_set(error, "use zlib or bzip2");
}

const struct setting setting_table[SETTING_COUNT] = {
    [SET_LOG_FILE] = {"LOG_FILE", parse_path, false, "", "The log's path."},
    [SET_LOG_DIR] = {"LOG_DIR", parse_path, false, "",
                     "The directory for a log with the default name."},
    [SET_LOG_TREE] = {"LOG_TREE", parse_path, false, LOG_PATH,
                      "The root of the site's YEAR/MONTH/DAY tree of logs."},
    [SET_TRACE] = {"TRACE", parse_trace_mode, false, "0",
                   "1: record every call. last: keep only each thread's newest calls."},
    [SET_TRACE_RANKS] = {"TRACE_RANKS", parse_ranks, true, "",
                         "The ranks to trace, such as 0-3,7. If empty, all."},
    [SET_TRACE_PHASES] =
        {"TRACE_PHASES", parse_phases, true, "",
         "The phases to trace, such as 0-3,%50 -1 2, or their file. If empty, all."},
    [SET_TRACE_TICK] = {"TRACE_TICK", parse_tick, false, "100ns",
                        "The resolution of a trace's times."},
    [SET_ENABLE] = {"ENABLE", parse_layers, true, "", "Layers to turn on, or all."},
    [SET_DISABLE] = {"DISABLE", parse_layers, true, "", "Layers to turn off, or all."},
    [SET_NON_MPI] = {"NON_MPI", setting_parse_flag, false, "0",
                     "1: also log programs that never call MPI_Init."},
    [SET_MEM_ALIGN] = {"MEM_ALIGN", parse_alignment, false, MEM_ALIGN,
                       "Buffers at other than multiples of this many bytes count as unaligned."},
    [SET_KEEP_RANKS] = {"KEEP_RANKS", setting_parse_flag, false, "0",
                        "1: keep each rank's record of a shared file."},
    [SET_MEMORY] = {"MEMORY", parse_budget, false, "64M",
                    "Memory for the records of one process. Further files are folded."},
    [SET_INCLUDE] = {"INCLUDE", parse_text, true, "",
                     "Directories or patterns. If set, other files are folded."},
    [SET_EXCLUDE] = {"EXCLUDE", parse_text, true, "", "Directories or patterns of files to fold."},
    [SET_APP_EXCLUDE] = {"APP_EXCLUDE", parse_text, true, "",
                         "Names or patterns of programs to leave alone."},
    [SET_REDUCE] = {"REDUCE", parse_reduce_mode, false, "1",
                    "0: each rank writes a piece. always: trust that all ranks have iosonde."},
    [SET_SPOOL_DIR] = {"SPOOL_DIR", parse_needed_path, false, SPOOL_PATH,
                       "A node-local directory for the counters of running processes."},
    [SET_COMPRESS] = {"COMPRESS", parse_codec, false, "zlib", "zlib or bzip2."},
    [SET_CYCLE_COUNTER] = {"CYCLE_COUNTER", setting_parse_flag, false, "1",
                           "0: time calls by clock_gettime, which is slower."},
    [SET_QUIET] = {"QUIET", setting_parse_flag, false, "0",
                   "1: print nothing, unless the log could not be written where it should."},
    [SET_VERBOSE] = {"VERBOSE", setting_parse_flag, false, "0",
                     "1: each process says what it does."},
};

const struct spelling other_spellings[] = {
    {"RECORDER_POSIX_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "posix,stdio"},
    {"RECORDER_MPIIO_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "mpiio"},
    {"RECORDER_MPI_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "mpi"},
    {"RECORDER_HDF5_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "hdf5"},
    {"RECORDER_NETCDF_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "netcdf"},
    {"RECORDER_PNETCDF_TRACING", SET_ENABLE, SPELT_AS_LAYER_SWITCH, "pnetcdf"},
    {"RECORDER_WITH_NON_MPI", SET_NON_MPI, SPELT_AS_VALUE, NULL},
    {"RECORDER_TRACES_DIR", SET_LOG_DIR, SPELT_AS_VALUE, NULL},
    {"RECORDER_EXCLUSION_FILE", SET_EXCLUDE, SPELT_AS_PREFIX_FILE, NULL},
    {"RECORDER_INCLUSION_FILE", SET_INCLUDE, SPELT_AS_PREFIX_FILE, NULL},
    {"DXT_ENABLE_IO_TRACE", SET_TRACE, SPELT_AS_PRESENCE, NULL},
    {"DARSHAN_ENABLE_NONMPI", SET_NON_MPI, SPELT_AS_PRESENCE, NULL},
    {"DARSHAN_MEMALIGN", SET_MEM_ALIGN, SPELT_AS_VALUE, NULL},
    {NULL, SETTING_COUNT, SPELT_AS_VALUE, NULL},
};

enum setting_id setting_find(const char *name, size_t size)
{
    static const char prefix[] = "IOSONDE_";
    if (size >= strlen(prefix) && !strncasecmp(name, prefix, strlen(prefix))) {
        name += strlen(prefix);
        size -= strlen(prefix);
    }
    enum setting_id id = 0;
    while (id < SETTING_COUNT && (strlen(setting_table[id].name) != size ||
                                  strncasecmp(name, setting_table[id].name, size) != 0))
        id++;
    return id;
}

bool setting_next_item(const char **list, char *item, size_t size)
{
    size_t length = strcspn(*list, ",");
    if (!**list)
        return false;
    *(char *)mempcpy(item, *list, min_u64(length, size - 1)) = '\0';
    *list += length + ((*list)[length] == ',');
    return true;
}

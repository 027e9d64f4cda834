/* What an anonymised log says about its job. */
#include "common/settings/settings.h"
#include "common/text.h"
#include "reader/darshan/darshan.h"
#include "util/convert/anonymize.h"

/* Their values are numbers, or words of ours. */
static const bool is_public_setting[SETTING_COUNT] = {
    [SET_TRACE] = true,      [SET_TRACE_RANKS] = true, [SET_TRACE_PHASES] = true,
    [SET_TRACE_TICK] = true, [SET_ENABLE] = true,      [SET_DISABLE] = true,
    [SET_NON_MPI] = true,    [SET_MEM_ALIGN] = true,   [SET_KEEP_RANKS] = true,
    [SET_MEMORY] = true,     [SET_REDUCE] = true,      [SET_COMPRESS] = true,
    [SET_QUIET] = true,      [SET_VERBOSE] = true,     [SET_CYCLE_COUNTER] = true,
};

static const char *const public_facts[] = {"version",
                                           FACT_DARSHAN_FORMAT,
                                           FACT_DARSHAN_POSIX,
                                           FACT_DARSHAN_PARTIAL,
                                           FACT_DARSHAN_SKIPPED,
                                           FACT_DARSHAN_NEWER,
                                           FACT_DARSHAN_UNLAYERED};

/* A line is NAME = VALUE  # ORIGIN, and the origin may be a path. */
static void copy_setting(char *line, struct buffer *out)
{
    char *value = strsep(&line, "#");
    const char *name = text_trim(strsep(&value, "="));
    enum setting_id id = setting_find(name, strlen(name));
    struct error ignored;
    uint64_t number;
    if (value && id < SETTING_COUNT && is_public_setting[id] && *(value = text_trim(value)) &&
        setting_table[id].parse(value, &number, &ignored))
        buffer_printf(out, "%s = %s\n", setting_table[id].name, value);
}

static void copy_settings(struct job *into, const struct job *from)
{
    struct buffer lines = {0}, kept = {0};
    buffer_append_text(&lines, job_fact(from, "settings"));
    buffer_append_text(&kept, "# Anonymised: settings that hold paths or names are left out.\n");
    buffer_text(&lines);
    for (char *rest = lines.data; rest;)
        copy_setting(strsep(&rest, "\n"), &kept);
    job_set_fact(into, "settings", buffer_text(&kept));
    buffer_free(&lines);
    buffer_free(&kept);
}

static void copy_layers(struct job *into, const struct job *from, const char *key)
{
    char list[LAYER_LIST_SIZE];
    struct error ignored;
    unsigned mask;
    if (layers_parse(job_fact(from, key), &mask, &ignored) && mask)
        job_set_fact(into, key, layers_list(mask, list));
}

static bool is_public_word(const char *word, size_t size)
{
    for (unsigned id = 0; id < DARSHAN_KNOWN_MODULES && darshan_schema(); id++) {
        const char *label = darshan_layout(id)->label;
        if (label && strlen(label) == size && !memcmp(label, word, size))
            return true;
    }
    return strspn(word, "0123456789.") >= size || text_is_among(word, size, "|Darshan|number|");
}

/* For versions, and lists of Darshan's modules. A fact with any other word becomes a "?". */
static void copy_public_words(struct job *into, const struct job *from, const char *key)
{
    const char *value = job_fact(from, key), *word = value;
    while (*word && is_public_word(word, strcspn(word, ", "))) {
        word += strcspn(word, ", ");
        word += strspn(word, ", ");
    }
    if (*value)
        job_set_fact(into, key, *word ? "?" : value);
}

static void copy_open_calls(struct job *into, const struct job *from, struct aliases *aliases)
{
    struct buffer alias = {0};
    struct open_call call;
    for (size_t at = 0; job_next_call(from, &at, &call); alias.size = 0) {
        alias_word(aliases, ALIAS_OF_CALL, call.functions, strlen(call.functions), &alias);
        call.functions = buffer_text(&alias);
        job_add_call(into, &call);
    }
    buffer_free(&alias);
}

void anonymize_job(struct job *into, const struct job *from, struct aliases *aliases)
{
    struct buffer host = {0};
    alias_word(aliases, ALIAS_OF_HOST, job_fact(from, "host"), strlen(job_fact(from, "host")),
               &host);
    into->figures = from->figures;
    into->figures.value[JOB_ANONYMIZED] = 1;
    job_own_part(into);
    for (size_t i = 0; i < COUNT_OF(public_facts); i++)
        copy_public_words(into, from, public_facts[i]);
    job_set_fact(into, "command", "anonymous");
    job_set_fact(into, "user", "anonymous");
    job_set_fact(into, "uid", "65534"); /* nobody */
    job_set_fact(into, "host", buffer_text(&host));
    if (*job_fact(from, "settings"))
        copy_settings(into, from);
    copy_layers(into, from, "layers_off");
    copy_open_calls(into, from, aliases);
    buffer_free(&host);
}

/* What a Darshan log leaves out, or what Darshan's own tools get wrong in it. */
#include "reader/darshan/darshan.h"

static const struct {
    const char *fact, *id, *text;
} module_gaps[] = {
    {FACT_DARSHAN_PARTIAL, "darshan-partial",
     "Darshan ran out of room, or this was exported from a part of a log, so totals or events are "
     "missing. Modules that are incomplete"},
    {FACT_DARSHAN_SKIPPED, "darshan-skipped",
     "Modules that this iosonde does not know are skipped"},
    {FACT_DARSHAN_NEWER, "darshan-newer",
     "Totals are too low. Modules that are skipped, since this iosonde does not know their "
     "version"},
    {FACT_DARSHAN_UNLAYERED, "darshan-unlayered",
     "Modules that belong to no layer are in 'iosonde parse' alone"},
};

static void add(struct buffer *notices, const char *id, const char *text)
{
    buffer_printf(notices, "%s%c%s.%c", id, '\0', text, '\0');
}

/* See as_darshan_reads. */
static void describe_misreading(const struct darshan_preamble *preamble, struct buffer *notices)
{
    uint32_t version = preamble->header.versions[DARSHAN_POSIX];
    bool has_lost_words = version == 2 || version == 3;
    if (!preamble->header.modules[DARSHAN_POSIX].size || version >= 4 ||
        !(has_lost_words || preamble->is_swapped))
        return;
    buffer_printf(
        notices,
        "darshan-misread%cIn a log this old, darshan-parser gets some POSIX rows wrong, and "
        "the records in 'iosonde parse' match it: %s%s%s%s. Totals, findings and the "
        "report have the true values.%c",
        '\0', version == 2 ? "the fastest and slowest times, " : "",
        has_lost_words ? "the variances" : "", has_lost_words && preamble->is_swapped ? ", " : "",
        preamble->is_swapped ? "F_META_TIME, F_MAX_READ_TIME and F_MAX_WRITE_TIME" : "", '\0');
}

void darshan_describe_gaps(const struct log_reader *reader, struct buffer *notices)
{
    const struct job *job = &reader->job;
    add(notices, "darshan",
        "This is a Darshan log. It has no own or busy times, amplification, failed calls, or "
        "times of syncs and locks, so no finding draws on those");
    for (size_t i = 0; i < COUNT_OF(module_gaps); i++)
        if (*job_fact(job, module_gaps[i].fact))
            buffer_printf(notices, "%s%c%s: %s.%c", module_gaps[i].id, '\0', module_gaps[i].text,
                          job_fact(job, module_gaps[i].fact), '\0');
    if (job_is_traced(job))
        add(notices, "darshan-trace",
            "Its trace has only reads and writes, without their functions' names or arguments, "
            "and with 0 for a thread that Darshan did not record");
    if (!strcmp(job_fact(job, FACT_DARSHAN_POSIX), "1"))
        add(notices, "darshan-streams", "Files that were opened as streams are left out");
    if (!strcmp(job_fact(job, FACT_DARSHAN_FORMAT), "3.20"))
        add(notices, "darshan-corrupt",
            "Darshan 3.2.0 corrupted the commonest sizes and strides, and perhaps other counters");
    if (darshan_preamble_of(reader))
        describe_misreading(darshan_preamble_of(reader), notices);
}

#include "util/jobs/selection.h"

#include <pwd.h>
#include <stdlib.h>
#include <time.h>

#include "common/settings/settings.h"
#include "common/text.h"
#include "reader/filter.h"
#include "util/analysis/findings.h"

_Static_assert(MOST_FINDINGS <= 32, "a selection has one bit for each kind of finding");

/* Each stands for a span of time: one more of its last field is the end of that. */
static const struct {
    const char *format;
    size_t last_field;
} date_forms[] = {
    {"%Y", offsetof(struct tm, tm_year)},
    {"%Y-%m", offsetof(struct tm, tm_mon)},
    {"%Y-%m-%d", offsetof(struct tm, tm_mday)},
    {"%Y/%m/%d", offsetof(struct tm, tm_mday)},
    {"%Y-%m-%d %H:%M", offsetof(struct tm, tm_min)},
    {"%Y-%m-%dT%H:%M", offsetof(struct tm, tm_min)},
    {"%Y-%m-%d %H:%M:%S", offsetof(struct tm, tm_sec)},
    {"%Y-%m-%dT%H:%M:%S", offsetof(struct tm, tm_sec)},
    {"%Y-%m-%dT%H:%M:%S%z", offsetof(struct tm, tm_sec)},
};

static bool is_in_calendar(struct tm date)
{
    int day = date.tm_mday;
    return date.tm_year >= 70 && timegm(&date) >= 0 && date.tm_mday == day;
}

static bool parse_date(const char *value, bool wants_end, uint64_t *ns, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(date_forms); i++) {
        struct tm date = {.tm_mday = 1, .tm_isdst = -1};
        const char *rest = strptime(value, date_forms[i].format, &date);
        if (!rest || *rest || !is_in_calendar(date))
            continue;
        *(int *)((char *)&date + date_forms[i].last_field) += wants_end;
        long east = date.tm_gmtoff;
        time_t seconds = strchr(date_forms[i].format, 'z') ? timegm(&date) - east : mktime(&date);
        *ns = min_u64(seconds > 0 ? (uint64_t)seconds : 0, UINT64_MAX / NS_PER_SECOND) *
              NS_PER_SECOND;
        return true;
    }
    return error_set(error, "give a date, such as 2026-03, 2026-03-14 or '2026-03-14 09:30'");
}

static bool parse_since(struct selection *selection, const char *value, struct error *error)
{
    selection->has_since = true;
    return parse_date(value, false, &selection->since_ns, error);
}

static bool parse_until(struct selection *selection, const char *value, struct error *error)
{
    selection->has_until = true;
    return parse_date(value, true, &selection->before_ns, error);
}

/* 0 if it is no unit of time. */
static double nanoseconds_in(const char *unit)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"", 1e9},   {"us", 1e3},   {"ms", 1e6}, {"s", 1e9},
                 {"m", 6e10}, {"min", 6e10}, {"h", 36e11}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (!strcmp(unit, units[i].name))
            return units[i].ns;
    return 0;
}

static bool parse_io(struct selection *selection, const char *value, struct error *error)
{
    char *unit;
    double number = strtod(value, &unit), scale = nanoseconds_in(unit + (*unit == ' '));
    bool is_share = !strcmp(unit, "%");
    if (unit == value || !(is_share || scale > 0) || !(number >= 0))
        return error_set(error, "give a time such as 30s, 5min or 1h, or a share such as 20%%");
    if (is_share)
        selection->least_io_share = number / 100;
    else
        selection->least_io_time =
            number * scale < 9e18 ? (uint64_t)(number * scale + 0.5) : INT64_MAX;
    return true;
}

/* Returns the number of the name among `count`, or `count` after listing them in the error. */
static unsigned choose(const char *name, const char *(*name_of)(unsigned), unsigned count,
                       struct error *error)
{
    struct buffer names = {0};
    for (unsigned i = 0; i < count; i++)
        if (!strcmp(name, name_of(i)))
            return i;
    for (unsigned i = 0; i < count; i++)
        buffer_printf(&names, "%s%s", !i ? "" : i + 1 < count ? ", " : " or ", name_of(i));
    error_set(error, "use %s", buffer_text(&names));
    buffer_free(&names);
    return count;
}

static const char *finding_choice(unsigned kind)
{
    return kind < MOST_FINDINGS ? finding_kind_id(kind) : "any";
}

static bool parse_findings(struct selection *selection, const char *value, struct error *error)
{
    char id[64];
    while (setting_next_item(&value, id, sizeof id)) {
        unsigned kind = choose(text_trim(id), finding_choice, MOST_FINDINGS + 1, error);
        if (kind > MOST_FINDINGS)
            return false;
        selection->findings |= kind < MOST_FINDINGS ? BIT(kind) : ~0U;
    }
    return selection->findings || error_set(error, "name a finding, or any");
}

static const char *sort_key_name(unsigned key)
{
    static const char *const names[SORT_KEYS] = {"date",     "user",    "program",  "ranks",
                                                 "run-time", "io-time", "io-share", "read",
                                                 "written",  "finding"};
    return names[key];
}

static bool parse_order(struct selection *selection, const char *value, struct error *error)
{
    static const char *const columns[SORT_KEYS] = {
        "start",      "user",     "program",    "ranks",         "seconds",
        "io_seconds", "io_share", "bytes_read", "bytes_written", "finding_seconds"};
    for (selection->order = 0; selection->order < SORT_KEYS; selection->order++)
        if (!strcmp(value, columns[selection->order]))
            return true;
    selection->order = choose(value, sort_key_name, SORT_KEYS, error);
    return selection->order < SORT_KEYS;
}

static bool parse_users(struct selection *selection, const char *value, struct error *error)
{
    struct buffer *users = &selection->users;
    size_t at = users->size;
    if (!patterns_add(users, value, error))
        return false;
    for (const struct passwd *account; at < users->size; at += strlen(users->data + at) + 1)
        if ((account = getpwnam(users->data + at)))
            buffer_printf(&selection->uids, "%u%c", account->pw_uid, '\0');
    return true;
}

bool selection_add(struct selection *selection, const char *name, const char *value,
                   struct error *error)
{
    if (!strcmp(name, "user"))
        return parse_users(selection, value, error);
    if (!strcmp(name, "program"))
        return patterns_add(&selection->programs, value, error);
    if (!strcmp(name, "since"))
        return parse_since(selection, value, error);
    if (!strcmp(name, "until"))
        return parse_until(selection, value, error);
    if (!strcmp(name, "date"))
        return parse_since(selection, value, error) && parse_until(selection, value, error);
    if (!strcmp(name, "min-io"))
        return parse_io(selection, value, error);
    return (strcmp(name, "finding") ? parse_order : parse_findings)(selection, value, error);
}

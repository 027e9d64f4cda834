#include "common/phases.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t"
#define SEPARATORS ",;\r\n"

/* With a period, the same again after each multiple of it. */
struct window {
    int64_t period, first, last;
};

bool phases_are_inline(const char *text)
{
    return !text[strspn(text, "0123456789%+-" BLANKS SEPARATORS)];
}

/* Also takes the blanks around it. */
static bool read_number(const char **at, int64_t *number)
{
    const char *start = *at + strspn(*at, BLANKS), *digits = start + strspn(start, "+-");
    size_t size = strspn(digits, "0123456789");
    if (!size || size > 18 || digits > start + 1)
        return false;
    *number = strtoll(start, NULL, 10);
    *at = digits + size + strspn(digits + size, BLANKS);
    return true;
}

static bool read_around(const char *at, const char *end, struct window *window)
{
    bool repeats = *at == '%';
    int64_t centre, low, high;
    at += repeats;
    if (!read_number(&at, &centre) || !strchr(BLANKS, at[-1]) || !read_number(&at, &low) ||
        !strchr(BLANKS, at[-1]) || !read_number(&at, &high))
        return false;
    *window = repeats ? (struct window){centre, low, high}
                      : (struct window){0, centre + low, centre + high};
    return at == end && centre >= repeats;
}

static bool read_plain(const char *at, const char *end, struct window *window)
{
    *window = (struct window){0};
    if (!read_number(&at, &window->first) || window->first < 0)
        return false;
    window->last = window->first;
    if (*at == '-') {
        at++;
        return read_number(&at, &window->last) && at == end;
    }
    return at == end;
}

/* Moves `list` to its next entry. False if there is none. */
static bool has_entry(const char **list)
{
    *list += strspn(*list, BLANKS SEPARATORS);
    return **list;
}

static bool read_entry(const char **list, struct window *window)
{
    const char *start = *list;
    *list += strcspn(start, SEPARATORS);
    return (read_around(start, *list, window) || read_plain(start, *list, window)) &&
           window->first <= window->last;
}

bool phases_check(const char *list, struct error *error)
{
    for (struct window window; has_entry(&list);)
        if (!read_entry(&list, &window))
            return error_set(error, "use entries such as 7, 0-3, '10 -1 2' and '%%50 -1 2'");
    return true;
}

static bool window_contains(struct window window, int64_t phase)
{
    if (phase < window.first)
        return false;
    uint64_t past_first = (uint64_t)phase - (uint64_t)window.first;
    if (window.period)
        past_first %= (uint64_t)window.period;
    return past_first <= (uint64_t)(window.last - window.first);
}

bool phases_contain(const char *list, int64_t phase)
{
    for (struct window window; has_entry(&list) && read_entry(&list, &window);)
        if (window_contains(window, phase))
            return true;
    return false;
}

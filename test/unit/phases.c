#include "common/phases.h"

#include <string.h>

#include "test/unit/tap.h"

/* `wanted` has an x for each selected phase, from 0 on. */
static bool selects(const char *list, const char *wanted)
{
    struct error error;
    for (int64_t phase = 0; wanted[phase]; phase++)
        if (phases_contain(list, phase) != (wanted[phase] == 'x'))
            return false;
    return phases_are_inline(list) && phases_check(list, &error);
}

int main(void)
{
    static const char *const good[][2] = {
        {"0-3,7", "xxxx...x.."},      {" 1 - 2 ;; 4 ", ".xx.x."},
        {"5 -1 2", "....xxxx......"}, {"%5 -1 1", "xx..xxx..xxx."},
        {"%4 5 5", ".....x...x.."},   {"%4 -5 -5", "...x...x"},
        {"%2 0 9", "xxxxxxxxxxxxx"},  {"0 0 1\r\n%6\t0 +0;3", "xx.x..x.....x"},
    };
    static const char *const bad[] = {"3-1", "%0 0 0", "1 2",  "1 2 3 4", "5 2 1",
                                      "-1",  "%5",     "1--2", "1-2-3",   "99999999999999999999"};
    struct error error;
    for (size_t i = 0; i < COUNT_OF(good); i++)
        ok(selects(good[i][0], good[i][1]), "the list for %s", good[i][1]);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        ok(!phases_check(bad[i], &error), "'%s' is refused", bad[i]);
    ok(phases_contain("%7 0 0", INT64_MAX) && !phases_contain("%7 -1 0", INT64_MIN),
       "the extremes do not overflow");
    return done_testing();
}

#include "util/input/own_settings.h"

#include <stdio.h>
#include <string.h>

const struct settings *own_settings(bool insistent)
{
    static struct settings settings;
    settings_load(&settings);
    buffer_text(&settings.warnings);
    char *rest = insistent || !settings.value[SET_QUIET].number ? settings.warnings.data : NULL;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;)
        fprintf(stderr, "iosonde: %s\n", line); /* it is escaped already */
    return &settings;
}

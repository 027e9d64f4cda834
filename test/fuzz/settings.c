/* The settings parser. An input is a settings file, and after a NUL the value of one variable,
 * which the value's first byte chooses. */
#include <unistd.h>

#include "common/settings/settings.h"
#include "fuzz.h"

/* Those that name a file are left out: they would have this read anything on the machine. */
static void choose_variable(char name[64], unsigned number)
{
    unsigned spellings = 0;
    while (other_spellings[spellings].variable)
        spellings++;
    number %= SETTING_COUNT + spellings;
    if (number < SETTING_COUNT)
        snprintf(name, 64, "IOSONDE_%s", setting_table[number].name);
    else if (other_spellings[number - SETTING_COUNT].how != SPELT_AS_PREFIX_FILE)
        snprintf(name, 64, "%s", other_spellings[number - SETTING_COUNT].variable);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct settings settings;
    static int fd;
    char path[32], name[64] = "IOSONDE_UNKNOWN";
    struct buffer file = {0}, variable = {0}, description = {0};
    size_t file_size = strnlen((const char *)data, size);
    renew_file(&fd, path);
    sys_write_at(fd, data, file_size, 0);
    buffer_printf(&file, "IOSONDE_CONFIG=%s", path);
    if (file_size + 2 <= size) {
        choose_variable(name, data[file_size + 1]);
        buffer_printf(&variable, "%s=", name);
        buffer_append(&variable, data + file_size + 2, size - file_size - 2);
        buffer_text(&variable);
    }
    char **own = environ, *variables[] = {file.data, "HOME=/home/a", variable.data, NULL};
    environ = variables;
    memset(&settings, 0, offsetof(struct settings, storage));
    settings_load(&settings);
    environ = own;
    settings_describe(&settings, false, &description);
    buffer_free(&settings.warnings);
    buffer_free(&description);
    buffer_free(&variable);
    buffer_free(&file);
    return 0;
}

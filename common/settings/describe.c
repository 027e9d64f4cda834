/* Writes the settings back as a file. */
#include "common/layers.h"
#include "common/settings/settings.h"
#include "common/text.h"

static void append_value(struct buffer *out, const char *text)
{
    struct buffer escaped = {0};
    text_append_escaped(&escaped, text);
    const char *safe = buffer_text(&escaped);
    const char *quote = !*safe || strpbrk(safe, "\\\"'#$~\xc2") ? "\"" : "";
    buffer_append_text(out, quote);
    for (; *safe; safe++)
        buffer_printf(out, strchr("\"$~", *safe) ? "\\%c" : "%c", *safe);
    buffer_append_text(out, quote);
    buffer_free(&escaped);
}

/* As one file, the two lists lose their origins, so each keeps only the layers that it won. */
static const char *effective_layers(const struct settings *settings, enum setting_id id, char *list)
{
    const struct setting_value *value = settings->value;
    if (!(value[SET_ENABLE].number & value[SET_DISABLE].number))
        return value[id].text;
    uint64_t won = value[id].number & (id == SET_ENABLE ? settings->layers : ~settings->layers);
    return layers_list((unsigned)won, list);
}

void settings_describe(const struct settings *settings, bool with_help, struct buffer *out)
{
    for (enum setting_id id = 0; id < SETTING_COUNT; id++) {
        const struct setting_value *value = &settings->value[id];
        bool is_layers = id == SET_ENABLE || id == SET_DISABLE;
        char list[LAYER_LIST_SIZE];
        if (with_help)
            buffer_printf(out, "%s# %s\n", id ? "\n" : "", setting_table[id].help);
        size_t start = out->size;
        buffer_printf(out, "%s = ", setting_table[id].name);
        append_value(out, is_layers ? effective_layers(settings, id, list) : value->text);
        buffer_printf(out, "%*s  # ", (int)(32 - min_u64(32, out->size - start)), "");
        text_append_escaped(out, value->source);
        buffer_append_text(out, "\n");
    }
}

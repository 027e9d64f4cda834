#include "common/layers.h"

#include <string.h>
#include <strings.h>

const struct layer_names layers[LAYER_COUNT] = {
#define LAYER(label, name, title) {#name, #label, title},
#include "common/layers.def"
#undef LAYER
};

static const char name_list[] =
#define LAYER(label, name, title) #name ", "
#include "common/layers.def"
#undef LAYER
    ;

static bool spells(const char *word, size_t size, const char *name)
{
    return strlen(name) == size && !strncasecmp(word, name, size);
}

enum layer layer_find(const char *name, size_t size)
{
    enum layer layer = 0;
    while (layer < LAYER_COUNT && !spells(name, size, layers[layer].name) &&
           !spells(name, size, layers[layer].title))
        layer++;
    return layer;
}

bool layers_parse(const char *list, unsigned *mask, struct error *error)
{
    static const char separators[] = ",; \t";
    *mask = 0;
    for (size_t size; *(list += strspn(list, separators)); list += size) {
        size = strcspn(list, separators);
        enum layer layer = layer_find(list, size);
        if (layer < LAYER_COUNT)
            *mask |= BIT(layer);
        else if (spells(list, size, "all"))
            *mask = ALL_LAYERS;
        else
            return error_set(error, "'%.*s' is not a layer: use %.*s or all",
                             (int)min_u64(size, 40), list, (int)(sizeof name_list - sizeof ", "),
                             name_list);
    }
    return true;
}

const char *layers_list(unsigned mask, char list[LAYER_LIST_SIZE])
{
    char *end = list;
    *end = '\0';
    for (enum layer layer = 0; layer < LAYER_COUNT; layer++)
        if (mask & BIT(layer))
            end = stpcpy(stpcpy(end, end == list ? "" : ","), layers[layer].name);
    return list;
}

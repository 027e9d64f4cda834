/* The layers' names, as settings, filters and logs spell them. */
#ifndef IOSONDE_LAYERS_H
#define IOSONDE_LAYERS_H

#include "common/error.h"

/* layers.def has a row LAYER(LABEL, name, "title") for each, and no comments, since configure.ac
 * reads it too. A library comes after those that it calls. Traces hold these numbers, so a new row
 * goes last. */
enum layer {
#define LAYER(label, name, title) LAYER_##label,
#include "common/layers.def"
#undef LAYER
    LAYER_COUNT
};

#define ALL_LAYERS (BIT(LAYER_COUNT) - 1)
#define DEFAULT_LAYERS (ALL_LAYERS & ~BIT(LAYER_MPI))
#define IO_LAYERS (DEFAULT_LAYERS & ~BIT(LAYER_USER))

/* Whether its records are files, or what they hold. */
static inline bool layer_is_io(enum layer layer)
{
    return IO_LAYERS & BIT(layer);
}

struct layer_names {
    const char *name;  /* mpiio */
    const char *label; /* MPIIO */
    const char *title; /* MPI-IO */
};

extern const struct layer_names layers[LAYER_COUNT];

/* By name or title, in any case. LAYER_COUNT if there is no such layer. */
enum layer layer_find(const char *name, size_t size);

/* A list of names, or `all`, as one bit for each layer. */
bool layers_parse(const char *list, unsigned *mask, struct error *error);

enum { LAYER_LIST_SIZE = LAYER_COUNT * 16 };

/* The other way round. Returns `list`. */
const char *layers_list(unsigned mask, char list[LAYER_LIST_SIZE]);

#endif

/* The layers' names, as settings, filters and logs spell them. */
#ifndef IOSONDE_LAYERS_H
#define IOSONDE_LAYERS_H

#include "common/error.h"

enum layer {
    LAYER_POSIX,
    LAYER_STDIO,
    LAYER_MPIIO,
    LAYER_MPI,
    LAYER_HDF5,
    LAYER_NETCDF,
    LAYER_PNETCDF,
    LAYER_USER,
    LAYER_COUNT
};

#define ALL_LAYERS (BIT(LAYER_COUNT) - 1)
#define DEFAULT_LAYERS (ALL_LAYERS & ~BIT(LAYER_MPI))
#define IO_LAYERS (DEFAULT_LAYERS & ~BIT(LAYER_USER))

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

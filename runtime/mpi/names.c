#include "runtime/mpi/names.h"

#include "runtime/next.h"

struct name_table mpi_handles, mpi_ranks, mpi_tags, mpi_colors, mpi_split_types, mpi_lock_types,
    mpi_seek_origins, mpi_displacements, mpi_access_modes, mpi_assertions;

enum table {
    HANDLES,
    RANKS,
    TAGS,
    COLORS,
    SPLIT_TYPES,
    LOCK_TYPES,
    SEEK_ORIGINS,
    DISPLACEMENTS,
    ACCESS_MODES,
    ASSERTIONS
};

#define HANDLE(name, mpich, symbol, standard) {#name, symbol, HANDLES, false, mpich, 0, standard},
#define CONSTANT(table, name, mpich, open_mpi, standard) \
    {#name, "", table, false, mpich, open_mpi, standard},
#define FLAG(table, name, mpich, open_mpi, standard) \
    {#name, "", table, true, mpich, open_mpi, standard},

/* The rows of a table are together. They hold no pointer, so that loading relocates nothing. */
static const struct predefined {
    char name[32], open_mpi_symbol[36];
    uint8_t table;
    bool is_flag;
    int64_t mpich, open_mpi, standard;
} predefined[] = {
#include "runtime/mpi/names.def"
};

static uint64_t value_of(const struct predefined *row, const struct mpi_abi *abi)
{
    if (abi != &open_mpi_abi)
        return (uint64_t)(abi == &mpich_abi ? row->mpich : row->standard);
    return row->table == HANDLES ? (uintptr_t)next_look_up_variable(row->open_mpi_symbol)
                                 : (uint64_t)row->open_mpi;
}

void mpi_names_fill(const struct mpi_abi *abi)
{
    static struct named_value values[COUNT_OF(predefined)];
    struct name_table *tables[] = {
        &mpi_handles,    &mpi_ranks,        &mpi_tags,          &mpi_colors,       &mpi_split_types,
        &mpi_lock_types, &mpi_seek_origins, &mpi_displacements, &mpi_access_modes, &mpi_assertions};
    struct named_value *next = values;
    for (const struct predefined *row = predefined; row != predefined + COUNT_OF(predefined);
         row++) {
        struct name_table *table = tables[row->table];
        uint64_t value = value_of(row, abi);
        if (row->table == HANDLES && !value)
            continue; /* as the Fortran types may be, in a build without Fortran */
        if (!table->values)
            table->values = next;
        *next++ = (struct named_value){row->is_flag ? value : UINT64_MAX, value, row->name};
        table->count = (size_t)(next - table->values);
    }
}

/* Serial NetCDF calls with known answers. The second argument is the format, 3 or 4. */
#include <netcdf.h>

#include "oracle.h"

#define MUST(call) CHECK((call) == NC_NOERR)
#define SIZES(...) ((const size_t[]){__VA_ARGS__})
#define STEPS(...) ((const ptrdiff_t[]){__VA_ARGS__})

enum { ROWS = 6, COLUMNS = 10, MANY = 32 };

static int format, file, time_dim, grid, series, scalar;
static double buffer[1000];

static int dimension(int group, const char *name, size_t length)
{
    int id;
    MUST(nc_def_dim(group, name, length, &id));
    return id;
}

static int variable(int group, const char *name, nc_type type, int rank, const int *dimensions)
{
    int id;
    MUST(nc_def_var(group, name, type, rank, dimensions, &id));
    return id;
}

static void define(const char *path)
{
    MUST(nc_create(path, format, &file));
    time_dim = dimension(file, "time", NC_UNLIMITED);
    int dimensions[] = {time_dim, dimension(file, "y", ROWS), dimension(file, "x", COLUMNS)};
    grid = variable(file, "grid", NC_INT, 2, dimensions + 1);
    series = variable(file, "series", NC_SHORT, 3, dimensions);
    scalar = variable(file, "scalar", NC_DOUBLE, 0, NULL);
}

static void forms(void)
{
    define("f.nc");
    MUST(nc_put_att_text(file, NC_GLOBAL, "title", 2, "hi"));
    MUST(nc_put_att_double(file, grid, "scale", NC_FLOAT, 1, buffer));
    MUST(nc_enddef(file));
    MUST(nc_put_var_double(file, grid, buffer));
    MUST(nc_put_var1_float(file, grid, SIZES(1, 1), (float *)buffer));
    for (size_t row = 0; row < 3; row++)
        MUST(nc_put_vara(file, grid, SIZES(row, 0), SIZES(2, 5), buffer));
    for (int i = 0; i < 2; i++)
        MUST(nc_get_vars_long(file, grid, SIZES(0, 0), SIZES(3, 3), STEPS(2, 3), (long *)buffer));
    MUST(nc_get_varm_double(file, grid, SIZES(0, 0), SIZES(2, 4), NULL, STEPS(1, 2), buffer));
    MUST(nc_put_vara_int(file, series, SIZES(0, 0, 0), SIZES(3, ROWS, COLUMNS), (int *)buffer));
    MUST(nc_get_var(file, series, buffer));
    MUST(nc_sync(file));
    MUST(nc_redef(file));
    MUST(nc_rename_var(file, scalar, "renamed"));
    MUST(nc_enddef(file));
    MUST(nc_put_vara_double(file, scalar, NULL, NULL, buffer));
    MUST(nc_close(file));
    MUST(nc_open("f.nc", NC_NOWRITE, &file));
    MUST(nc_inq_varid(file, "series", &series));
    MUST(nc_get_vara_short(file, series, SIZES(0, 0, 0), NULL, (short *)buffer));
    MUST(nc_get_att(file, NC_GLOBAL, "title", buffer));
    MUST(nc_inq_nvars(file, (int *)buffer));
    MUST(nc_close(file));

    EXPECT("f.nc", "NETCDF_FILE_CREATES=1 NETCDF_FILE_OPENS=1 NETCDF_FILE_CLOSES=2 "
                   "NETCDF_FILE_SYNCS=1 NETCDF_FILE_REDEFS=1 NETCDF_FILE_ENDDEFS=2 "
                   "NETCDF_FILE_ATTR_WRITES=2 NETCDF_FILE_ATTR_READS=1 NETCDF_FILE_DEFINE_CALLS=7 "
                   "NETCDF_FILE_INQUIRIES=1 NETCDF_FILE_FAILED_CALLS=0");
    EXPECT("f.nc:grid", "NETCDF_VAR_OPENS=1 NETCDF_VAR_INDEP_WRITES=5 NETCDF_VAR_INDEP_READS=3 "
                        "NETCDF_VAR_BYTES_WRITTEN=364 NETCDF_VAR_BYTES_READ=104 "
                        "NETCDF_VAR_PUT_VAR=1 NETCDF_VAR_PUT_VAR1=1 NETCDF_VAR_PUT_VARA=3 "
                        "NETCDF_VAR_GET_VARS=2 NETCDF_VAR_GET_VARM=1 NETCDF_VAR_RW_SWITCHES=1 "
                        "NETCDF_VAR_SIZE_WRITE_AGG_0_100=4 NETCDF_VAR_SIZE_WRITE_AGG_100_1K=1 "
                        "NETCDF_VAR_NDIMS=2 NETCDF_VAR_NPOINTS=60 NETCDF_VAR_DATATYPE_SIZE=4 "
                        "NETCDF_VAR_IS_RECORD_VAR=0 NETCDF_VAR_CHUNK_SIZE_D1=0");
    EXPECT("f.nc:grid", "NETCDF_VAR_ACCESS1_ACCESS=40 NETCDF_VAR_ACCESS1_COUNT=3 "
                        "NETCDF_VAR_ACCESS1_LENGTH_D1=2 NETCDF_VAR_ACCESS1_LENGTH_D2=5 "
                        "NETCDF_VAR_ACCESS2_ACCESS=36 NETCDF_VAR_ACCESS2_COUNT=2 "
                        "NETCDF_VAR_ACCESS2_STRIDE_D1=2 NETCDF_VAR_ACCESS2_STRIDE_D2=3");
    EXPECT("f.nc:series",
           "NETCDF_VAR_OPENS=2 NETCDF_VAR_BYTES_WRITTEN=360 NETCDF_VAR_BYTES_READ=720 "
           "NETCDF_VAR_IS_RECORD_VAR=1 NETCDF_VAR_NPOINTS=60 NETCDF_VAR_NDIMS=3");
    EXPECT("f.nc:renamed", "NETCDF_VAR_BYTES_WRITTEN=8 NETCDF_VAR_NDIMS=0 NETCDF_VAR_NPOINTS=1");
}

/* Prints each result, so that runs with and without the library can be compared. */
#define SHOW(call) fprintf(stderr, "%d\n", call)

static void bad_calls(void)
{
    int id;
    SHOW(nc_put_vara(file, 99, SIZES(0), SIZES(1), buffer));
    SHOW(nc_get_var(file, NC_GLOBAL, buffer));
    SHOW(nc_inq_varid(file, "absent", &id));
    SHOW(nc_put_vara(file, grid, NULL, NULL, buffer));
    SHOW(nc_put_vara(file, grid, SIZES(0, 0), SIZES(99, 1), buffer));
    SHOW(nc_get_var_text(file, grid, (char *)buffer));
    SHOW(nc_get_var(-5, 0, buffer));
    SHOW(nc_close(12345678));
    SHOW(nc_open("absent.nc", NC_NOWRITE, &id));
    SHOW(nc_open(NULL, NC_NOWRITE, &id));
    EXPECT("c.nc", "NETCDF_FILE_FAILED_CALLS=3 NETCDF_FILE_FAILED_ERROR_%d=3", -NC_ENOTVAR);
    EXPECT("absent.nc", "NETCDF_FILE_FAILED_ERROR_%d=1", 1000 + ENOENT);
}

static void corners(void)
{
    int dimensions[MANY];
    size_t start[MANY] = {0}, count[MANY];
    define("c.nc");
    for (int i = 0; i < MANY; i++) {
        char name[] = {'d', (char)('a' + i / 8), (char)('a' + i % 8), 0};
        count[i] = i < MANY - 2 ? 1 : (size_t)i - 28;
        dimensions[i] = dimension(file, name, count[i]);
    }
    int deep = variable(file, "deep", NC_BYTE, MANY, dimensions);
    MUST(nc_def_var(file, "no_id", NC_INT, 0, NULL, NULL));
    MUST(nc_enddef(file));
    MUST(nc_put_vara(file, deep, start, count, buffer));
    MUST(nc_put_vara(file, grid, SIZES(0, 0), SIZES(0, 5), buffer));
    MUST(nc_get_var(file, series, buffer));
    MUST(nc_put_var1(file, scalar, NULL, buffer));
    CHECK(nc_put_var1_double(file, grid, SIZES(0, 0), &(double){1e30}) == NC_ERANGE);
    bad_calls();
    MUST(nc_close(file));
    SHOW(nc_get_var(file, grid, buffer));
    EXPECT("c.nc:deep", "NETCDF_VAR_NDIMS=32 NETCDF_VAR_BYTES_WRITTEN=6 "
                        "NETCDF_VAR_ACCESS1_LENGTH_D4=2 NETCDF_VAR_ACCESS1_LENGTH_D5=3");
    EXPECT("c.nc:grid", "NETCDF_VAR_WRITES=2 NETCDF_VAR_BYTES_WRITTEN=4 NETCDF_VAR_READS=0 "
                        "NETCDF_VAR_FAILED_CALLS=4");
    EXPECT("c.nc:series", "NETCDF_VAR_READS=1 NETCDF_VAR_BYTES_READ=0 NETCDF_VAR_UNSIZED_READS=0");
    EXPECT("c.nc:scalar", "NETCDF_VAR_BYTES_WRITTEN=8");
}

static void copies(void)
{
    int target;
    define("from.nc");
    MUST(nc_enddef(file));
    MUST(nc_put_vara(file, series, SIZES(0, 0, 0), SIZES(2, ROWS, COLUMNS), buffer));
    MUST(nc_create("to.nc", format, &target));
    dimension(target, "time", NC_UNLIMITED);
    dimension(target, "y", ROWS);
    dimension(target, "x", COLUMNS);
    MUST(nc_copy_var(file, series, target));
    MUST(nc_close(target));
    MUST(nc_close(file));
    MUST(nc_delete("to.nc"));
    EXPECT("from.nc:series", "NETCDF_VAR_READS=1 NETCDF_VAR_BYTES_READ=240");
    EXPECT("to.nc:series", "NETCDF_VAR_WRITES=1 NETCDF_VAR_BYTES_WRITTEN=240");
    EXPECT("to.nc", "NETCDF_FILE_DELETES=1 NETCDF_FILE_MULTI_CALLS=1");
}

static void version2(void)
{
    ncopts = 0;
    int old = nccreate("old.nc", NC_CLOBBER | format);
    int dimensions[] = {ncdimdef(old, "time", NC_UNLIMITED), ncdimdef(old, "x", COLUMNS)};
    int fixed = ncvardef(old, "fixed", NC_FLOAT, 1, dimensions + 1);
    CHECK(ncvardef(old, "skipped", NC_INT, 2, dimensions) >= 0);
    CHECK(ncvardef(old, "record", NC_INT, 2, dimensions) >= 0);
    MUST(ncendef(old));
    MUST(ncvarput(old, fixed, (long[]){2}, (long[]){3}, buffer));
    MUST(ncrecput(old, 0, (void *[]){NULL, buffer}));
    CHECK(ncvarid(old, "absent") == -1);
    MUST(ncclose(old));
    EXPECT("old.nc", "NETCDF_FILE_CREATES=1 NETCDF_FILE_FAILED_ERROR_%d=1", -NC_ENOTVAR);
    EXPECT("old.nc:fixed", "NETCDF_VAR_OPENS=1 NETCDF_VAR_BYTES_WRITTEN=12");
    EXPECT("old.nc:skipped", "NETCDF_VAR_OPENS=1 NETCDF_VAR_WRITES=0");
    EXPECT("old.nc:record", "NETCDF_VAR_BYTES_WRITTEN=40");
}

static void put_user_types(int group, int x)
{
    nc_type pair, ragged;
    MUST(nc_def_compound(group, 12, "pair", &pair));
    MUST(nc_insert_compound(group, pair, "a", 0, NC_INT));
    MUST(nc_insert_array_compound(group, pair, "b", 4, NC_FLOAT, 1, (int[]){2}));
    MUST(nc_def_vlen(group, "ragged", NC_INT, &ragged));
    MUST(nc_put_var(group, variable(group, "pairs", pair, 1, &x), buffer));
    MUST(nc_put_var1(group, variable(group, "lists", ragged, 1, &x), SIZES(0),
                     &(nc_vlen_t){3, buffer}));
    MUST(nc_put_vara_string(group, variable(group, "words", NC_STRING, 1, &x), SIZES(0), SIZES(2),
                            (const char *[]){"one", "three"}));
    EXPECT("g.nc:/a/b/pairs", "NETCDF_VAR_BYTES_WRITTEN=48 NETCDF_VAR_IS_VARIABLE_LENGTH=0");
    EXPECT("g.nc:/a/b/lists", "NETCDF_VAR_BYTES_WRITTEN=16 NETCDF_VAR_IS_VARIABLE_LENGTH=1");
    EXPECT("g.nc:/a/b/words", "NETCDF_VAR_BYTES_WRITTEN=16 NETCDF_VAR_IS_VARIABLE_LENGTH=1");
}

static void expect_packed(const char *name)
{
    dprintf(answers_fd,
            "*/%s NETCDF_VAR_CHUNK_SIZE_D1=2 NETCDF_VAR_CHUNK_SIZE_D2=4 "
            "NETCDF_VAR_CHUNK_SIZE_D3=1 NETCDF_VAR_FILTERS=2 NETCDF_VAR_FILTER1_ID=2 "
            "NETCDF_VAR_FILTER2_ID=1 NETCDF_VAR_DEFLATE_LEVEL=6 NETCDF_VAR_NPOINTS=4\n",
            name);
}

/* The variable has two unlimited dimensions, from two groups. */
static void groups(void)
{
    int outer, inner;
    define("g.nc");
    MUST(nc_def_grp(file, "a", &outer));
    MUST(nc_def_grp(outer, "b", &inner));
    int dimensions[] = {time_dim, dimension(inner, "x", 4), dimension(outer, "z", NC_UNLIMITED)};
    int packed = variable(inner, "packed", NC_FLOAT, 3, dimensions);
    MUST(nc_def_var_chunking(inner, packed, NC_CHUNKED, SIZES(2, 4, 1)));
    MUST(nc_def_var_deflate(inner, packed, 1, 1, 6));
    MUST(nc_put_vara(inner, packed, SIZES(0, 0, 0), SIZES(3, 4, 5), buffer));
    put_user_types(inner, dimensions[1]);
    MUST(nc_close(file));
    MUST(link("g.nc", "same.nc"));
    MUST(nc_open("same.nc", NC_NOWRITE, &file));
    MUST(nc_inq_grp_full_ncid(file, "/a/b", &inner));
    MUST(nc_get_var_double(inner, packed, buffer));
    MUST(nc_close(file));
    EXPECT("g.nc", "NETCDF_FILE_GROUP_CALLS=2");
    EXPECT("g.nc:/a/b/packed", "NETCDF_VAR_BYTES_WRITTEN=240");
    EXPECT("same.nc:/a/b/packed", "NETCDF_VAR_BYTES_READ=240 NETCDF_VAR_OPENS=0");
    expect_packed("g.nc:/a/b/packed");
    expect_packed("same.nc:/a/b/packed");
}

/* More variables than a small budget has room for, in a file that is never closed. */
static void crowd(void)
{
    enum { CROWD = 3000 };
    MUST(nc_create("many.nc", format, &file));
    for (int i = 0; i < CROWD; i++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", i);
        variable(file, name, NC_INT, 0, NULL);
    }
    MUST(nc_enddef(file));
    for (int i = 0; i < CROWD; i++)
        MUST(nc_put_var(file, i, buffer));
    EXPECT("*", "NETCDF_VAR_OPENS=%d NETCDF_VAR_BYTES_WRITTEN=%d", CROWD, 4 * CROWD);
}

int main(int count, char **words)
{
    static const struct scenario scenarios[] = {{"forms", forms},       {"corners", corners},
                                                {"copies", copies},     {"groups", groups},
                                                {"version2", version2}, {"crowd", crowd}};
    format = count > 2 && *words[2] == '4' ? NC_NETCDF4 : 0;
    return run_scenario(scenarios, COUNT_OF(scenarios), words);
}

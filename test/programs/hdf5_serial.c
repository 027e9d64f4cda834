/* Known answers for HDF5 without MPI-IO. usage: hdf5_serial PART */
#include <pthread.h>
#include <unistd.h>

#include "test/programs/hdf5_calls.h"

static int data[4096];

static hid_t chunked(int rank, const hsize_t *chunk)
{
    hid_t properties = OK(H5Pcreate(H5P_DATASET_CREATE));
    OK(H5Pset_chunk(properties, rank, chunk));
    return properties;
}

static void write_selections(hid_t dataset)
{
    hid_t space = OK(H5Dget_space(dataset));
    for (hsize_t row = 0; row < 5; row++) {
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(row, 0), DIMS(1, 4), DIMS(1, 3),
                               DIMS(1, 2)));
        write_selected(dataset, space, DEFAULT, data);
    }
    hid_t copy = OK(H5Scopy(space));
    write_selected(dataset, copy, DEFAULT, data);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_OR, DIMS(7, 1), NULL, DIMS(2, 5), NULL));
    write_selected(dataset, space, DEFAULT, data);
    write_selected(dataset, space, DEFAULT, data);
    OK(H5Sselect_elements(space, H5S_SELECT_SET, 3, DIMS(0, 0, 1, 1, 2, 2)));
    write_selected(dataset, space, DEFAULT, data);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0, 0), NULL, DIMS(0, 3), NULL));
    write_selected(dataset, space, DEFAULT, data);
    OK(H5Sclose(copy));
    OK(H5Sclose(space));
}

static void use_attribute(hid_t parent)
{
    hid_t space = row_of(2);
    hid_t attribute = OK(H5Acreate2(parent, "unit", H5T_NATIVE_INT, space, DEFAULT, DEFAULT));
    OK(H5Awrite(attribute, H5T_NATIVE_INT, data));
    OK(H5Aread(attribute, H5T_NATIVE_INT, data));
    OK(H5Aclose(attribute));
    OK(H5Sclose(space));
}

static void basics(void)
{
    hid_t file = create_file("basics.h5"), properties = chunked(2, DIMS(5, 10));
    hid_t group = OK(H5Gcreate2(file, "run", DEFAULT, DEFAULT, DEFAULT));
    OK(H5Pset_shuffle(properties));
    OK(H5Pset_deflate(properties, 1));
    hid_t dataset = create_dataset(group, "grid", H5T_NATIVE_INT,
                                   H5Screate_simple(2, DIMS(10, 20), NULL), properties);
    write_selections(dataset);
    use_attribute(dataset);
    OK(H5Dflush(dataset));
    OK(H5Fflush(group, H5F_SCOPE_LOCAL));
    OK(H5Dclose(dataset));
    OK(H5Gclose(group));
    OK(H5Fclose(file));
    file = OK(H5Fopen("./basics.h5", H5F_ACC_RDONLY, DEFAULT));
    OK(chdir("/"));
    OK(H5Lexists(file, "run", DEFAULT));
    dataset = OK(H5Oopen(file, "run/grid", DEFAULT));
    OK(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, DEFAULT, data));
    OK(H5Oclose(dataset));
    OK(H5Dclose(H5Dopen1(file, "/run/grid")));
    OK(H5Fclose(file));
    puts("basics.h5 H5F_OPENS=2 H5F_CLOSES=2 H5F_FLUSHES=1 H5F_USE_MPIIO=0 H5F_ATTR_CALLS=4 "
         "H5F_ATTR_READS=1 H5F_ATTR_WRITES=1 H5F_GROUP_CALLS=2 H5F_LINK_CALLS=1\n"
         "basics.h5:/run/grid H5D_OPENS=3 H5D_CREATES=1 H5D_CLOSES=3 H5D_FLUSHES=1 H5D_WRITES=10 "
         "H5D_BYTES_WRITTEN=284 H5D_READS=1 H5D_BYTES_READ=800 H5D_RW_SWITCHES=1 "
         "H5D_REGULAR_HYPERSLAB_SELECTS=6 H5D_IRREGULAR_HYPERSLAB_SELECTS=2 H5D_POINT_SELECTS=1 "
         "H5D_SIZE_WRITE_AGG_0_100=10 H5D_SIZE_READ_AGG_100_1K=1 H5D_MAX_READ_TIME_SIZE=800 "
         "H5D_ACCESS1_ACCESS=24 H5D_ACCESS1_COUNT=6 H5D_ACCESS1_LENGTH_D4=6 "
         "H5D_ACCESS1_LENGTH_D5=1 H5D_ACCESS1_LENGTH_D1=0 H5D_ACCESS1_STRIDE_D4=4 "
         "H5D_ACCESS2_ACCESS=64 H5D_ACCESS2_COUNT=2 H5D_DATASPACE_NDIMS=2 "
         "H5D_DATASPACE_NPOINTS=200 H5D_DATATYPE_SIZE=4 H5D_CHUNK_SIZE_D1=10 H5D_CHUNK_SIZE_D2=5 "
         "H5D_LAYOUT=2 H5D_FILTERS=2 H5D_FILTER1_ID=2 H5D_FILTER2_ID=1 H5D_USE_DEPRECATED=1 "
         "H5D_USE_MPIIO_COLLECTIVE=0");
}

/* Creates it, then opens it again and writes all of it. */
static void write_reopened(hid_t file, const char *name, hid_t type, hid_t space, const void *from)
{
    OK(H5Dclose(create_dataset(file, name, type, space, DEFAULT)));
    hid_t dataset = OK(H5Dopen2(file, name, DEFAULT));
    write_all(dataset, type, from);
    OK(H5Dclose(dataset));
}

static void odd_types(hid_t file)
{
    hid_t text = OK(H5Tcopy(H5T_C_S1)), pair = OK(H5Tcreate(H5T_COMPOUND, 16));
    hid_t list = OK(H5Tvlen_create(H5T_NATIVE_INT));
    OK(H5Tset_size(text, 7));
    write_reopened(file, "fixed", text, row_of(3), data);
    OK(H5Tset_size(text, H5T_VARIABLE));
    write_reopened(file, "strings", text, row_of(2), (const char *[]){"a", "bc"});
    OK(H5Tinsert(pair, "name", 0, text));
    OK(H5Tinsert(pair, "value", 8, H5T_NATIVE_DOUBLE));
    write_reopened(file, "pairs", pair, row_of(1), (const char *[]){"a", NULL});
    write_reopened(file, "lists", list, row_of(1), &(hvl_t){3, data});
    puts("*:/fixed H5D_BYTES_WRITTEN=21 H5D_VLEN_TRANSFERS=0\n"
         "*:/strings H5D_BYTES_WRITTEN=16 H5D_VLEN_TRANSFERS=1\n"
         "*:/pairs H5D_BYTES_WRITTEN=16 H5D_VLEN_TRANSFERS=1\n"
         "*:/lists H5D_BYTES_WRITTEN=16 H5D_VLEN_TRANSFERS=1");
}

static void odd_spaces(hid_t file)
{
    hsize_t start[H5S_MAX_RANK] = {0}, extent[H5S_MAX_RANK];
    for (int i = 0; i < H5S_MAX_RANK; i++)
        extent[i] = i == 0 || i == H5S_MAX_RANK - 1 ? 3 : 1;
    write_reopened(file, "scalar", H5T_NATIVE_DOUBLE, H5Screate(H5S_SCALAR), data);
    write_reopened(file, "null", H5T_NATIVE_INT, H5Screate(H5S_NULL), data);
    hid_t space = OK(H5Screate_simple(H5S_MAX_RANK, extent, NULL));
    hid_t dataset = create_dataset(file, "deep", H5T_NATIVE_INT, H5Scopy(space), DEFAULT);
    OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, extent, NULL));
    write_selected(dataset, space, DEFAULT, data);
    write_selected(dataset, H5Scopy(space), DEFAULT, data);
    OK(H5Dclose(dataset));
    puts("*:/scalar H5D_BYTES_WRITTEN=8 H5D_DATASPACE_NDIMS=0 H5D_DATASPACE_NPOINTS=1\n"
         "*:/null H5D_WRITES=1 H5D_BYTES_WRITTEN=0\n"
         "*:/deep H5D_BYTES_WRITTEN=72 H5D_DATASPACE_NDIMS=32 H5D_ACCESS1_LENGTH_D1=3 "
         "H5D_ACCESS1_COUNT=2");
}

static void growing(hid_t file)
{
    hid_t space = H5Screate_simple(1, DIMS(4), DIMS(H5S_UNLIMITED));
    hid_t dataset = create_dataset(file, "growing", H5T_NATIVE_INT, space, chunked(1, DIMS(4)));
    hid_t twin = OK(H5Dopen2(file, "growing", DEFAULT));
    uint32_t skipped_filters;
    OK(H5Dset_extent(dataset, DIMS(12)));
    write_all(twin, H5T_NATIVE_INT, data);
    OK(H5Dwrite_chunk(dataset, DEFAULT, 0, DIMS(4), 16, data));
#if H5_VERSION_GE(2, 0, 0)
    OK(H5Dread_chunk2(dataset, DEFAULT, DIMS(4), &skipped_filters, NULL, &(size_t){0}));
    OK(H5Dread_chunk2(dataset, DEFAULT, DIMS(4), &skipped_filters, data, &(size_t){99}));
#else
    OK(H5Dread_chunk(dataset, DEFAULT, DIMS(4), &skipped_filters, data));
#endif
    OK(H5Iinc_ref(twin));
    OK(H5Dclose(twin));
    OK(H5Idec_ref(twin));
    OK(H5Dclose(dataset));
    puts("*:/growing H5D_BYTES_WRITTEN=64 H5D_BYTES_READ=16 H5D_RESIZES=1 H5D_CLOSES=2 "
         "H5D_DATASPACE_NPOINTS=12 H5D_DIRECT_CHUNK_WRITES=1 H5D_DIRECT_CHUNK_READS=1");
}

static void indirect(hid_t file)
{
    hid_t other = create_file("other.h5"), space = row_of(5);
    hid_t dataset = OK(H5Dcreate_anon(other, H5T_NATIVE_INT, space, DEFAULT, DEFAULT));
    write_all(dataset, H5T_NATIVE_INT, data);
    OK(H5Olink(dataset, other, "late", DEFAULT, DEFAULT));
    write_all(dataset, H5T_NATIVE_INT, data);
    OK(H5Dclose(dataset));
    dataset = OK(H5Dcreate_anon(other, H5T_NATIVE_INT, space, DEFAULT, DEFAULT));
    write_all(dataset, H5T_NATIVE_INT, data);
    OK(H5Dclose(dataset));
    OK(H5Fclose(other));
    OK(H5Lcreate_external("other.h5", "late", file, "outside", DEFAULT, DEFAULT));
    dataset = OK(H5Dopen2(file, "outside", DEFAULT));
    write_all(dataset, H5T_NATIVE_INT, data);
    OK(H5Dclose(dataset));
    puts("other.h5:<unnamed> H5D_BYTES_WRITTEN=20\nother.h5:/late H5D_BYTES_WRITTEN=60 "
         "H5D_CREATES=1");
}

static void corners(void)
{
    hid_t file = create_file("corners.h5");
    odd_types(file);
    odd_spaces(file);
    growing(file);
    indirect(file);
    fprintf(stderr, "%zd objects are open\n", H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL));
    OK(H5close()); /* identifiers start again */
    write_reopened(create_file("again.h5"), "d", H5T_NATIVE_INT, row_of(6), data);
    puts("again.h5:/d H5D_BYTES_WRITTEN=24");
}

static herr_t count_error(hid_t stack, void *count)
{
    fprintf(stderr, "error %d has %zd lines\n", ++*(int *)count, H5Eget_num(stack));
    return 0;
}

static herr_t count_old_error(void *count)
{
    return count_error(H5E_DEFAULT, count);
}

static void fail_and_succeed(hid_t file, hid_t access)
{
    hid_t dataset = OK(H5Dopen2(file, "d", DEFAULT)), space = row_of(99);
    fprintf(stderr, "%zd lines\n", H5Eget_num(H5E_DEFAULT));
    herr_t wrote = H5Dwrite(dataset, H5T_NATIVE_INT, space, H5S_ALL, DEFAULT, data);
    fprintf(stderr, "%d, %zd lines\n", wrote, H5Eget_num(H5E_DEFAULT));
    H5Dwrite(-1, -1, -1, -1, -1, NULL);
    H5Dopen2(file, NULL, DEFAULT);
    H5Fopen("absent.h5", H5F_ACC_RDONLY, DEFAULT);
    H5Sselect_hyperslab(-1, H5S_SELECT_SET, NULL, NULL, NULL, NULL);
    fprintf(stderr, "%zd lines\n", H5Eget_num(H5E_DEFAULT));
    OK(H5Fclose(H5Fcreate("fine.h5", H5F_ACC_TRUNC, DEFAULT, access)));
    OK(H5Dclose(dataset));
    H5Dclose(dataset);
}

static void errors(void)
{
    static int count;
    hid_t file = create_file("errors.h5"), access = OK(H5Pcreate(H5P_FILE_ACCESS));
    OK(H5Dclose(create_dataset(file, "d", H5T_NATIVE_INT, row_of(2), DEFAULT)));
    OK(H5Eset_auto2(H5E_DEFAULT, count_error, &count));
    fail_and_succeed(file, access);
    OK(H5Eset_auto1(count_old_error, &count));
    fail_and_succeed(file, access);
    puts("errors.h5:/d H5D_FAILED_CALLS=2 H5D_WRITES=0\nerrors.h5 H5F_FAILED_CALLS=2\n"
         "absent.h5 H5F_FAILED_CALLS=2 H5F_OPENS=0");
}

/* The compiler makes the last call a jump. */
static herr_t visit(hid_t group, const char *name, const H5L_info_t *link, void *visits)
{
    (void)link;
    hid_t dataset = OK(H5Dopen2(group, name, DEFAULT));
    write_all(dataset, H5T_NATIVE_INT, data);
    ++*(int *)visits;
    usleep(150000);
    return H5Dclose(dataset);
}

/* The split driver calls HDF5's own API. */
static void callbacks(void)
{
    hid_t access = OK(H5Pcreate(H5P_FILE_ACCESS));
    int visits = 0;
    OK(H5Pset_fapl_split(access, ".meta", DEFAULT, ".raw", DEFAULT));
    hid_t file = OK(H5Fcreate("split", H5F_ACC_TRUNC, DEFAULT, access));
    OK(H5Dclose(create_dataset(file, "a", H5T_NATIVE_INT, row_of(10), DEFAULT)));
    OK(H5Dclose(create_dataset(file, "b", H5T_NATIVE_INT, row_of(20), DEFAULT)));
    OK(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, visit, &visits));
    OK(H5Fclose(file));
    printf("split H5F_OPENS=1 H5F_LINK_CALLS=1 H5D_WRITES=%d H5D_CLOSES=4\n"
           "split:/b H5D_BYTES_WRITTEN=80 H5D_LOWER_WRITE_BYTES=80\n",
           visits);
}

enum { THREADS = 4, ROUNDS = 500 };

static void *write_own_rows(void *dataset)
{
    hid_t space = OK(H5Dget_space(*(hid_t *)dataset));
    for (hsize_t round = 0; round < ROUNDS; round++) {
        OK(H5Sselect_hyperslab(space, H5S_SELECT_SET, DIMS(0), NULL, DIMS(1 + round % 100), NULL));
        write_selected(*(hid_t *)dataset, space, DEFAULT, data);
    }
    OK(H5Sclose(space));
    return NULL;
}

/* The file is left for exit to close. */
static void threads(void)
{
    hid_t dataset = create_dataset(create_file("threads.h5"), "d", H5T_NATIVE_INT, row_of(100), 0);
    pthread_t workers[THREADS];
    hbool_t is_safe = false;
    OK(H5is_library_threadsafe(&is_safe));
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&workers[i], NULL, write_own_rows, &dataset) || !is_safe)
            pthread_join(workers[i], NULL);
    for (int i = 0; is_safe && i < THREADS; i++)
        pthread_join(workers[i], NULL);
    printf("threads.h5 H5D_WRITES=%d H5D_BYTES_WRITTEN=%d\n", THREADS * ROUNDS,
           THREADS * ROUNDS * 202);
}

static void many(void)
{
    hid_t file = create_file("many.h5");
    for (int i = 0; i < 3000; i++) {
        char name[16];
        snprintf(name, sizeof name, "d%d", i);
        write_reopened(file, name, H5T_NATIVE_INT, row_of(3), data);
    }
    puts("* H5D_OPENS=6000 H5D_WRITES=3000 H5D_BYTES_WRITTEN=36000");
}

#if H5_VERSION_GE(1, 14, 0)
static void newer(void)
{
    hid_t set = OK(H5EScreate()), transfer = OK(H5Pcreate(H5P_DATASET_XFER));
    hid_t file = OK(H5Fcreate_async("newer.h5", H5F_ACC_TRUNC, DEFAULT, DEFAULT, set));
    hid_t pair[] = {create_dataset(file, "a", H5T_NATIVE_INT, row_of(10), DEFAULT),
                    H5Dcreate_async(file, "b", H5T_NATIVE_INT, row_of(30), 0, 0, 0, set)};
    hid_t types[] = {H5T_NATIVE_INT, H5T_NATIVE_INT}, all[] = {H5S_ALL, H5S_ALL};
    OK(H5Dwrite_multi(2, pair, types, all, all, DEFAULT, (const void *[]){data, data}));
    OK(H5Dread_async(pair[1], H5T_NATIVE_INT, H5S_ALL, H5S_ALL, DEFAULT, data, set));
    OK(H5Pset_dataset_io_hyperslab_selection(transfer, 1, H5S_SELECT_SET, DIMS(1), NULL, DIMS(3),
                                             NULL));
    OK(H5Dread(pair[0], H5T_NATIVE_INT, H5S_BLOCK, H5S_PLIST, transfer, data));
    OK(H5ESwait(set, H5ES_WAIT_FOREVER, &(size_t){0}, &(hbool_t){0}));
    puts("newer.h5:/a H5D_MULTI_WRITES=1 H5D_BYTES_WRITTEN=40 H5D_BYTES_READ=12\n"
         "newer.h5:/b H5D_WRITES=1 H5D_BYTES_WRITTEN=120 H5D_ASYNC_READS=1 H5D_BYTES_READ=120\n"
         "* H5F_ASYNC_WAITS=1 H5F_OPENS=1");
}
#endif

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {
        {"basics", basics},
        {"corners", corners},
        {"errors", errors},
        {"callbacks", callbacks},
        {"threads", threads},
        {"many", many},
#if H5_VERSION_GE(1, 14, 0)
        {"newer", newer},
#endif
    };
    for (size_t i = 0; argc == 2 && i < sizeof parts / sizeof *parts; i++) {
        if (!strcmp(argv[1], parts[i].name)) {
            parts[i].run();
            return 0;
        }
    }
    return 2;
}

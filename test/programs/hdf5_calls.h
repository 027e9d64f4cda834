/* What the HDF5 test programs share. They print the counters that they expect on the standard
 * output, and what they see of HDF5 on the standard error. */
#ifndef HDF5_CALLS_H
#define HDF5_CALLS_H

#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT H5P_DEFAULT
#define DIMS(...) ((const hsize_t[]){__VA_ARGS__})
#define OK(call) succeeded(call, #call)

static inline hid_t succeeded(hid_t result, const char *call)
{
    if (result < 0) {
        fprintf(stderr, "failed: %s\n", call);
        exit(1);
    }
    return result;
}

static inline hid_t create_file(const char *name)
{
    return OK(H5Fcreate(name, H5F_ACC_TRUNC, DEFAULT, DEFAULT));
}

/* It takes the dataspace. */
static inline hid_t create_dataset(hid_t parent, const char *name, hid_t type, hid_t space,
                                   hid_t properties)
{
    hid_t dataset = OK(H5Dcreate2(parent, name, type, space, DEFAULT, properties, DEFAULT));
    OK(H5Sclose(space));
    return dataset;
}

static inline hid_t row_of(hsize_t length)
{
    return OK(H5Screate_simple(1, &length, NULL));
}

static inline void write_all(hid_t dataset, hid_t type, const void *data)
{
    OK(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, DEFAULT, data));
}

/* Writes as many ints as `space` has selected. */
static inline void write_selected(hid_t dataset, hid_t space, hid_t transfer, const int *data)
{
    hid_t memory = row_of((hsize_t)H5Sget_select_npoints(space));
    OK(H5Dwrite(dataset, H5T_NATIVE_INT, memory, space, transfer, data));
    OK(H5Sclose(memory));
}

#endif

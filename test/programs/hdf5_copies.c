/* Built as a plugin, it uses its own HDF5. With -DMAIN, it loads each plugin that it is given
 * privately, uses them in turns, unloads them, and does it all again in the other order. */
#ifndef MAIN
#include "test/programs/hdf5_calls.h"

static hid_t file, dataset;

void begin(const char *name, int length)
{
#ifdef H5_HAVE_PARALLEL
    hid_t transfer = OK(H5Pcreate(H5P_DATASET_XFER)); /* a serial copy could not go on from here */
    OK(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
#endif
    file = create_file(name);
    dataset = create_dataset(file, "d", H5T_NATIVE_INT, row_of((hsize_t)length), DEFAULT);
}

void step(void)
{
    static const int data[100];
    write_all(dataset, H5T_NATIVE_INT, data);
}

void end(void)
{
    OK(H5Dclose(dataset));
    OK(H5Fclose(file));
}
#else
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLUGINS = 2, STEPS = 3 };

static void *function_in(void *plugin, const char *name)
{
    void *function = plugin ? dlsym(plugin, name) : NULL;
    if (!function)
        exit(1);
    return function;
}

static void use(char **paths, int round)
{
    void *plugins[PLUGINS];
    for (int i = 0; i < PLUGINS; i++) {
        char name[32];
        int length = 10 * (i + 1) + round;
        snprintf(name, sizeof name, "%d-%d.h5", round, i);
        plugins[i] = dlopen(paths[i ^ round], RTLD_NOW | RTLD_LOCAL);
        ((void (*)(const char *, int))function_in(plugins[i], "begin"))(name, length);
        printf("%s H5F_OPENS=1 H5F_CLOSES=1 H5D_BYTES_WRITTEN=%d\n", name, STEPS * length * 4);
    }
    for (int i = 0; i < STEPS * PLUGINS; i++)
        ((void (*)(void))function_in(plugins[i % PLUGINS], "step"))();
    for (int i = 0; i < PLUGINS; i++) {
        ((void (*)(void))function_in(plugins[i], "end"))();
        dlclose(plugins[i]);
    }
}

int main(int argc, char **argv)
{
    if (argc != 1 + PLUGINS)
        return 2;
    use(argv + 1, 0);
    use(argv + 1, 1);
    return 0;
}
#endif

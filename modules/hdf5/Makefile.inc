COUNTER_TABLES += modules/hdf5/hdf5.counters
SPECS += modules/hdf5/hdf5.spec
if WITH_HDF5
lib_libiosonde_so_SOURCES += \
	modules/hdf5/constants.c \
	modules/hdf5/constants.h \
	modules/hdf5/datasets.c \
	modules/hdf5/hdf5.h \
	modules/hdf5/library.c \
	modules/hdf5/library.h \
	modules/hdf5/objects.c \
	modules/hdf5/selections.c \
	modules/hdf5/transfers.c \
	modules/hdf5/types.h \
	generated/modules/hdf5/hdf5-wrappers.c
endif

COUNTER_TABLES += modules/netcdf/netcdf.counters
SPECS += modules/netcdf/netcdf.spec

# What NetCDF and PnetCDF share. The linker drops it if both are left out.
lib_libiosonde_so_SOURCES += \
	modules/netcdf/access.c \
	modules/netcdf/access.h \
	modules/netcdf/cdf.h \
	modules/netcdf/constants.c \
	modules/netcdf/constants.h \
	modules/netcdf/files.c \
	modules/netcdf/queries.c \
	modules/netcdf/queries.h \
	modules/netcdf/variables.c
if WITH_NETCDF
lib_libiosonde_so_SOURCES += \
	modules/netcdf/netcdf.c \
	modules/netcdf/netcdf.h \
	generated/modules/netcdf/netcdf-wrappers.c
endif

COUNTER_TABLES += modules/pnetcdf/pnetcdf.counters
SPECS += modules/pnetcdf/pnetcdf.spec
if WITH_PNETCDF
lib_libiosonde_so_SOURCES += \
	modules/pnetcdf/lists.c \
	modules/pnetcdf/pnetcdf.h \
	modules/pnetcdf/requests.c \
	generated/modules/pnetcdf/pnetcdf-wrappers.c
endif

COUNTER_TABLES += modules/mpiio/mpiio.counters
SPECS += modules/mpiio/mpiio.spec
if WITH_MPIIO
lib_libiosonde_so_SOURCES += \
	modules/mpiio/files.c \
	modules/mpiio/mpiio.h \
	modules/mpiio/requests.c \
	modules/mpiio/views.c \
	generated/modules/mpiio/mpiio-wrappers.c
endif

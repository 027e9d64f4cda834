COUNTER_TABLES += modules/mpi/mpi.counters
SPECS += modules/mpi/mpi.spec
if WITH_MPI
lib_libiosonde_so_SOURCES += \
	modules/mpi/blocks.c \
	modules/mpi/comm.h \
	modules/mpi/communicators.c \
	modules/mpi/counting.c \
	modules/mpi/members.c \
	modules/mpi/messages.c \
	modules/mpi/requests.c \
	generated/modules/mpi/mpi-wrappers.c
endif

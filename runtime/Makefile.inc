# Linked as a program, since libtool would add nothing on the one system that it runs on.
preloaddir = $(libdir)
preload_PROGRAMS = lib/libiosonde.so
lib_libiosonde_so_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,libiosonde.so \
	-Wl,-z,defs,-z,nodelete,-z,now
lib_libiosonde_so_LDADD = common/libcommon.a $(ZLIB_LIBS)

SPECS = runtime/lifecycle.spec runtime/mpi/pmix.spec runtime/mpi/startup.spec
COUNTER_TABLES =

lib_libiosonde_so_SOURCES = \
	runtime/busy.c \
	runtime/busy.h \
	runtime/call.c \
	runtime/call.h \
	runtime/callback.c \
	runtime/callback.h \
	runtime/clock.c \
	runtime/clock.h \
	runtime/copies.c \
	runtime/copies.h \
	runtime/descriptors.c \
	runtime/descriptors.h \
	runtime/filters.c \
	runtime/filters.h \
	runtime/groups.h \
	runtime/handles.c \
	runtime/handles.h \
	runtime/heat.c \
	runtime/heat.h \
	runtime/lane.c \
	runtime/lane.h \
	runtime/lifecycle.c \
	runtime/lock.c \
	runtime/lock.h \
	runtime/mounts.c \
	runtime/mounts.h \
	runtime/mpi/abi.c \
	runtime/mpi/abi.h \
	runtime/mpi/clocks.c \
	runtime/mpi/clocks.h \
	runtime/mpi/job.c \
	runtime/mpi/job.h \
	runtime/mpi/launcher.c \
	runtime/mpi/launcher.h \
	runtime/mpi/library.c \
	runtime/mpi/library.h \
	runtime/mpi/marks.c \
	runtime/mpi/marks.h \
	runtime/mpi/names.c \
	runtime/mpi/names.def \
	runtime/mpi/names.h \
	runtime/mpi/pmi.c \
	runtime/mpi/pmi.h \
	runtime/mpi/pmix.c \
	runtime/mpi/pmix.h \
	runtime/mpi/reduce.c \
	runtime/mpi/reduce.h \
	runtime/mpi/roll.c \
	runtime/mpi/roll.h \
	runtime/mpi/tree.h \
	runtime/names.c \
	runtime/names.h \
	runtime/next.c \
	runtime/next.h \
	runtime/output.c \
	runtime/output.h \
	runtime/probes.c \
	runtime/probes.h \
	runtime/process.c \
	runtime/process.h \
	runtime/records.c \
	runtime/records.h \
	runtime/resolve.c \
	runtime/resolve.h \
	runtime/sanitizer.c \
	runtime/store.c \
	runtime/store.h \
	runtime/tally.c \
	runtime/thread.c \
	runtime/thread.h \
	runtime/spill.c \
	runtime/spill.h \
	runtime/trace.c \
	runtime/trace.h \
	runtime/trace_control.c \
	runtime/trace_control.h \
	runtime/transfer.c \
	runtime/transfer.h \
	runtime/variables.c \
	runtime/variables.h \
	runtime/wrapper.c \
	runtime/witness.c \
	runtime/witness.h \
	runtime/wrapper.h \
	generated/counters.h \
	generated/runtime/lifecycle-wrappers.c \
	generated/runtime/mpi/pmix-wrappers.c \
	generated/runtime/mpi/startup-wrappers.c

UNIT_TESTS =
UNIT_TESTS += test/unit/columns.unit
UNIT_TESTS += test/unit/counters.unit
UNIT_TESTS += test/unit/heat.unit
UNIT_TESTS += test/unit/log.unit
UNIT_TESTS += test/unit/pairs.unit
UNIT_TESTS += test/unit/phases.unit
UNIT_TESTS += test/unit/reduce.unit
UNIT_TESTS += test/unit/shapes.unit
UNIT_TESTS += test/unit/spelling.unit
UNIT_TESTS += test/unit/trace.unit
UNIT_TESTS += test/unit/varint.unit

SCRIPT_TESTS =
SCRIPT_TESTS += test/logs.t
SCRIPT_TESTS += test/merge.t
SCRIPT_TESTS += test/convert.t
SCRIPT_TESTS += test/conflicts.t
SCRIPT_TESTS += test/page.t
SCRIPT_TESTS += test/reports.t
SCRIPT_TESTS += test/findings.t
SCRIPT_TESTS += test/diff.t
SCRIPT_TESTS += test/jobs.t
SCRIPT_TESTS += test/abi.t
SCRIPT_TESTS += test/darshan.t
EXTRA_DIST += test/write_darshan.py
SCRIPT_TESTS += test/doctor.t
SCRIPT_TESTS += test/library.t
SCRIPT_TESTS += test/link.t
SCRIPT_TESTS += test/site.t
SCRIPT_TESTS += test/matrix.t
SCRIPT_TESTS += test/annotations.t
SCRIPT_TESTS += test/mpi.t
SCRIPT_TESTS += test/hdf5.t
SCRIPT_TESTS += test/mpiio.t
SCRIPT_TESTS += test/netcdf.t
SCRIPT_TESTS += test/reduction.t
SCRIPT_TESTS += test/run.t
SCRIPT_TESTS += test/trace.t
SCRIPT_TESTS += test/settings.t
SCRIPT_TESTS += test/usage.t
SCRIPT_TESTS += test/viewers.t
SCRIPT_TESTS += test/exports.t
SCRIPT_TESTS += test/posix.t
SCRIPT_TESTS += test/stdio.t
SCRIPT_TESTS += test/strace.t
SCRIPT_TESTS += test/workloads.t
SCRIPT_TESTS += test/failures.t
SCRIPT_TESTS += test/fuzz.t
SCRIPT_TESTS += test/harm.t
SCRIPT_TESTS += test/hosts.t
SCRIPT_TESTS += test/killed.t
SCRIPT_TESTS += test/scale.t
SCRIPT_TESTS += test/threads.t

TESTS = $(UNIT_TESTS) $(SCRIPT_TESTS)
TEST_EXTENSIONS = .t .unit
T_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
UNIT_LOG_DRIVER = $(T_LOG_DRIVER)
AM_TESTS_ENVIRONMENT = export IOSONDE_BUILD='$(abs_builddir)';

check_SCRIPTS = $(UNIT_TESTS)
CLEANFILES += $(UNIT_TESTS)
EXTRA_DIST += $(SCRIPT_TESTS) test/lib.sh test/bench test/programs $(wildcard $(srcdir)/test/unit/*.[ch]) \
	$(wildcard $(srcdir)/test/*.py)

# A unit test of the runtime or the command includes the source that it needs.
test/unit/%.unit: test/unit/%.c $(wildcard $(srcdir)/test/unit/*.h) common/libcommon.a lib/libiosonde.so bin/iosonde
	@$(MKDIR_P) test/unit
	$(AM_V_CCLD)$(COMPILE) $(LDFLAGS) $(AM_LDFLAGS) -pthread -o $@ $< common/libcommon.a $(ZLIB_LIBS) -lm

unit-tests: $(UNIT_TESTS)
.PHONY: unit-tests

clean-local:
	rm -rf test/scratch

EXTRA_DIST += test/on-rank
EXTRA_DIST += test/fuzz test/heap.h test/heap_buffer.h test/scale test/simulate.c
EXTRA_DIST += test/serial.sh test/same_work.sh test/answers.awk
EXTRA_DIST += test/archive.sh

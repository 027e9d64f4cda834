# The build tree has bin/ and lib/ as an installation does, so either can serve as a prefix.
AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir) \
	-DSYSCONFDIR='"$(sysconfdir)"' -DLIBDIR='"$(libdir)"'
AM_CFLAGS = -std=gnu11 -Wall -Wextra -fPIC -fvisibility=hidden -fno-plt -fno-tree-vectorize \
	-ffunction-sections -fdata-sections
AM_LDFLAGS = -Wl,--gc-sections
ARFLAGS = cr

BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE README.md
MAINTAINERCLEANFILES = $(BUILT_SOURCES)

include common/Makefile.inc
include runtime/Makefile.inc
include modules/posix/Makefile.inc
include modules/stdio/Makefile.inc
include modules/mpiio/Makefile.inc
include modules/mpi/Makefile.inc
include modules/hdf5/Makefile.inc
include modules/netcdf/Makefile.inc
include modules/pnetcdf/Makefile.inc
include modules/user/Makefile.inc
include maint/Makefile.inc
include link/Makefile.inc
include site/Makefile.inc
include reader/Makefile.inc
include util/Makefile.inc
include doc/Makefile.inc
include test/Makefile.inc

PUBLIC_READER = reader/public/event.c reader/public/log.c reader/public/record.c

# Linked as a program, like the runtime. The number changes when a program built before would break.
READER_SONAME = libiosonde-log.so.0
readerdir = $(libdir)
reader_PROGRAMS = lib/libiosonde-log.so.0
lib_libiosonde_log_so_0_SOURCES = $(PUBLIC_READER)
lib_libiosonde_log_so_0_LDFLAGS = $(AM_LDFLAGS) -shared -Wl,-soname,$(READER_SONAME) -Wl,-z,defs \
	-Wl,--version-script=$(srcdir)/reader/public/exports.map
lib_libiosonde_log_so_0_LDADD = reader/libreader.a common/libcommon.a $(ZLIB_LIBS)
EXTRA_lib_libiosonde_log_so_0_DEPENDENCIES = reader/public/exports.map
EXTRA_DIST += reader/public/exports.map
dist_annotation_DATA += include/iosonde/log.h

noinst_SCRIPTS = lib/libiosonde-log.so
CLEANFILES += lib/libiosonde-log.so
lib/libiosonde-log.so: lib/$(READER_SONAME)
	$(AM_V_GEN)ln -sf $(READER_SONAME) $@

install-data-hook:
	ln -sf $(READER_SONAME) '$(DESTDIR)$(libdir)/libiosonde-log.so'

uninstall-local:
	rm -f '$(DESTDIR)$(libdir)/libiosonde-log.so'

# The command links the same objects from here, since it uses more than the library exports.
noinst_LIBRARIES += reader/libreader.a
reader_libreader_a_SOURCES = \
	$(PUBLIC_READER) \
	reader/arguments.c \
	reader/arguments.h \
	reader/darshan/darshan.h \
	reader/darshan/events.c \
	reader/darshan/format.h \
	reader/darshan/job.c \
	reader/darshan/layouts.c \
	reader/darshan/layouts.h \
	reader/darshan/log.c \
	reader/darshan/log.h \
	reader/darshan/names.c \
	reader/darshan/notices.c \
	reader/darshan/records.c \
	reader/darshan/region.c \
	reader/darshan/region.h \
	reader/darshan/translate.c \
	reader/darshan_values.c \
	reader/event_filter.h \
	reader/event_names.c \
	reader/event_names.h \
	reader/filter.c \
	reader/filter.h \
	reader/gaps.c \
	reader/gaps.h \
	reader/base/heap.h \
	reader/heat.c \
	reader/heat.h \
	reader/input.c \
	reader/input.h \
	reader/public.h \
	reader/public/objects.h \
	reader/spelling.c \
	reader/spelling.h \
	reader/stream.c \
	reader/stream.h \
	reader/values.c \
	reader/values.h

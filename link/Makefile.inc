# The static runtime is made from the shared one's objects. Symbol versions cannot go into it.
noinst_LIBRARIES += link/liblinked.a
link_liblinked_a_SOURCES = link/linked.c link/linked.h
ARCHIVE_INPUTS = link/build-archive link/entry.c link/libraries.sh link/runtime.ld \
	link/shared_libc.c link/static_libc.c $(wildcard $(srcdir)/modules/*/static-link.sh)
ONLY_SHARED = modules/stdio/messages.o runtime/probes.o runtime/sanitizer.o
ARCHIVE_COMPANIONS = lib/iosonde/mixed.o lib/iosonde/mixed.options lib/iosonde/static.options

lib/libiosonde.a: lib/libiosonde.so link/liblinked.a $(ARCHIVE_INPUTS)
	$(AM_V_GEN)SOURCE='$(abs_srcdir)' CC='$(CC)' AR='$(AR)' RANLIB='$(RANLIB)' NM='$(NM)' \
		OBJCOPY='$(OBJCOPY)' COMPILE='$(subst ','\'',$(COMPILE))' $(srcdir)/link/build-archive \
		$(filter-out $(ONLY_SHARED),$(lib_libiosonde_so_OBJECTS)) common/libcommon.a \
		$(filter -L%,$(LDFLAGS)) $(filter %.a,$(ZLIB_LIBS))

$(ARCHIVE_COMPANIONS): lib/libiosonde.a

# With the runtime's soname and nothing else, it puts the runtime first among a program's libraries,
# and answers for no function at link time.
lib/iosonde/libiosonde-link.so:
	@$(MKDIR_P) lib/iosonde
	$(AM_V_CCLD)$(CC) -shared -nostdlib -Wl,-soname,libiosonde.so,-z,noexecstack -x c /dev/null -o $@

# What the same -l option finds in a static link.
lib/iosonde/libiosonde-link.a: Makefile
	@$(MKDIR_P) lib/iosonde
	$(AM_V_GEN)echo 'GROUP(../libiosonde.a $(filter -lz,$(ZLIB_LIBS)))' >$@

archivedir = $(libdir)
archive_DATA = lib/libiosonde.a
linkdir = $(libdir)/iosonde
link_DATA = $(ARCHIVE_COMPANIONS) lib/iosonde/libiosonde-link.a lib/iosonde/libiosonde-link.so
CLEANFILES += $(archive_DATA) $(link_DATA)
EXTRA_DIST += $(ARCHIVE_INPUTS)

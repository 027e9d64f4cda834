# Linked even where it is disabled: fopen and fclose change what descriptors stand for.
COUNTER_TABLES += modules/stdio/stdio.counters
SPECS += modules/stdio/stdio.spec
lib_libiosonde_so_SOURCES += \
	modules/stdio/hooks.c \
	modules/stdio/messages.c \
	modules/stdio/position.c \
	modules/stdio/streams.h \
	generated/modules/stdio/stdio-wrappers.c
lib_libiosonde_so_LDFLAGS += -Wl,--version-script=$(srcdir)/modules/stdio/messages.map
EXTRA_DIST += modules/stdio/messages.map

noinst_LIBRARIES += reader/libreader.a
reader_libreader_a_SOURCES = \
	reader/arguments.c \
	reader/arguments.h \
	reader/event_names.c \
	reader/event_names.h \
	reader/filter.c \
	reader/filter.h \
	reader/gaps.c \
	reader/gaps.h \
	reader/heat.c \
	reader/heat.h \
	reader/input.c \
	reader/input.h \
	reader/stream.c \
	reader/stream.h \
	reader/values.c \
	reader/values.h

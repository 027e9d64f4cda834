bin_iosonde_SOURCES += \
	util/commands/export.c \
	util/export/destination.c \
	util/export/destination.h \
	util/export/export.h \
	util/export/perfetto.c

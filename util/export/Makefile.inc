bin_iosonde_SOURCES += \
	util/commands/export.c \
	util/export/bandwidth.c \
	util/export/bandwidth.h \
	util/export/darshan.c \
	util/export/darshan_file.c \
	util/export/darshan_file.h \
	util/export/destination.c \
	util/export/destination.h \
	util/export/events.c \
	util/export/events.h \
	util/export/export.h \
	util/export/flows.c \
	util/export/flows.h \
	util/export/keyed.h \
	util/export/perfetto.c \
	util/export/projections.c \
	util/export/walk.c \
	util/export/walk.h

if WITH_OTF2
bin_iosonde_LDADD += $(OTF2_LIBS)
bin_iosonde_SOURCES += \
	util/export/otf2/archive.c \
	util/export/otf2/archive.h \
	util/export/otf2/communicators.c \
	util/export/otf2/communicators.h \
	util/export/otf2/files.c \
	util/export/otf2/files.h \
	util/export/otf2/mpi.c \
	util/export/otf2/mpi.h \
	util/export/otf2/regions.c
else
bin_iosonde_SOURCES += util/export/otf2/absent.c
endif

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

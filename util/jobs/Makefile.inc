bin_iosonde_SOURCES += \
	util/analysis/outline.c \
	util/analysis/outline.h \
	util/commands/jobs.c \
	util/jobs/formats.c \
	util/jobs/order.c \
	util/jobs/row.c \
	util/jobs/row.h \
	util/jobs/search.c \
	util/jobs/search.h \
	util/jobs/selection.c \
	util/jobs/selection.h \
	util/jobs/workers.c \
	util/jobs/workers.h

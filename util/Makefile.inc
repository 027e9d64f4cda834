bin_PROGRAMS = bin/iosonde
bin_iosonde_LDADD = common/libcommon.a $(ZLIB_LIBS)
bin_iosonde_SOURCES = \
	util/analysis/gaps.c \
	util/analysis/gaps.h \
	util/analysis/heat.c \
	util/analysis/heat.h \
	util/analysis/profile.c \
	util/analysis/profile.h \
	util/analysis/values.c \
	util/analysis/values.h \
	util/child.c \
	util/child.h \
	util/command.c \
	util/command.h \
	util/commands/config.c \
	util/commands/merge.c \
	util/commands/parse.c \
	util/commands/recover.c \
	util/commands/run.c \
	util/commands/summary.c \
	util/encode.c \
	util/encode.h \
	util/filter.c \
	util/filter.h \
	util/input.c \
	util/input.h \
	util/json.c \
	util/json.h \
	util/main.c \
	util/own_settings.c \
	util/own_settings.h \
	util/print.c \
	util/print.h \
	util/summary.h \
	util/summary_json.c \
	util/summary_text.c \
	util/table.c \
	util/table.h

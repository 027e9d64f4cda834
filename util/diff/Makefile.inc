bin_iosonde_SOURCES += \
	util/commands/diff.c \
	util/diff/comparison.c \
	util/diff/comparison.h \
	util/diff/groups.c \
	util/diff/json.c \
	util/diff/moves.c \
	util/diff/moves.h \
	util/diff/pairs.c \
	util/diff/text.c

# Linked even where it is disabled: the other layers need to know what descriptors stand for.
COUNTER_TABLES += modules/posix/posix.counters
SPECS += modules/posix/posix.spec modules/posix/queues.spec
lib_libiosonde_so_SOURCES += \
	modules/posix/aio.c \
	modules/posix/constants.c \
	modules/posix/constants.h \
	modules/posix/data.c \
	modules/posix/handles.c \
	modules/posix/metadata.c \
	modules/posix/posix.h \
	modules/posix/syscalls.c \
	modules/posix/transfer.h \
	generated/modules/posix/posix-wrappers.c \
	generated/modules/posix/queues-wrappers.c

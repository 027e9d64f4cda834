COUNTER_TABLES += modules/user/user.counters
if WITH_USER
lib_libiosonde_so_SOURCES += \
	modules/user/annotate.c \
	modules/user/names.c \
	modules/user/regions.c \
	modules/user/user.h
endif

annotationdir = $(includedir)/iosonde
dist_annotation_DATA = include/iosonde/iosonde.f90 include/iosonde/iosonde.h include/iosonde/iosonde.hpp

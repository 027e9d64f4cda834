AC_PREREQ([2.69])
AC_INIT([iosonde], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host], [x86_64-*-linux-gnu | aarch64-*-linux-gnu], [],
    [AC_MSG_ERROR([iosonde needs Linux with glibc on x86-64 or AArch64, not $host])])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK
AC_CHECK_TOOL([NM], [nm])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AC_CHECK_FUNC([closefrom], [], [AC_MSG_ERROR([iosonde needs glibc 2.34 or later])])

# A release tarball has the generated code.
AM_PATH_PYTHON([3.9], [], [PYTHON=false])
AS_IF([test "$PYTHON" = false && test ! -f "$srcdir/generated/counters.h"],
    [AC_MSG_ERROR([a build from git needs Python 3.9 or later])])

# SITE_OPTION(option, MACRO, default, help)
AC_DEFUN([SITE_OPTION], [
    AC_ARG_WITH([$1], [$4], [$2=$withval], [$2=no])
    AS_CASE([$$2], [yes], [AC_MSG_ERROR([--with-$1 needs a value])], [no], [$2=$3])
    AC_DEFINE_UNQUOTED([$2], ["$$2"], [The value of --with-$1.])])

SITE_OPTION([mem-align], [MEM_ALIGN], [8], [AS_HELP_STRING([--with-mem-align=N],
    [buffers at other than multiples of N bytes count as unaligned @<:@8@:>@])])
SITE_OPTION([log-path], [LOG_PATH], [], [AS_HELP_STRING([--with-log-path=DIR],
    [put logs in DIR/YEAR/MONTH/DAY, silently @<:@the working directory@:>@])])
SITE_OPTION([log-path-by-env], [LOG_PATH_BY_ENV], [],
    [AS_HELP_STRING([--with-log-path-by-env=VAR,...],
    [put logs in the directory that the first of these variables names])])
SITE_OPTION([spool-path], [SPOOL_PATH], [/dev/shm], [AS_HELP_STRING([--with-spool-path=DIR],
    [node-local directory for the counters of running processes @<:@/dev/shm@:>@])])
SITE_OPTION([jobid-env], [JOBID_ENV], [IOSONDE_JOB_ID], [AS_HELP_STRING([--with-jobid-env=VAR],
    [the variable with the job's id, if it is not Slurm's, PBS's, LSF's or Flux's])])

AS_CASE([$MEM_ALIGN], ['' | 0* | *[[!0-9]]* | ???????????*], [is_power_of_two=no],
    [AS_IF([test $((MEM_ALIGN & (MEM_ALIGN - 1))) = 0], [is_power_of_two=yes], [is_power_of_two=no])])
AS_IF([test $is_power_of_two = no],
    [AC_MSG_ERROR([--with-mem-align needs a power of two, such as 8 or 4096, not '$MEM_ALIGN'])])
for path in "$LOG_PATH" "$SPOOL_PATH"; do
    AS_CASE([$path], ['' | /*], [], [AC_MSG_ERROR(['$path' must be an absolute path])])
done

AC_ARG_ENABLE([group-readable-logs],
    [AS_HELP_STRING([--enable-group-readable-logs], [give logs mode 0640, not 0600])])
AS_IF([test "$enable_group_readable_logs" = yes], [log_mode=0640], [log_mode=0600])
AC_DEFINE_UNQUOTED([LOG_MODE], [$log_mode], [The permissions of a log.])

# Each row of the table makes its option, and a conditional for its module's Makefile.inc.
left_out=0
m4_pushdef([LAYER], [
    AC_ARG_ENABLE([$2], [AS_HELP_STRING([--disable-$2], [never count or trace the layer $3])])
    AS_IF([test "$enable_$2" = no], [left_out="$left_out | BIT(LAYER_$1)"])
    AM_CONDITIONAL([WITH_$1], [test "$enable_$2" != no])])
m4_include([common/layers.def])
m4_popdef([LAYER])
AC_DEFINE_UNQUOTED([LEFT_OUT_LAYERS], [($left_out)], [The layers that configure has disabled.])

AC_ARG_WITH([zlib], [AS_HELP_STRING([--with-zlib=DIR], [where zlib is installed])])
AS_CASE([$with_zlib], [no], [AC_MSG_ERROR([iosonde needs zlib])], ['' | yes], [],
    [CPPFLAGS="$CPPFLAGS -I$with_zlib/include" LDFLAGS="$LDFLAGS -L$with_zlib/lib"])
AC_CHECK_HEADER([zlib.h], [], [AC_MSG_ERROR([zlib.h is missing: install zlib1g-dev or zlib-devel])])

# A shared zlib in the runtime would take the place of the application's own.
AC_MSG_CHECKING([whether libz.a can be hidden in a shared library])
saved_LIBS=$LIBS
ZLIB_LIBS="-l:libz.a -Wl,--exclude-libs,ALL"
LIBS="-shared -fPIC -Wl,-z,defs $ZLIB_LIBS $LIBS"
AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <zlib.h>]],
    [[return deflateInit((z_streamp)0, 1) + inflate(0, 0) + (int)crc32_z(0, 0, 0);]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_WARN([libiosonde.so will load libz.so.1; give --with-zlib a libz.a built with -fPIC])
     ZLIB_LIBS=-lz])
LIBS=$saved_LIBS
AC_SUBST([ZLIB_LIBS])

AC_ARG_WITH([bzip2], [AS_HELP_STRING([--with-bzip2=DIR],
    [where bzip2 is installed; it is loaded only when it is used])])
AS_CASE([$with_bzip2], ['' | yes], [bzip2_library=libbz2.so.1], [no], [bzip2_library=],
    [bzip2_library=$with_bzip2/lib/libbz2.so.1
     AS_IF([test ! -e "$bzip2_library"], [AC_MSG_ERROR([$bzip2_library does not exist])])])
AS_IF([test -n "$bzip2_library"],
    [AC_DEFINE_UNQUOTED([BZIP2_LIBRARY], ["$bzip2_library"], [The bzip2 library to load.])])

# Only the command links it. Debian gives the library a name of its own.
AC_ARG_WITH([otf2], [AS_HELP_STRING([--with-otf2=DIR],
    [where OTF2 3.0 or later is installed, for iosonde export @<:@used if found@:>@])])
AS_CASE([$with_otf2], ['' | yes | no], [],
    [CPPFLAGS="$CPPFLAGS -I$with_otf2/include"
     OTF2_LIBS="-L$with_otf2/lib -Wl,-rpath,$with_otf2/lib"])
have_otf2=no
saved_LIBS=$LIBS
AS_IF([test "$with_otf2" != no],
    [AC_CHECK_HEADER([otf2/otf2.h],
        [AC_SEARCH_LIBS([OTF2_EvtWriter_NonBlockingCollectiveRequest], [otf2 open-trace-format2],
            [have_otf2=yes OTF2_LIBS="$OTF2_LIBS $LIBS"], [], [$OTF2_LIBS])])])
LIBS=$saved_LIBS
AS_IF([test $have_otf2 = no && test -n "$with_otf2" && test "$with_otf2" != no],
    [AC_MSG_ERROR([--with-otf2 needs OTF2 3.0 or later, with its headers])])
AC_SUBST([OTF2_LIBS])
AM_CONDITIONAL([WITH_OTF2], [test $have_otf2 = yes])

# So that the build tree serves as a prefix.
AC_CONFIG_LINKS([include/iosonde/iosonde.h:include/iosonde/iosonde.h
    include/iosonde/log.h:include/iosonde/log.h
    include/iosonde/iosonde.hpp:include/iosonde/iosonde.hpp
    include/iosonde/iosonde.f90:include/iosonde/iosonde.f90])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_PREREQ([2.69])
AC_INIT([ptui], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_SYS_LARGEFILE
AC_SEARCH_LIBS([round], [m])
AC_SEARCH_LIBS([dlopen], [dl])

m4_ifndef([PKG_CHECK_MODULES], [m4_fatal([pkg-config is missing: install the package pkg-config])])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the package pkg-config])])

dnl PTUI_NEED(VARIABLE, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
dnl Everything that is missing is named at once, at the end.
missing=
AC_DEFUN([PTUI_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing
  $2: install $3 (Debian, Ubuntu) or $4 (Fedora)"])])

PTUI_NEED([NCURSES], [ncursesw], [libncurses-dev], [ncurses-devel])
PTUI_NEED([PROTOBUF_C], [libprotobuf-c], [libprotobuf-c-dev], [protobuf-c-devel])
PTUI_NEED([ZLIB], [zlib], [zlib1g-dev], [zlib-devel])
PTUI_NEED([ZSTD], [libzstd], [libzstd-dev], [libzstd-devel])
PTUI_NEED([LZ4], [liblz4], [liblz4-dev], [lz4-devel])
PTUI_NEED([YAJL], [yajl >= 2], [libyajl-dev], [yajl-devel])
PTUI_NEED([LIBELF], [libelf], [libelf-dev], [elfutils-libelf-devel])
PTUI_NEED([LIBDW], [libdw], [libdw-dev], [elfutils-devel])
PTUI_NEED([CAPSTONE], [capstone], [libcapstone-dev], [capstone-devel])
PTUI_NEED([CURL], [libcurl >= 7.66], [libcurl4-openssl-dev], [libcurl-devel])
PTUI_NEED([PCRE2], [libpcre2-8 >= 10.34], [libpcre2-dev], [pcre2-devel])

AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [break])
AC_CHECK_LIB([iberty], [cplus_demangle_v3_callback], [AC_SUBST([IBERTY_LIBS], [-liberty])], [missing="$missing
  libiberty: install libiberty-dev (Debian, Ubuntu) or binutils-devel (Fedora)"])

AC_ARG_WITH([isal], [AS_HELP_STRING([--without-isal], [inflate with zlib, even if the faster ISA-L is there])])
AS_IF([test "x$with_isal" != xno],
      [PKG_CHECK_MODULES([ISAL], [libisal], [AC_DEFINE([HAVE_ISAL], [1], [Inflate with ISA-L.])],
                         [AC_MSG_WARN([gzip is read faster with libisal-dev (Debian, Ubuntu) or isa-l-devel (Fedora)])])])

AC_ARG_VAR([PROTOC_C], [the protobuf-c compiler])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [missing="$missing
  protoc-c: install protobuf-c-compiler (Debian, Ubuntu, Fedora)"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([ptui needs:$missing])])

PTUI_NEED([CMOCKA], [cmocka], [libcmocka-dev], [libcmocka-devel])
PTUI_NEED([VTERM], [vterm], [libvterm-dev], [libvterm-devel])
AS_IF([test -n "$missing"], [AC_MSG_WARN([make check needs:$missing])])
AM_CONDITIONAL([CAN_TEST], [test -z "$missing"])

dnl ncursesw asks for an older X/Open than _GNU_SOURCE, which the code needs, already gives.
NCURSES_CFLAGS=`echo " $NCURSES_CFLAGS" | sed 's/ -D_XOPEN_SOURCE=[[0-9]]*//; s/ -D_DEFAULT_SOURCE//'`

dnl Capstone and libcurl are not linked, but loaded on first use.
AC_SEARCH_LIBS([dlopen], [dl])

dnl Capstone's headers are not written for the warnings below.
CAPSTONE_CFLAGS=`echo " $CAPSTONE_CFLAGS" | sed 's/ -I/ -isystem /g'`

WARNING_CFLAGS="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
-Wold-style-definition -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla -Wundef -Wno-missing-field-initializers \
-Wno-format-truncation -Wno-unknown-warning-option"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "x$enable_sanitizers" = xyes],
      [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZER_CFLAGS])

AC_CONFIG_FILES([Makefile man/ptui.1])
AC_OUTPUT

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
dnl Capstone, libcurl and libdebuginfod are not linked, but loaded on first use.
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
PTUI_NEED([LIBELF], [libelf], [libelf-dev], [elfutils-libelf-devel])
PTUI_NEED([LIBDW], [libdw], [libdw-dev], [elfutils-devel])
PTUI_NEED([PCRE2], [libpcre2-8 >= 10.34], [libpcre2-dev], [pcre2-devel])

dnl PTUI_EXTRA(NAME, PURPOSE, DEBIAN-PACKAGE, FEDORA-PACKAGE, CHECK)
dnl An optional library, as in src/base/extras.c. CHECK sets found=1. HAVE_NAME is defined as 1 or 0.
absent=
AC_DEFUN([PTUI_EXTRA], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $2])])
found=0
AS_IF([test "x$with_$1" != xno], [$5])
AS_CASE([$found$with_$1], [1* | 0no], [], [0yes], [missing="$missing
  $1: install $3 (Debian, Ubuntu) or $4 (Fedora)"], [absent="$absent
  $2: install $3 (Debian, Ubuntu) or $4 (Fedora)"])
have_$1=$found
AC_DEFINE_UNQUOTED([HAVE_]m4_toupper([$1]), [$found], [Whether $1 is built in.])])

dnl PTUI_EXTRA_MODULE(NAME, PURPOSE, DEBIAN-PACKAGE, FEDORA-PACKAGE, MODULE)
AC_DEFUN([PTUI_EXTRA_MODULE],
         [PTUI_EXTRA([$1], [$2], [$3], [$4], [PKG_CHECK_MODULES(m4_toupper([$1]), [$5], [found=1], [:])])])

PTUI_EXTRA_MODULE([capstone], [assembly], [libcapstone-dev], [capstone-devel], [capstone])
PTUI_EXTRA_MODULE([curl], [URLs and Pyroscope], [libcurl4-openssl-dev], [libcurl-devel], [libcurl >= 7.66])
PTUI_EXTRA_MODULE([zstd], [.zst files and perf record -z], [libzstd-dev], [libzstd-devel], [libzstd])
PTUI_EXTRA_MODULE([lz4], [.lz4 files], [liblz4-dev], [lz4-devel], [liblz4])
PTUI_EXTRA_MODULE([yajl], [profiles in JSON], [libyajl-dev], [yajl-devel], [yajl >= 2])
PTUI_EXTRA_MODULE([isal], [faster gzip], [libisal-dev], [isa-l-devel], [libisal])
PTUI_EXTRA([libiberty], [readable C++ and Rust names], [libiberty-dev], [binutils-devel],
           [AC_CHECK_HEADERS([libiberty/demangle.h demangle.h],
                             [AC_CHECK_LIB([iberty], [rust_demangle_callback], [found=1 IBERTY_LIBS=-liberty])
                              break])])
AC_SUBST([IBERTY_LIBS])
AM_CONDITIONAL([HAVE_CURL], [test "$have_curl" = 1])

AC_ARG_VAR([PROTOC_C], [the protobuf-c compiler])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [missing="$missing
  protoc-c: install protobuf-c-compiler (Debian, Ubuntu, Fedora)"])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([ptui needs:$missing])])

PTUI_NEED([CMOCKA], [cmocka], [libcmocka-dev], [libcmocka-devel])
PTUI_NEED([VTERM], [vterm], [libvterm-dev], [libvterm-devel])
AS_CASE([$have_capstone$have_curl$have_zstd$have_lz4$have_yajl$have_libiberty], [*0*], [missing="$missing
  every optional library but ISA-L"])
AM_CONDITIONAL([CAN_TEST], [test -z "$missing"])

dnl ncursesw asks for an older X/Open than _GNU_SOURCE, which the code needs, already gives.
NCURSES_CFLAGS=`echo " $NCURSES_CFLAGS" | sed 's/ -D_XOPEN_SOURCE=[[0-9]]*//; s/ -D_DEFAULT_SOURCE//'`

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

dnl PTUI_HARDEN(VARIABLE, FLAGS, [PROLOGUE])
dnl Adds the flags to the variable if a program builds with them, without a warning.
AC_DEFUN([PTUI_HARDEN], [
AC_MSG_CHECKING([whether to harden with $2])
user_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS $SANITIZER_CFLAGS -Werror $2"
AC_LINK_IFELSE([AC_LANG_SOURCE([$3
int main(void) { return 0; }])], [$1="$$1 $2"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
CFLAGS=$user_CFLAGS])

AC_ARG_ENABLE([hardening], [AS_HELP_STRING([--disable-hardening], [add no hardening flags])])
AS_IF([test "x$enable_hardening" != xno], [
PTUI_HARDEN([HARDENING_CFLAGS], [-fstack-protector-strong])
PTUI_HARDEN([HARDENING_CFLAGS], [-fstack-clash-protection])
PTUI_HARDEN([HARDENING_LDFLAGS], [-Wl,-z,relro,-z,now])
AS_CASE([" $LDFLAGS "], [*" -static "* | *" -no-pie "*], [], [
    PTUI_HARDEN([HARDENING_CFLAGS], [-fPIE])
    PTUI_HARDEN([HARDENING_LDFLAGS], [-fPIE -pie])])
dnl Fortifying needs the optimizer, and hides calls from the sanitizers. A level that is set already stands.
AS_CASE(["$CC $CPPFLAGS $CFLAGS $SANITIZER_CFLAGS"], [*-fsanitize=* | *_FORTIFY_SOURCE*], [], [
    PTUI_HARDEN([HARDENING_CFLAGS], [-D_FORTIFY_SOURCE=2], [
#ifndef __OPTIMIZE__
#error not optimizing
#endif])])])
AC_SUBST([HARDENING_CFLAGS])
AC_SUBST([HARDENING_LDFLAGS])

dnl ptui writes its own completion scripts.
AM_CONDITIONAL([CAN_RUN], [test "x$cross_compiling" != xyes])

AC_CONFIG_FILES([Makefile man/ptui.1])
AC_OUTPUT

AS_IF([test -n "$missing"], [AC_MSG_WARN([make check needs:$missing])])
AS_IF([test -n "$absent"], [AC_MSG_WARN([ptui will be built without:$absent])])

AM_CPPFLAGS = -D_GNU_SOURCE -DNCURSES_WIDECHAR=1 -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/tests \
	-isystem generated $(NCURSES_CFLAGS) $(PROTOBUF_C_CFLAGS) $(ZLIB_CFLAGS) $(LIBELF_CFLAGS) $(PCRE2_CFLAGS) \
	$(LIBDW_CFLAGS) $(ZSTD_CFLAGS) $(YAJL_CFLAGS) $(LZ4_CFLAGS) $(ISAL_CFLAGS) $(CAPSTONE_CFLAGS) \
	$(CURL_CFLAGS) $(CMOCKA_CFLAGS) $(VTERM_CFLAGS)
AM_CFLAGS = -std=c11 -pthread $(WARNING_CFLAGS) $(HARDENING_CFLAGS) $(SANITIZER_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS)
ARFLAGS = cr
PTUI_LIBS = libptui.a libschema.a $(NCURSES_LIBS) $(PROTOBUF_C_LIBS) $(ZLIB_LIBS) $(LIBELF_LIBS) $(PCRE2_LIBS) \
	$(LIBDW_LIBS) $(ZSTD_LIBS) $(YAJL_LIBS) $(LZ4_LIBS) $(ISAL_LIBS) $(IBERTY_LIBS)

bin_PROGRAMS = ptui
ptui_SOURCES = src/cli/main.c
ptui_LDADD = $(PTUI_LIBS)
man_MANS = man/ptui.1

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
COMPLETIONS = generated/bash/ptui generated/zsh/_ptui generated/fish/ptui.fish
if CAN_RUN
bashcompletion_DATA = generated/bash/ptui
zshcompletion_DATA = generated/zsh/_ptui
fishcompletion_DATA = generated/fish/ptui.fish
endif

$(COMPLETIONS): ptui$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./ptui$(EXEEXT) --completion=`basename $(@D)` >$@.new && mv $@.new $@

# Everything but main is a library, which the tests link too.
noinst_LIBRARIES = libptui.a libschema.a
libptui_a_SOURCES =
noinst_HEADERS =
check_PROGRAMS =

# Each layer lists its sources, public headers and tests.
include src/base/layer.am
include src/profile/layer.am
include src/io/layer.am
include src/symbols/layer.am
include src/formats/layer.am
include src/record/layer.am
include src/source/layer.am
include src/runtimes/layer.am
include src/analysis/layer.am
include src/workspace/layer.am
include src/report/layer.am
include src/ui/layer.am
include src/term/layer.am
include src/cli/layer.am

# Generated code is held to no warnings.
nodist_libschema_a_SOURCES = generated/profile.pb-c.c generated/otlp.pb-c.c $(BUILT_SOURCES)
libschema_a_CFLAGS = $(HARDENING_CFLAGS) $(SANITIZER_CFLAGS)
BUILT_SOURCES = generated/profile.pb-c.h generated/otlp.pb-c.h $(HOOKS)
CLEANFILES = $(COMPLETIONS) $(nodist_libschema_a_SOURCES) $(EXTRA_PROGRAMS)

generated/profile.pb-c.h: proto/profile.proto
	$(AM_V_GEN)$(MKDIR_P) generated && \
	$(PROTOC_C) --proto_path=$(srcdir)/proto --c_out=generated $(srcdir)/proto/profile.proto
generated/profile.pb-c.c: generated/profile.pb-c.h
	@touch $@

generated/otlp.pb-c.h: proto/otlp.proto
	$(AM_V_GEN)$(MKDIR_P) generated && \
	$(PROTOC_C) --proto_path=$(srcdir)/proto --c_out=generated $(srcdir)/proto/otlp.proto
generated/otlp.pb-c.c: generated/otlp.pb-c.h
	@touch $@

# The scripts that ptui has Python and Node load, as lists of bytes.
HOOKS = generated/sitecustomize.py.inc generated/node_hook.cjs.inc
generated/sitecustomize.py.inc: src/record/profilers/sitecustomize.py
generated/node_hook.cjs.inc: src/record/profilers/node_hook.cjs
$(HOOKS):
	$(AM_V_GEN)$(MKDIR_P) generated && \
	od -An -v -tu1 $(srcdir)/src/record/profilers/`basename $@ .inc` | sed 's/[0-9][0-9]*/&,/g' >$@.new && mv $@.new $@

EXTRA_DIST = src/record/profilers/sitecustomize.py src/record/profilers/node_hook.cjs
EXTRA_DIST += README.md bootstrap debian proto docs examples tests/inputs tests/screens tests/programs tests/run tests/coverage

# Tests

LDADD = libsupport.a $(PTUI_LIBS) $(CMOCKA_LIBS) $(VTERM_LIBS) -lutil
AM_TESTS_ENVIRONMENT = export PTUI='$(abs_builddir)/ptui' PTUI_SOURCE='$(abs_srcdir)';

if CAN_TEST
check_LIBRARIES = libsupport.a
libsupport_a_SOURCES = \
	tests/support/check.c \
	tests/support/check.h \
	tests/support/driver.c \
	tests/support/driver.h \
	tests/support/figures.c \
	tests/support/figures.h \
	tests/support/oracle.c \
	tests/support/oracle.h \
	tests/support/perf.c \
	tests/support/perf.h \
	tests/support/recording.c \
	tests/support/recording.h \
	tests/support/server.c \
	tests/support/server.h \
	tests/support/shell.c \
	tests/support/shell.h \
	tests/support/sketch.c \
	tests/support/sketch.h \
	tests/support/terminal.c \
	tests/support/terminal.h
TESTS = $(check_PROGRAMS)
else
check-local:
	@echo 'The tests need cmocka, libvterm and the optional libraries: install what configure names, and run it again.' >&2
	@exit 1
endif

# Benchmarks

EXTRA_PROGRAMS = bench/slowserver bench/genprofile bench/measure bench/refresh
BENCH_TOOLS = bench/genprofile$(EXEEXT) bench/measure$(EXEEXT) bench/refresh$(EXEEXT) bench/slowserver$(EXEEXT)
bench_genprofile_LDADD =
bench_slowserver_LDADD = libptui.a

bench_measure_SOURCES = bench/measure.c tests/support/terminal.c
bench_measure_LDADD = libptui.a $(VTERM_LIBS) -lutil

bench: $(BUILT_SOURCES)
	$(MAKE) $(AM_MAKEFLAGS) ptui$(EXEEXT) $(BENCH_TOOLS)
	$(srcdir)/bench/run
EXTRA_DIST += bench/run bench/wander.c bench/Churn.java

# Fuzzing. fuzz/run builds the target in a directory of its own, with clang.

EXTRA_PROGRAMS += fuzz/target
fuzz_target_SOURCES = fuzz/binary.c fuzz/checks.c fuzz/exercise.h fuzz/profile.c fuzz/replies.c fuzz/target.c \
	fuzz/text.c
fuzz_target_LDADD = $(PTUI_LIBS)
fuzz_target_LDFLAGS = -fsanitize=fuzzer

fuzz:
	$(srcdir)/fuzz/run
EXTRA_DIST += fuzz/run fuzz/go_table.s fuzz/known-leaks fuzz/seeds fuzz/few_events.jfc fuzz/otlp.txt

clean-local:
	rm -rf bench-data fuzz-build

# Compiles the tests and the benchmarks without running them.
everything: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS) $(BENCH_TOOLS) $(fuzz_target_OBJECTS)

.PHONY: bench everything fuzz

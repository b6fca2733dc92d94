AM_CPPFLAGS = -D_GNU_SOURCE -DNCURSES_WIDECHAR=1 -I$(srcdir)/include -isystem generated \
	$(NCURSES_CFLAGS) $(PROTOBUF_C_CFLAGS) $(ZLIB_CFLAGS) $(LIBELF_CFLAGS) $(PCRE2_CFLAGS) \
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
libptui_a_SOURCES = \
	src/analysis/analysis.c \
	src/analysis/branches.h \
	src/analysis/causes.c \
	src/analysis/coverage.c \
	src/analysis/engine.h \
	src/analysis/event_words.c \
	src/analysis/event_words.h \
	src/analysis/export.c \
	src/analysis/figures.c \
	src/analysis/filter_frames.c \
	src/analysis/filter_labels.c \
	src/analysis/find.c \
	src/analysis/findings.c \
	src/analysis/flame.c \
	src/analysis/flame_frames.h \
	src/analysis/flame_layout.c \
	src/analysis/flame_search.c \
	src/analysis/flame_tones.c \
	src/analysis/glossary.c \
	src/analysis/glossary_language.c \
	src/analysis/glossary_memory.c \
	src/analysis/glossary_scheduler.c \
	src/analysis/glossary_table.h \
	src/analysis/graph.c \
	src/analysis/highlights.c \
	src/analysis/hot_path.c \
	src/analysis/labels.c \
	src/analysis/ledger.c \
	src/analysis/lexicon.c \
	src/analysis/lexicon.h \
	src/analysis/listing.c \
	src/analysis/metric.c \
	src/analysis/metric_words.c \
	src/analysis/names.c \
	src/analysis/nodes.c \
	src/analysis/numerals.c \
	src/analysis/origin_go.c \
	src/analysis/origin_guess.h \
	src/analysis/origin_names.c \
	src/analysis/origin_paths.c \
	src/analysis/origin_words.c \
	src/analysis/origins.c \
	src/analysis/paths.c \
	src/analysis/paths.h \
	src/analysis/query.c \
	src/analysis/reattach.c \
	src/analysis/reattach.h \
	src/analysis/roles.c \
	src/analysis/routines.c \
	src/analysis/scan.c \
	src/analysis/scan.h \
	src/analysis/scan_frames.c \
	src/analysis/sides.c \
	src/analysis/sites.c \
	src/analysis/spread.c \
	src/analysis/stacks.c \
	src/analysis/tags.c \
	src/analysis/tags.h \
	src/analysis/top.c \
	src/analysis/totals.c \
	src/analysis/tree.c \
	src/analysis/tree_search.c \
	src/analysis/tree_walk.c \
	src/analysis/trend.c \
	src/analysis/truncation.c \
	src/analysis/waits.c \
	src/base/arena.c \
	src/base/buffer.c \
	src/base/demangle.c \
	src/base/error.c \
	src/base/extras.c \
	src/base/hash.c \
	src/base/idmap.c \
	src/base/intern.c \
	src/base/memory.c \
	src/base/moment.c \
	src/base/option.c \
	src/base/output.c \
	src/base/path.c \
	src/base/regex.c \
	src/base/task.c \
	src/base/text.c \
	src/base/units.c \
	src/base/utf8.c \
	src/cli/completion.c \
	src/cli/completion.h \
	src/cli/gathering.c \
	src/cli/gathering.h \
	src/cli/help.c \
	src/cli/lists.c \
	src/cli/lists.h \
	src/cli/live_options.c \
	src/cli/live_options.h \
	src/cli/offer.c \
	src/cli/offer.h \
	src/cli/options.c \
	src/cli/printing.c \
	src/cli/printing.h \
	src/cli/progress.c \
	src/cli/retired.c \
	src/cli/retired.h \
	src/cli/settings.c \
	src/formats/bpftrace.c \
	src/formats/call_tree.c \
	src/formats/call_tree.h \
	src/formats/codec.h \
	src/formats/codecs.c \
	src/formats/detect.c \
	src/formats/detect.h \
	src/formats/download.h \
	src/formats/download_names.c \
	src/formats/download_save.c \
	src/formats/dtrace.c \
	src/formats/fields.c \
	src/formats/folded.c \
	src/formats/folded_line.c \
	src/formats/folded_line.h \
	src/formats/folded_stack.c \
	src/formats/folded_stack.h \
	src/formats/folded_start.c \
	src/formats/foreign.c \
	src/formats/go_labels.c \
	src/formats/go_labels.h \
	src/formats/goroutine_line.c \
	src/formats/goroutine_line.h \
	src/formats/goroutines.c \
	src/formats/json_input.c \
	src/formats/json_input.h \
	src/formats/json_profile.c \
	src/formats/legacy_comments.c \
	src/formats/legacy_contention.c \
	src/formats/legacy_count.c \
	src/formats/legacy_cpu.c \
	src/formats/legacy_drops.c \
	src/formats/legacy_heap.c \
	src/formats/legacy_java.c \
	src/formats/legacy_jemalloc.c \
	src/formats/legacy_map.c \
	src/formats/legacy_mappings.c \
	src/formats/legacy_reader.c \
	src/formats/legacy_reader.h \
	src/formats/legacy_threads.c \
	src/formats/limits.c \
	src/formats/lines.c \
	src/formats/load.c \
	src/formats/perf_data.c \
	src/formats/perf_events.c \
	src/formats/perf_events.h \
	src/formats/perf_fields.h \
	src/formats/perf_header.c \
	src/formats/perf_header.h \
	src/formats/perf_order.c \
	src/formats/perf_order.h \
	src/formats/perf_processes.c \
	src/formats/perf_processes.h \
	src/formats/perf_profile.c \
	src/formats/perf_profile.h \
	src/formats/perf_records.c \
	src/formats/perf_records.h \
	src/formats/perf_sample.c \
	src/formats/perf_sample.h \
	src/formats/perf_script.c \
	src/formats/perf_script_frame.c \
	src/formats/perf_script_heading.c \
	src/formats/perf_script_line.h \
	src/formats/perf_script_stack.c \
	src/formats/perf_script_stack.h \
	src/formats/perf_space.c \
	src/formats/perf_space.h \
	src/formats/perf_stacks.c \
	src/formats/perf_stacks.h \
	src/formats/perf_unwind.c \
	src/formats/perf_unwind.h \
	src/formats/pprof_decode.c \
	src/formats/pprof_link.c \
	src/formats/pprof_read.c \
	src/formats/pprof_reader.h \
	src/formats/pprof_write.c \
	src/formats/pyroscope.c \
	src/formats/pyroscope_call.c \
	src/formats/pyroscope_catalog.c \
	src/formats/pyroscope_parts.h \
	src/formats/service_index.c \
	src/formats/slice.c \
	src/formats/slice.h \
	src/formats/speedscope.h \
	src/formats/speedscope_build.c \
	src/formats/speedscope_parse.c \
	src/formats/stack_text.c \
	src/formats/stack_text.h \
	src/formats/stream.c \
	src/formats/stream_ahead.c \
	src/formats/stream_encoding.c \
	src/formats/stream_file.c \
	src/formats/stream_memory.c \
	src/formats/stream_unpack.c \
	src/formats/url.c \
	src/formats/v8.h \
	src/formats/v8_build.c \
	src/formats/v8_parse.c \
	src/profile/builder.c \
	src/profile/copier.c \
	src/profile/copier.h \
	src/profile/cuts.c \
	src/profile/cuts_limit.c \
	src/profile/cuts_limit.h \
	src/profile/events.c \
	src/profile/merge.c \
	src/profile/nameless.c \
	src/profile/naming.c \
	src/profile/profile.c \
	src/profile/prune.c \
	src/profile/routines.c \
	src/profile/settle.c \
	src/report/callgrind.c \
	src/report/catalog.c \
	src/report/disasm.c \
	src/report/dot.c \
	src/report/flame_svg.c \
	src/report/folded.c \
	src/report/graphviz.c \
	src/report/json.c \
	src/report/json.h \
	src/report/json_parts.c \
	src/report/list.c \
	src/report/notes.c \
	src/report/peek.c \
	src/report/raw.c \
	src/report/report.c \
	src/report/tags.c \
	src/report/text_parts.c \
	src/report/top.c \
	src/report/traces.c \
	src/report/tree.c \
	src/report/writers.h \
	src/source/file.c \
	src/source/file_cache.c \
	src/source/file_cache.h \
	src/source/file_index.c \
	src/source/file_index.h \
	src/source/finder.c \
	src/source/go_places.c \
	src/source/go_places.h \
	src/source/languages.c \
	src/source/languages.h \
	src/source/syntax.c \
	src/symbols/bias.c \
	src/symbols/binaries.c \
	src/symbols/binaries.h \
	src/symbols/binary.c \
	src/symbols/binary_parts.h \
	src/symbols/build_id.c \
	src/symbols/build_id.h \
	src/symbols/calls.c \
	src/symbols/calls.h \
	src/symbols/choice.c \
	src/symbols/choice.h \
	src/symbols/choice_account.c \
	src/symbols/cursor.h \
	src/symbols/debug_file.c \
	src/symbols/debuginfod.c \
	src/symbols/decoder.c \
	src/symbols/decoder.h \
	src/symbols/disassembler.c \
	src/symbols/dwarf_file.c \
	src/symbols/dwarf_file.h \
	src/symbols/dwarf_index.c \
	src/symbols/dwarf_index.h \
	src/symbols/dwarf_lines.c \
	src/symbols/dwarf_lines.h \
	src/symbols/dwarf_walk.c \
	src/symbols/dwarf_walk.h \
	src/symbols/elf_file.c \
	src/symbols/elf_file.h \
	src/symbols/elf_relocations.c \
	src/symbols/elf_relocations.h \
	src/symbols/elf_symbols.c \
	src/symbols/elf_symbols.h \
	src/symbols/fileless.c \
	src/symbols/fit.c \
	src/symbols/fit.h \
	src/symbols/go_table.c \
	src/symbols/go_table.h \
	src/symbols/host.c \
	src/symbols/host.h \
	src/symbols/name_list.c \
	src/symbols/name_list.h \
	src/symbols/plt.c \
	src/symbols/search.c \
	src/symbols/search.h \
	src/symbols/spans.c \
	src/symbols/spans.h \
	src/symbols/survey.c \
	src/symbols/symbolize.c \
	src/symbols/target.c \
	src/symbols/testimony.c \
	src/symbols/unwind.c \
	src/symbols/unwind_expression.c \
	src/symbols/unwind_rules.c \
	src/symbols/unwind_rules.h \
	src/symbols/warmer.c \
	src/symbols/x86_length.c \
	src/symbols/x86_length.h \
	src/term/editor.c \
	src/term/input.c \
	src/term/loop.c \
	src/term/rescue.c \
	src/term/screen.c \
	src/term/screen.h \
	src/term/theme.c \
	src/ui/actions.c \
	src/ui/asking.c \
	src/ui/assembly_draw.c \
	src/ui/assembly_explain.c \
	src/ui/assembly_moves.c \
	src/ui/assembly_view.h \
	src/ui/canvas.c \
	src/ui/chrome_footer.c \
	src/ui/chrome_header.c \
	src/ui/chrome_titles.c \
	src/ui/command.c \
	src/ui/events.c \
	src/ui/explain.c \
	src/ui/explain.h \
	src/ui/explain_causes.c \
	src/ui/flame_draw.c \
	src/ui/flame_explain.c \
	src/ui/flame_moves.c \
	src/ui/flame_places.c \
	src/ui/flame_view.h \
	src/ui/help.c \
	src/ui/layout.c \
	src/ui/list.c \
	src/ui/list.h \
	src/ui/live.c \
	src/ui/live.h \
	src/ui/live_draw.c \
	src/ui/navigation.c \
	src/ui/page.c \
	src/ui/page.h \
	src/ui/pane_flame.c \
	src/ui/pane_labels.c \
	src/ui/pane_notes.c \
	src/ui/pane_source.c \
	src/ui/pane_top.c \
	src/ui/pane_tree.c \
	src/ui/paragraphs.c \
	src/ui/prompt.c \
	src/ui/prompt.h \
	src/ui/saving.c \
	src/ui/short_names.c \
	src/ui/source_draw.c \
	src/ui/source_explain.c \
	src/ui/source_moves.c \
	src/ui/source_parts.c \
	src/ui/source_view.h \
	src/ui/state.h \
	src/ui/top_columns.c \
	src/ui/top_columns.h \
	src/ui/tree_draw.c \
	src/ui/tree_explain.c \
	src/ui/tree_view.h \
	src/ui/ui.c \
	src/ui/widgets.c \
	src/ui/widgets.h \
	src/workspace/annotation.c \
	src/workspace/assembling.h \
	src/workspace/assembly.c \
	src/workspace/assembly_origins.c \
	src/workspace/assembly_spots.c \
	src/workspace/binary_notes.c \
	src/workspace/block_source.c \
	src/workspace/capture.c \
	src/workspace/doubts.c \
	src/workspace/feed.c \
	src/workspace/fleet.c \
	src/workspace/fleet.h \
	src/workspace/fleet_account.c \
	src/workspace/notes.c \
	src/workspace/noting.h \
	src/workspace/outline.c \
	src/workspace/overview.c \
	src/workspace/reading.c \
	src/workspace/reading.h \
	src/workspace/source_labels.c \
	src/workspace/source_labels.h \
	src/workspace/sources.c \
	src/workspace/sources.h \
	src/workspace/worker.c \
	src/workspace/workspace.c
if HAVE_CURL
libptui_a_SOURCES += src/formats/curl/curl_loader.c src/formats/curl/curl_loader.h src/formats/curl/http.c \
	src/formats/curl/http_errors.c src/formats/curl/http_secrets.c src/formats/curl/http_transfer.h
else
libptui_a_SOURCES += src/formats/curl/absent.c
endif
noinst_HEADERS = \
	include/ptui/analysis/analysis.h \
	include/ptui/analysis/causes.h \
	include/ptui/analysis/coverage.h \
	include/ptui/analysis/export.h \
	include/ptui/analysis/findings.h \
	include/ptui/analysis/flame.h \
	include/ptui/analysis/glossary.h \
	include/ptui/analysis/graph.h \
	include/ptui/analysis/labels.h \
	include/ptui/analysis/ledger.h \
	include/ptui/analysis/listing.h \
	include/ptui/analysis/metric.h \
	include/ptui/analysis/names.h \
	include/ptui/analysis/origins.h \
	include/ptui/analysis/query.h \
	include/ptui/analysis/sites.h \
	include/ptui/analysis/spread.h \
	include/ptui/analysis/stacks.h \
	include/ptui/analysis/top.h \
	include/ptui/analysis/tree.h \
	include/ptui/analysis/trend.h \
	include/ptui/base/arena.h \
	include/ptui/base/buffer.h \
	include/ptui/base/demangle.h \
	include/ptui/base/error.h \
	include/ptui/base/extras.h \
	include/ptui/base/hash.h \
	include/ptui/base/idmap.h \
	include/ptui/base/intern.h \
	include/ptui/base/library.h \
	include/ptui/base/memory.h \
	include/ptui/base/moment.h \
	include/ptui/base/option.h \
	include/ptui/base/output.h \
	include/ptui/base/path.h \
	include/ptui/base/regex.h \
	include/ptui/base/task.h \
	include/ptui/base/text.h \
	include/ptui/base/units.h \
	include/ptui/base/utf8.h \
	include/ptui/base/vec.h \
	include/ptui/cli/options.h \
	include/ptui/cli/progress.h \
	include/ptui/cli/settings.h \
	include/ptui/formats/fields.h \
	include/ptui/formats/foreign.h \
	include/ptui/formats/http.h \
	include/ptui/formats/json_profile.h \
	include/ptui/formats/legacy.h \
	include/ptui/formats/limits.h \
	include/ptui/formats/lines.h \
	include/ptui/formats/load.h \
	include/ptui/formats/perf_data.h \
	include/ptui/formats/perf_script.h \
	include/ptui/formats/pprof.h \
	include/ptui/formats/pyroscope.h \
	include/ptui/formats/service_index.h \
	include/ptui/formats/stack_texts.h \
	include/ptui/formats/stream.h \
	include/ptui/formats/url.h \
	include/ptui/formats/wire.h \
	include/ptui/profile/builder.h \
	include/ptui/profile/cuts.h \
	include/ptui/profile/events.h \
	include/ptui/profile/merge.h \
	include/ptui/profile/nameless.h \
	include/ptui/profile/naming.h \
	include/ptui/profile/profile.h \
	include/ptui/profile/prune.h \
	include/ptui/profile/routines.h \
	include/ptui/profile/settle.h \
	include/ptui/report/catalog.h \
	include/ptui/report/flame.h \
	include/ptui/report/report.h \
	include/ptui/source/file.h \
	include/ptui/source/finder.h \
	include/ptui/source/syntax.h \
	include/ptui/symbols/binary.h \
	include/ptui/symbols/disassembler.h \
	include/ptui/symbols/symbolize.h \
	include/ptui/symbols/unwind.h \
	include/ptui/symbols/warmer.h \
	include/ptui/term/term.h \
	include/ptui/ui/actions.h \
	include/ptui/ui/canvas.h \
	include/ptui/ui/ui.h \
	include/ptui/workspace/annotation.h \
	include/ptui/workspace/assembly.h \
	include/ptui/workspace/block_source.h \
	include/ptui/workspace/capture.h \
	include/ptui/workspace/feed.h \
	include/ptui/workspace/notes.h \
	include/ptui/workspace/outline.h \
	include/ptui/workspace/worker.h \
	include/ptui/workspace/workspace.h

# Generated code is held to no warnings.
nodist_libschema_a_SOURCES = generated/profile.pb-c.c generated/profile.pb-c.h
libschema_a_CFLAGS = $(HARDENING_CFLAGS) $(SANITIZER_CFLAGS)
BUILT_SOURCES = generated/profile.pb-c.h
CLEANFILES = $(COMPLETIONS) $(nodist_libschema_a_SOURCES) $(EXTRA_PROGRAMS)

generated/profile.pb-c.h: proto/profile.proto
	$(AM_V_GEN)$(MKDIR_P) generated && \
	$(PROTOC_C) --proto_path=$(srcdir)/proto --c_out=generated $(srcdir)/proto/profile.proto
generated/profile.pb-c.c: generated/profile.pb-c.h
	@touch $@

EXTRA_DIST = README.md bootstrap debian proto/profile.proto docs examples tests/screens tests/programs tests/run tests/coverage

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
	tests/support/oracle.c \
	tests/support/oracle.h \
	tests/support/perf.c \
	tests/support/perf.h \
	tests/support/server.c \
	tests/support/server.h \
	tests/support/shell.c \
	tests/support/shell.h \
	tests/support/sketch.c \
	tests/support/sketch.h \
	tests/support/terminal.c \
	tests/support/terminal.h
check_PROGRAMS = \
	tests/asking_test \
	tests/assembly_test \
	tests/base_test \
	tests/binary_test \
	tests/comparing_test \
	tests/completion_test \
	tests/cuts_test \
	tests/demangle_test \
	tests/engine_test \
	tests/fast_paths_test \
	tests/fileless_test \
	tests/filters_test \
	tests/flame_test \
	tests/fleet_test \
	tests/folded_test \
	tests/glossary_test \
	tests/goroutines_test \
	tests/http_test \
	tests/json_formats_test \
	tests/legacy_test \
	tests/limits_test \
	tests/live_test \
	tests/native_test \
	tests/notes_test \
	tests/origins_test \
	tests/perf_records_test \
	tests/perf_script_test \
	tests/perf_test \
	tests/pprof_test \
	tests/pyroscope_test \
	tests/reading_test \
	tests/reports_test \
	tests/screen_test \
	tests/settings_test \
	tests/source_test \
	tests/terminal_test \
	tests/unwind_test \
	tests/unwinder_test \
	tests/writing_test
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
EXTRA_DIST += bench/run bench/wander.c

# Fuzzing. fuzz/run builds the target in a directory of its own, with clang.

EXTRA_PROGRAMS += fuzz/target
fuzz_target_SOURCES = fuzz/binary.c fuzz/checks.c fuzz/exercise.h fuzz/profile.c fuzz/replies.c fuzz/target.c \
	fuzz/text.c
fuzz_target_LDADD = $(PTUI_LIBS)
fuzz_target_LDFLAGS = -fsanitize=fuzzer

fuzz:
	$(srcdir)/fuzz/run
EXTRA_DIST += fuzz/run fuzz/go_table.s fuzz/known-leaks fuzz/seeds

clean-local:
	rm -rf bench-data fuzz-build

# Compiles the tests and the benchmarks without running them.
everything: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS) $(BENCH_TOOLS) $(fuzz_target_OBJECTS)

.PHONY: bench everything fuzz

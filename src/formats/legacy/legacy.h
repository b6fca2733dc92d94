/* What gperftools, jemalloc, Go's debug=1 and the Java agents write: pprof's older formats. */
#ifndef PTUI_SRC_FORMATS_LEGACY_LEGACY_H
#define PTUI_SRC_FORMATS_LEGACY_LEGACY_H

#include "ptui/formats/common/context.h"

/* gperftools' CPU profiles, and Java's. */
format_probe legacy_cpu_probe;
format_reader legacy_cpu_read;

format_probe legacy_heap_probe;
format_reader legacy_heap_read;

format_probe legacy_jemalloc_probe;
format_reader legacy_jemalloc_read;

/* What jeprof --raw and gperftools' pprof --raw write: the names of addresses, then one of these formats. */
format_probe legacy_symbolized_probe;
format_reader legacy_symbolized_read;

/* Go's goroutine and threadcreate profiles, and those that a program defines. */
format_probe legacy_count_probe;
format_reader legacy_count_read;

format_probe legacy_threads_probe;
format_reader legacy_threads_read;

/* Java's heap and contention profiles. The latter start as any contention profile does: ask this first. */
format_probe legacy_java_probe;
format_reader legacy_java_read;

format_probe legacy_contention_probe;
format_reader legacy_contention_read;

#endif

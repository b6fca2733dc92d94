/* PHP, Lua, Perl and R, of which only the interpreters are known. */
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_GC, "R_gc_internal zend_gc_collect_cycles RunGenCollect"},
    {OWNER_RUNTIME, CAUSE_ALLOCATION, "_emalloc* _efree* Rf_allocVector*"},
    {OWNER_RUNTIME, CAUSE_NONE, "zend_* ZEND_* execute_ex Rf_*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "php php7* php8* libphp* perl libperl libR"},
    {0},
};

const struct runtime runtime_scripts = {
    .execution = EXECUTION_SCRIPT,
    .extensions = "php lua pl R",
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .top_level = "<?php",
};

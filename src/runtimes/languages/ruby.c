/* Ruby. */
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "rb_* vm_exec*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "ruby ruby2* ruby3* libruby"},
    {0},
};

static const struct directory directories[] = {
    {"/gems/", OWNER_LIBRARY},
    {"/lib/ruby/", OWNER_STANDARD, 1},
    {"<internal:", OWNER_RUNTIME},
    {0},
};

const struct runtime runtime_ruby = {
    .execution = EXECUTION_SCRIPT,
    .extensions = "rb",
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .directories = directories,
};

/* JavaScript, in Node, Bun, Deno or a browser. */
#include "ptui/base/text.h"
#include "runtimes/paths.h"
#include "runtimes/runtime.h"

static const struct lexicon_rule symbols[] = {
    {OWNER_RUNTIME, CAUSE_GC,
     "(garbage~collector) Garbage~Collection v8::internal::Heap::Collect* v8::internal::Scaveng* "
     "v8::internal::Heap::PerformGarbage* v8::internal::MarkCompact* v8::internal::ConcurrentMarking* "
     "v8::internal::Sweeper*"},
    {OWNER_RUNTIME, CAUSE_SCHEDULER, "(idle)"},
    {OWNER_RUNTIME, CAUSE_NONE,
     "(root) (program) v8::* node::* uv_* Builtins_* Builtin:* Stub:* BytecodeHandler:*"},
    {0},
};

static const struct lexicon_rule binaries[] = {
    {OWNER_RUNTIME, CAUSE_NONE, "node nodejs libnode deno bun"},
    {0},
};

static const struct directory directories[] = {
    {"node_modules/", OWNER_LIBRARY},
    {"node:internal/", OWNER_RUNTIME},
    {0},
};

/* As "node:fs" is, and "node::Start" is not. */
static bool is_built_in(const char *path)
{
    return (text_starts(path, "node:") || text_starts(path, "bun:") || text_starts(path, "ext:")) &&
           strchr(path, ':')[1] != ':';
}

static bool claims_path(const char *path)
{
    return is_built_in(path) || text_starts(path, "<script ") || strstr(path, "://");
}

static struct verdict judge_path(struct origins *origins, const char *path)
{
    if (is_built_in(path))
        return verdict_settle(origins, text_starts(path, "ext:") ? OWNER_RUNTIME : OWNER_STANDARD, path,
                              strcspn(path, ":") + 1 + paths_library_length(strchr(path, ':') + 1));
    if (text_starts(path, "native ") || (text_starts(path, "internal/") && strstr(path, ".js")))
        return verdict_settle(origins, OWNER_RUNTIME, "", 0);
    return VERDICT_OPEN;
}

static enum wait wait_of_idling(const char *name)
{
    return text_equal(name, "(idle)") ? WAIT_IDLE : WAIT_NONE;
}

static const char *advise(const struct profile *profile, enum advice_topic topic)
{
    if (topic != ADVICE_CPU_TIME)
        return NULL;
    if (intern_find_text(&profile->strings, "(program)") != NONE)
        return "V8 samples one thread by the clock, so calls that block count too. (program) is the engine's "
               "own work.";
    return text_equal(profile->runtime, PROFILE_RUNTIME_V8)
               ? "The engine samples one thread by the clock, so calls that block count too."
               : NULL;
}

const struct runtime runtime_v8 = {
    .execution = EXECUTION_SCRIPT,
    .extensions = "js mjs cjs jsx ts mts tsx",
    .claims_path = claims_path,
    .words = {[WORDS_SYMBOLS] = symbols, [WORDS_BINARIES] = binaries},
    .directories = directories,
    .judge_path = judge_path,
    .wait_of_function = wait_of_idling,
    .advise = advise,
};

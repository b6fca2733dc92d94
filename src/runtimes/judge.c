#include "judge.h"

#include "paths.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "runtime.h"

struct judge {
    struct origins *origins;
    uint32_t *source_ids; /* by text */
    VEC(struct source) sources;
    bool has_machine; /* some code runs in an interpreter or a virtual machine */
};

/* NULL if the path does not say. */
static const struct runtime *runtime_of_path(const char *path)
{
    for (size_t i = 0; runtimes[i]; i++)
        if (runtimes[i]->claims_path && runtimes[i]->claims_path(path))
            return runtimes[i];
    const char *dot = strrchr(path_base(path), '.');
    if (!dot)
        return NULL;
    const size_t length = strcspn(++dot, ":) ");
    for (size_t i = 0; runtimes[i]; i++)
        if (runtimes[i]->extensions && text_among(runtimes[i]->extensions, dot, length))
            return runtimes[i];
    return &runtime_native;
}

static bool runs_scripts(const struct runtime *runtime)
{
    return runtime && runtime->execution == EXECUTION_SCRIPT;
}

static struct source judge_source(struct judge *judge, const char *path)
{
    struct source source = {paths_judge(judge->origins, path), runtime_of_path(path)};
    if (!source.verdict.is_settled && runs_scripts(source.runtime))
        source.verdict = source.runtime->judge_script ? source.runtime->judge_script(judge->origins, path)
                                                      : verdict_settle(judge->origins, OWNER_USER, "", 0);
    return source;
}

/* Text formats have the file in the name: "run (app/main.py:7)", "JS:*fib /app/main.js:1". */
static struct source source_in_name(struct judge *judge, const char *name)
{
    const char *frozen = strstr(name, "<frozen "), *space = strrchr(name, ' ');
    const char *path = frozen ? frozen : space ? space + 1 + (space[1] == '(') : name;
    if ((space || strchr(name, ':')) && runs_scripts(runtime_of_path(path)))
        return judge_source(judge, path);
    return (struct source){VERDICT_OPEN, NULL};
}

static struct source source_of(struct judge *judge, uint32_t file)
{
    if (judge->source_ids[file] == NONE) {
        const struct source source = judge_source(judge, profile_text(judge->origins->profile, file));
        judge->source_ids[file] = (uint32_t)judge->sources.count;
        vec_push(&judge->sources, source);
    }
    return judge->sources.items[judge->source_ids[file]];
}

/* A name such as "[unknown]" or "[libz.so.1]" stands for an address that has none. */
static struct verdict judge_placeholder(struct judge *judge, const char *name)
{
    buffer_cut(&judge->origins->scratch, 0);
    buffer_add_bytes(&judge->origins->scratch, name + 1, strlen(name) - 2);
    const char *inner = buffer_text(&judge->origins->scratch);
    if (text_is_one_of(inner, "vdso vsyscall kernel.kallsyms"))
        return VERDICT_KERNEL;
    return strstr(inner, ".so") ? paths_judge_binary(judge->origins, inner) : VERDICT_OPEN;
}

static struct verdict judge_function(struct judge *judge, const struct function *function)
{
    const char *name = profile_text(judge->origins->profile, function->name);
    if (text_ends(name, "_[k]"))
        return VERDICT_KERNEL;
    if (*name == '[' && text_ends(name, "]"))
        return judge_placeholder(judge, name);
    struct source source = source_of(judge, function->home ? function->home : function->file);
    for (size_t i = 0; runtimes[i] && !source.runtime && !source.verdict.is_settled; i++) {
        const char *claimed = runtimes[i]->claims_name ? runtimes[i]->claims_name(name) : NULL;
        if (claimed) {
            name = claimed;
            source.runtime = runtimes[i];
        }
    }
    if (!source.runtime && !source.verdict.is_settled)
        source = source_in_name(judge, name);
    const struct runtime *runtime = source.runtime ? source.runtime : &runtime_native;
    judge->has_machine |= runtime->execution != EXECUTION_NATIVE;
    return runtime->judge_name ? runtime->judge_name(judge->origins, name, source) : source.verdict;
}

static bool is_kernel_entry(const struct origins *origins, uint32_t function)
{
    const struct origin origin = origins->functions[function].origin;
    if (origin.owner != OWNER_RUNTIME || origin.cause != CAUSE_SYSTEM_CALLS)
        return false;
    /* The C library's wrappers are left out, because a signal handler may run on top of one. */
    const char *name = profile_text(origins->profile, origins->profile->functions.items[function].name);
    return *name != '_' && strchr(name, '_') && !text_ends(name, "_[k]") && !strchr(name, '.');
}

/* Without binaries, the kernel's functions are known only by being called from its entry points. */
static void find_kernel_by_callers(struct origins *origins)
{
    const struct profile *profile = origins->profile;
    bool *entries = memory_zeroed(profile->functions.count, sizeof *entries), any = false;
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        entries[function] = is_kernel_entry(origins, function);
        any |= entries[function];
    }
    for (uint32_t sample = 0; any && sample < profile_sample_count(profile); sample++) {
        bool inside = false;
        for (uint32_t at = profile->stack_starts.items[sample + 1];
             at-- > profile->stack_starts.items[sample];) {
            const uint32_t function =
                profile->frames.items[profile->frame_starts.items[profile->stacks.items[at]]].function;
            if (function == NONE)
                continue;
            if (inside && !origins->functions[function].is_settled)
                origins->functions[function] = VERDICT_KERNEL;
            inside = inside || entries[function];
        }
    }
    free(entries);
}

/* Beside scripts or Java, what has neither a file nor a binary is the machine's own. */
static void find_machine_code(struct judge *judge)
{
    struct origins *origins = judge->origins;
    for (size_t at = 0; at < origins->profile->functions.count; at++)
        if (!origins->functions[at].is_settled &&
            !source_of(judge, origins->profile->functions.items[at].file).runtime)
            origins->functions[at].origin.owner = OWNER_RUNTIME;
}

void judge_profile(struct origins *origins)
{
    const struct profile *profile = origins->profile;
    struct judge judge = {.origins = origins, .source_ids = memory_indexes(intern_count(&profile->strings))};
    vec_reserve(&judge.sources, 1);

    bool has_own_judge = false, has_binaries = false;
    for (size_t i = 0; runtimes[i]; i++)
        has_own_judge |= runtimes[i]->judge_profile && runtimes[i]->judge_profile(origins);
    for (size_t at = 0; at < profile->mappings.count; at++) {
        origins->mappings[at] =
            paths_judge_binary(origins, profile_text(profile, profile->mappings.items[at].file));
        has_binaries = has_binaries || origins->mappings[at].is_settled;
    }
    for (size_t at = 0; at < profile->functions.count; at++) {
        struct verdict *verdict = &origins->functions[at];
        if (verdict->is_settled)
            continue;
        *verdict = judge_function(&judge, &profile->functions.items[at]);
        const char *name = profile_text(profile, profile->functions.items[at].name);
        if (!verdict->is_settled && (!*name || *name == '[' || *name == '?' || text_starts(name, "0x")))
            verdict->origin = origins->unmapped.origin;
    }
    if (!has_binaries)
        find_kernel_by_callers(origins);
    if (judge.has_machine || (has_own_judge && !has_binaries))
        find_machine_code(&judge);

    free(judge.source_ids);
    vec_free(&judge.sources);
}

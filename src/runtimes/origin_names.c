/* The functions of every language but Go, judged by their files and names. */
#include <ctype.h>

#include "origin_guess.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

enum language { LANGUAGE_UNKNOWN, LANGUAGE_NATIVE, LANGUAGE_SCRIPT, LANGUAGE_MANAGED };

struct source {
    struct verdict verdict;
    enum language language;
};

struct judge {
    struct origins *origins;
    struct lexicon native, managed, python, binaries;
    uint32_t *source_ids; /* by text */
    VEC(struct source) sources;
    struct buffer scratch;
    bool has_machine; /* some code runs in an interpreter or a virtual machine */
};

static const struct verdict kernel = {.origin = {OWNER_RUNTIME, CAUSE_SYSTEM_CALLS, NULL},
                                      .is_settled = true};

static enum language language_of(const char *path)
{
    const char *dot = strrchr(path_base(path), '.');
    if (origin_is_built_in(path) || text_starts(path, "<frozen ") || text_starts(path, "<script ") ||
        strstr(path, "://"))
        return LANGUAGE_SCRIPT;
    if (!dot)
        return LANGUAGE_UNKNOWN;
    const size_t length = strcspn(++dot, ":) ");
    if (text_among("py pyx js mjs cjs jsx ts mts tsx rb php jl lua pl R", dot, length))
        return LANGUAGE_SCRIPT;
    return text_among("java kt scala groovy clj cs fs", dot, length) ? LANGUAGE_MANAGED : LANGUAGE_NATIVE;
}

static struct source judge_source(struct judge *judge, const char *path)
{
    struct source source = {origin_of_path(judge->origins, path), language_of(path)};
    if (source.verdict.is_settled || source.language != LANGUAGE_SCRIPT)
        return source;
    /* py-spy leaves out the directory that a module was found in. */
    size_t length = 0;
    const struct lexicon_rule *rule =
        strstr(path, ".py") ? lexicon_find(&judge->python, path, "/.", &length) : NULL;
    source.verdict = origin_settle(judge->origins, rule ? rule->owner : OWNER_USER, path, length);
    return source;
}

/* Text formats have the file in the name: "run (app/main.py:7)", "JS:*fib /app/main.js:1". */
static struct source source_in_name(struct judge *judge, const char *name)
{
    const char *frozen = strstr(name, "<frozen "), *space = strrchr(name, ' ');
    const char *path = frozen ? frozen : space ? space + 1 + (space[1] == '(') : name;
    if ((space || strchr(name, ':')) && language_of(path) == LANGUAGE_SCRIPT)
        return judge_source(judge, path);
    return (struct source){VERDICT_OPEN, LANGUAGE_UNKNOWN};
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

/* Returns where the class starts in "java.util.HashMap.get" or "java/util/HashMap.get", or 0. */
static size_t class_offset(const char *name)
{
    const size_t length = strcspn(name, "(<[: ");
    for (size_t at = 1; at < length; at++)
        if ((name[at] == '.' || name[at] == '/') && isupper((unsigned char)name[at + 1]))
            return strpbrk(name + at + 1, ".;:") ? at + 1 : 0;
    return 0;
}

/* Returns what follows the return type in HotSpot's "long shop.Cart.total(int)", or NULL for any other form.
 */
static const char *hotspot_method(const char *name)
{
    const char *space = name + strcspn(name, " (<:");
    if (*space != ' ' || !text_ends(space, ")"))
        return NULL;
    const char *method = space + 1;
    const size_t length = strcspn(method, " (:");
    return method[length] == '(' && memchr(method, '.', length) ? method : NULL;
}

static struct verdict judge_managed(struct judge *judge, const char *name)
{
    /* perf's agents write a JVM signature, and Datadog puts the .NET assembly first. */
    const bool has_assembly = text_starts(name, "|lm:");
    if (has_assembly)
        name += strlen("|lm:");
    else if (*name == 'L' && islower((unsigned char)name[1]) && strchr(name, '/'))
        name++;
    buffer_cut(&judge->scratch, 0);
    buffer_add_bytes(&judge->scratch, name, strcspn(name, " (!"));
    for (char *at = judge->scratch.bytes; (at = strchr(at, '/'));)
        *at = '.';
    name = buffer_text(&judge->scratch);

    size_t length = 0;
    const struct lexicon_rule *rule = lexicon_find(&judge->managed, name, ".$;_", &length);
    const size_t class = class_offset(name);
    if (has_assembly)
        length = strlen(name);
    else if (!rule || rule->owner == OWNER_STANDARD)
        length = class ? class - 1 : length;
    else if (name[length] == '.' && text_among("org.apache org.eclipse com.google", name, length))
        length += 1 + strcspn(name + length + 1, ".");
    struct verdict verdict = origin_settle(judge->origins, rule ? rule->owner : OWNER_USER, name, length);
    verdict.origin.cause = rule ? rule->cause : CAUSE_NONE;
    return verdict;
}

/* Skips C++'s return type, and Rust's "<&" or "<T as ". */
static const char *qualified_name(const char *name)
{
    if (*name == '<') {
        name += strspn(name, "<&*");
        const char *trait = strstr(name, " as ");
        if (trait && !memchr(name, ':', (size_t)(trait - name)))
            return trait + strlen(" as ");
    }
    const size_t head = strcspn(name, "<(");
    const char *space = memrchr(name, ' ', head);
    return space && memchr(space, ':', head - (size_t)(space - name)) ? space + 1 : name;
}

/* The C library has several names for a function, such as __GI___libc_malloc. */
static const char *without_alias(const char *name)
{
    if (!text_starts(name, "__"))
        return name;
    name += text_starts(name, "__GI_") ? strlen("__GI_") : 0;
    name += strspn(name, "_");
    return text_starts(name, "libc_") ? name + strlen("libc_") : name;
}

static struct verdict judge_native(struct judge *judge, const char *name, struct source source)
{
    static const char endings[] = ".@(<+ ";
    name = qualified_name(name);
    const char *plain = without_alias(name);
    const struct lexicon_rule *rule = lexicon_find(&judge->native, plain, endings, NULL);
    if (!rule && plain != name)
        rule = lexicon_find(&judge->native, name, endings, NULL);
    /* The linker's stub for a call into a shared library lies in the caller's binary. */
    if (!rule && text_ends(name, "@plt"))
        return origin_settle(judge->origins, OWNER_RUNTIME, "", 0);
    if (!rule)
        return source.verdict;
    struct verdict verdict = source.verdict;
    /* Anyone may have a namespace "core", or be working on a well-known library. */
    const bool may_be_own = rule->owner == OWNER_LIBRARY || text_starts(name, "core::");
    if (!verdict.is_settled && may_be_own && source.language == LANGUAGE_NATIVE)
        return verdict;
    if (!verdict.is_settled || rule->owner == OWNER_RUNTIME) {
        const char *library = *name == '_' ? "std" : name;
        verdict = origin_settle(judge->origins, rule->owner, library, strcspn(library, ":"));
    }
    verdict.origin.cause = rule->cause;
    return verdict;
}

/* A name such as "[unknown]" or "[libz.so.1]" stands for an address that has none. */
static struct verdict judge_placeholder(struct judge *judge, const char *name)
{
    buffer_cut(&judge->scratch, 0);
    buffer_add_bytes(&judge->scratch, name + 1, strlen(name) - 2);
    const char *inner = buffer_text(&judge->scratch);
    if (text_is_one_of(inner, "vdso vsyscall kernel.kallsyms"))
        return kernel;
    return strstr(inner, ".so") ? origin_of_binary(judge->origins, &judge->binaries, inner) : VERDICT_OPEN;
}

static struct verdict judge_function(struct judge *judge, const struct function *function)
{
    const char *name = profile_text(judge->origins->profile, function->name);
    if (text_ends(name, "_[k]"))
        return kernel;
    if (*name == '[' && text_ends(name, "]"))
        return judge_placeholder(judge, name);
    struct source source = source_of(judge, function->file);
    if (source.language == LANGUAGE_UNKNOWN && !source.verdict.is_settled) {
        const char *method = hotspot_method(name);
        name = method ? method : name;
        if (method || text_starts(name, "|lm:") || class_offset(name))
            source.language = LANGUAGE_MANAGED;
        else
            source = source_in_name(judge, name);
    }
    if (source.language != LANGUAGE_SCRIPT && source.language != LANGUAGE_MANAGED)
        return judge_native(judge, name, source);
    judge->has_machine = true;
    return source.language == LANGUAGE_SCRIPT ? source.verdict : judge_managed(judge, name);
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
                origins->functions[function] = kernel;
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
            source_of(judge, origins->profile->functions.items[at].file).language == LANGUAGE_UNKNOWN)
            origins->functions[at].origin.owner = OWNER_RUNTIME;
}

void origin_judge_others(struct origins *origins, bool has_go)
{
    const struct profile *profile = origins->profile;
    struct judge judge = {.origins = origins, .source_ids = memory_indexes(intern_count(&profile->strings))};
    origin_words(&judge.native, WORDS_NATIVE);
    origin_words(&judge.managed, WORDS_MANAGED);
    origin_words(&judge.python, WORDS_PYTHON);
    origin_words(&judge.binaries, WORDS_BINARIES);
    vec_reserve(&judge.sources, 1);

    bool has_binaries = false;
    for (size_t at = 0; at < profile->mappings.count; at++) {
        origins->mappings[at] = origin_of_binary(origins, &judge.binaries,
                                                 profile_text(profile, profile->mappings.items[at].file));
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
    if (judge.has_machine || (has_go && !has_binaries))
        find_machine_code(&judge);

    lexicon_free(&judge.native);
    lexicon_free(&judge.managed);
    lexicon_free(&judge.python);
    lexicon_free(&judge.binaries);
    free(judge.source_ids);
    vec_free(&judge.sources);
    buffer_free(&judge.scratch);
}

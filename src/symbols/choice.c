/* Choosing a mapping's binary among the files that might be it, and telling the user how that went. */
#include <sys/stat.h>

#include "binaries.h"
#include "ptui/base/text.h"

struct candidate {
    struct opened *opened; /* NULL for none */
    const char *path, *reason;
    struct fit fit;
};

struct choice {
    struct binaries *binaries;
    const struct profile *profile;
    uint32_t mapping;
    const char *file, *build_id;
    struct candidate used, refused; /* the best that fits, and the first that does not */
    bool refused_given;
};

static bool has_code(const struct candidate *candidate)
{
    return candidate->opened && binary_facts(candidate->opened->binary)->has_code;
}

static bool is_settled(const struct choice *choice)
{
    return has_code(&choice->used) && choice->used.fit.kind != FIT_DOUBTFUL;
}

/* A small change can leave every sampled address on an instruction. Only the file at the recorded path is
 * asked its age, since a copy is always newer. */
static bool was_replaced(const struct choice *choice, const struct opened *opened)
{
    struct stat status;
    return choice->binaries->written && stat(choice->file, &status) == 0 &&
           status.st_mtime > choice->binaries->written &&
           binaries_open(choice->binaries, choice->file) == opened;
}

static void consider(struct choice *choice, const char *path, bool is_chosen)
{
    struct binaries *binaries = choice->binaries;
    struct opened *opened = path ? binaries_open(binaries, path) : NULL;
    if (!opened || (!opened->binary && !opened->fault) || opened == choice->refused.opened)
        return;
    struct candidate candidate = {
        opened, intern_keep(&binaries->texts, path), opened->fault, {FIT_OTHER_MACHINE}};
    if (opened->binary) {
        struct buffer reason = {0};
        candidate.fit = fit_judge(&binaries->survey, choice->profile, choice->mapping, opened->binary,
                                  is_chosen, &reason);
        candidate.reason = intern_keep(&binaries->texts, buffer_text(&reason));
        if ((candidate.fit.kind == FIT_CONFIRMED || candidate.fit.kind == FIT_UNVERIFIED) &&
            was_replaced(choice, opened)) {
            candidate.fit.kind = FIT_DOUBTFUL;
            candidate.reason = "it is newer than the profile, and there is no build id to compare";
        }
        buffer_free(&reason);
    }
    if (!fit_is_usable(candidate.fit))
        choice->refused = choice->refused.opened ? choice->refused : candidate;
    else if (!choice->used.opened || candidate.fit.kind < choice->used.fit.kind ||
             (candidate.fit.kind == choice->used.fit.kind && has_code(&candidate) &&
              !has_code(&choice->used)))
        choice->used = candidate;
}

static bool is_for_given(const struct choice *choice)
{
    struct binaries *binaries = choice->binaries;
    if (!binaries->options.binary)
        return false;
    const struct binary *given = binaries_open(binaries, binaries->options.binary)->binary;
    if (given && binary_has_id(given, choice->build_id))
        return true;
    const uint32_t target = binaries_target(binaries, choice->profile);
    const struct mapping *mappings = choice->profile->mappings.items;
    return target == choice->mapping ||
           (mappings[target].file && mappings[target].file == mappings[choice->mapping].file);
}

static bool can_force(const struct choice *choice)
{
    return choice->binaries->options.force && choice->refused.opened &&
           choice->refused.fit.kind == FIT_OTHER_BUILD && choice->refused.fit.placement.is_possible;
}

static void look_on_this_machine(struct choice *choice)
{
    struct search *search = &choice->binaries->search;
    if (is_for_given(choice)) {
        consider(choice, choice->binaries->options.binary, true);
        choice->refused_given = choice->refused.opened != NULL;
        if (can_force(choice))
            return;
    }
    struct intern paths = {0};
    const size_t chosen = search_list(search, choice->file, choice->build_id, &paths);
    for (uint32_t i = 0; i < intern_count(&paths) && !is_settled(choice); i++)
        consider(choice, intern_text(&paths, i), i < chosen);
    intern_free(&paths);
    if (!choice->used.opened && !choice->refused.opened) {
        consider(choice, fileless_host_vdso(choice->binaries, choice->profile, choice->mapping), false);
        choice->used.path = "this machine's kernel";
        choice->refused = (struct candidate){0};
    }
}

static void download(struct choice *choice)
{
    struct search *search = &choice->binaries->search;
    if (!choice->used.opened)
        consider(choice, search_fetch(search, choice->build_id, false), false);
    if (!choice->used.opened)
        consider(choice, search_fetch(search, choice->build_id, true), false);
}

static enum naming_state state_of_refusal(const struct candidate *refused)
{
    return refused->opened && refused->opened->binary ? NAMING_MISMATCH : NAMING_UNREADABLE;
}

static void tell_refusal(const struct candidate *refused, struct buffer *out)
{
    buffer_format(out, "%s %s: %s. ", refused->path,
                  refused->fit.kind == FIT_OTHER_BUILD ? "is another build, and is not used" : "is not used",
                  refused->reason);
}

static const char *explain_no_file(const struct choice *choice)
{
    if (text_starts(choice->file, "[kernel"))
        return "This is the kernel. Its names need the kernel that was recorded: open the profile on that "
               "machine, as a user who may read /proc/kallsyms, or give its vmlinux before the profile. ";
    if (*choice->file)
        return "This code is in no file: the kernel or the program itself put it in memory. Look at its "
               "callers. ";
    if (choice->mapping == mapping_of_program(choice->profile))
        return "The profile does not say which file this code is in. If it is the program's, name that "
               "before "
               "the profile: ptui BINARY PROFILE. ";
    return "It was generated at run time, or the profiler misread the stack, as it may without "
           "-fno-omit-frame-pointer. ";
}

static enum naming_state tell_failure(const struct choice *choice, struct buffer *out)
{
    if (!choice->refused.opened && !search_is_file(choice->file)) {
        buffer_add(out, explain_no_file(choice));
        return NAMING_NO_FILE;
    }
    if (choice->refused.opened)
        tell_refusal(&choice->refused, out);
    else
        buffer_add(out, "The file was not found. ");
    if (choice->refused.opened && choice->refused.opened->is_foreign) {
        buffer_add(out,
                   "If names are missing, add them on that system with pprof -proto, and open the result. ");
        return NAMING_UNREADABLE;
    }
    search_describe(&choice->binaries->search, choice->file, choice->build_id, out);
    buffer_add(out, "Get the file that was profiled, and name it before the profile or its directory in "
                    "--binary_path. ");
    if (choice->refused.opened && choice->refused.fit.kind == FIT_OTHER_BUILD &&
        choice->refused.fit.placement.is_possible)
        buffer_add(out, "--symbolize=force uses this one, at the risk of wrong names. ");
    return choice->refused.opened ? state_of_refusal(&choice->refused) : NAMING_MISSING;
}

static void complete_with_debug_file(const struct choice *choice)
{
    struct binaries *binaries = choice->binaries;
    struct opened *opened = choice->used.opened;
    const struct binary_facts *facts = binary_facts(opened->binary);
    if (opened->debug_account)
        return;
    struct buffer account = {0};
    if (!facts->has_all_names || (!facts->has_lines && !binaries->options.symbols_only) ||
        (*facts->go_build_id && *facts->debug_link))
        search_debug_file(&binaries->search, opened->binary, choice->file, &account);
    if (account.length || !task_cancelled(binaries->search.task))
        opened->debug_account = intern_keep(&binaries->texts, buffer_text(&account));
    buffer_free(&account);
}

static enum naming_state tell_use(const struct choice *choice, struct buffer *out)
{
    const struct candidate *used = &choice->used;
    const struct binary_facts *facts = binary_facts(used->opened->binary);
    buffer_format(out, "Names are from %s", used->path);
    if (used->fit.kind == FIT_SAME_ID)
        buffer_format(out, ": %s. ", used->reason);
    else if (used->fit.kind == FIT_CONFIRMED)
        buffer_format(out, ". There is no build id to compare, but %s. ", used->reason);
    else if (used->fit.kind == FIT_UNVERIFIED)
        buffer_format(out, ", unverified: there is no build id to compare, and %s. ", used->reason);
    else if (used->fit.kind == FIT_DOUBTFUL)
        buffer_format(out, ", unverified, and may be wrong: %s. If it was rebuilt since, record again. ",
                      used->reason);
    else
        buffer_format(out, " as --symbolize=force asks, and may all be wrong: %s. ", used->reason);
    buffer_add(out, used->opened->debug_account ? used->opened->debug_account : "");
    if (text_equal(choice->file, "[vdso]"))
        buffer_add(out, "This is the kernel's code for reading the clock, and it names only its entries. ");
    else if (!facts->has_all_names && !facts->has_lines && !facts->debug_fault)
        buffer_add(out,
                   "It is stripped, so only what it exports has a name. Install its debug package, or put an "
                   "unstripped copy in --binary_path. ");
    else if (!facts->has_lines && !facts->debug_fault && !choice->binaries->options.symbols_only)
        buffer_add(out, "For lines and inlined calls, build it with -g. ");
    return !fit_is_usable(used->fit)        ? NAMING_FORCED
           : used->fit.kind == FIT_DOUBTFUL ? NAMING_DOUBTFUL

                                            : NAMING_SOUND;
}

struct mapped_binary binaries_choose(struct binaries *binaries, const struct profile *profile,
                                     uint32_t mapping)
{
    struct choice choice = {binaries, profile, mapping,
                            profile_text(profile, profile->mappings.items[mapping].file),
                            mapping_build_id(profile, mapping)};
    look_on_this_machine(&choice);
    struct mapped_binary listed;
    if (!choice.used.opened && !choice.refused_given && fileless_name(binaries, profile, mapping, &listed))
        return listed;
    if (!choice.refused_given || !can_force(&choice))
        download(&choice);
    if (!choice.used.opened && can_force(&choice)) {
        choice.used = choice.refused;
        choice.refused_given = false;
    }
    struct mapped_binary result = {.refusal = choice.refused_given ? state_of_refusal(&choice.refused)
                                                                   : NAMING_SOUND};
    struct buffer account = {0};
    if (choice.used.opened) {
        if (choice.refused_given)
            tell_refusal(&choice.refused, &account);
        complete_with_debug_file(&choice);
        result.binary = choice.used.opened->binary;
        result.bias = choice.used.fit.placement.bias;
    }
    result.state = result.binary ? tell_use(&choice, &account) : tell_failure(&choice, &account);
    buffer_cut(&account, account.length - 1); /* the space after the last sentence */
    result.account = intern_keep(&binaries->texts, account.bytes);
    result.trouble = result.binary ? NULL : result.account;
    buffer_free(&account);
    return result;
}

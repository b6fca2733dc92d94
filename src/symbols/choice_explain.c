/* Telling the user which binary gave a mapping its names, or why none did. */
#include "choice.h"
#include "ptui/base/text.h"

static enum naming_state state_of_refusal(const struct candidate *refused)
{
    return refused->opened && refused->opened->binary ? NAMING_MISMATCH : NAMING_UNREADABLE;
}

static void explain_refusal(const struct candidate *refused, struct buffer *out)
{
    buffer_format(out, "%s %s: %s. ", refused->path,
                  refused->match.kind == MATCH_OTHER_BUILD ? "is another build, and is not used"
                                                           : "is not used",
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
    if (choice->mapping == 0) /* the only one without a file that is taken for the program */
        return "The profile does not say which file this code is in. If it is the program's, name that "
               "before the profile: ptui BINARY PROFILE. ";
    return "It was generated at run time, or the profiler misread the stack, as it may without "
           "-fno-omit-frame-pointer. ";
}

static enum naming_state explain_failure(const struct choice *choice, struct buffer *out)
{
    if (!choice->refused.opened && !search_is_file(choice->file)) {
        buffer_add(out, explain_no_file(choice));
        return NAMING_NO_FILE;
    }
    if (choice->refused.opened)
        explain_refusal(&choice->refused, out);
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
    if (candidate_can_be_forced(&choice->refused))
        buffer_add(out, "--symbolize=force uses this one, at the risk of wrong names. ");
    return choice->refused.opened ? state_of_refusal(&choice->refused) : NAMING_MISSING;
}

static enum naming_state explain_use(const struct choice *choice, struct buffer *out)
{
    const struct candidate *used = &choice->used;
    const struct binary_facts *facts = binary_facts(used->opened->binary);
    buffer_format(out, "Names are from %s", used->path);
    if (used->match.kind == MATCH_SAME_ID)
        buffer_format(out, ": %s. ", used->reason);
    else if (used->match.kind == MATCH_CONFIRMED)
        buffer_format(out, ". There is no build id to compare, but %s. ", used->reason);
    else if (used->match.kind == MATCH_UNVERIFIED)
        buffer_format(out, ", unverified: there is no build id to compare, and %s. ", used->reason);
    else if (used->match.kind == MATCH_SUSPECT)
        buffer_format(out, ", unverified, and may be wrong: %s. If it was rebuilt since, record again. ",
                      used->reason);
    else
        buffer_format(out, " as --symbolize=force asks, and may all be wrong: %s. ", used->reason);
    buffer_add(out, used->opened->debug_explanation ? used->opened->debug_explanation : "");
    if (text_equal(choice->file, "[vdso]"))
        buffer_add(out, "This is the kernel's code for reading the clock, and it names only its entries. ");
    else if (!facts->has_all_names && !facts->has_lines && !facts->debug_fault)
        buffer_add(out,
                   "It is stripped, so only what it exports has a name. Install its debug package, or put an "
                   "unstripped copy in --binary_path. ");
    else if (!facts->has_lines && !facts->debug_fault && !choice->binaries->options.symbols_only)
        buffer_add(out, "For lines and inlined calls, build it with -g. ");
    if (!match_is_usable(used->match))
        return NAMING_FORCED;
    return used->match.kind == MATCH_SUSPECT ? NAMING_DOUBTFUL : NAMING_SOUND;
}

struct mapped_binary choice_explain(const struct choice *choice)
{
    struct mapped_binary result = {.refusal = choice->refused_given ? state_of_refusal(&choice->refused)
                                                                    : NAMING_SOUND};
    struct buffer explanation = {0};
    if (choice->used.opened) {
        if (choice->refused_given)
            explain_refusal(&choice->refused, &explanation);
        result.binary = choice->used.opened->binary;
        result.bias = choice->used.match.placement.bias;
    }
    result.state = result.binary ? explain_use(choice, &explanation) : explain_failure(choice, &explanation);
    buffer_cut(&explanation, explanation.length - 1); /* the space after the last sentence */
    result.explanation = intern_keep(&choice->binaries->texts, explanation.bytes);
    result.error = result.binary ? NULL : result.explanation;
    buffer_free(&explanation);
    return result;
}

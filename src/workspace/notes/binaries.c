/* The notes on where native code got its names, or why it has none. */
#include "ptui/analysis/views/binary_shares.h"
#include "ptui/base/path.h"
#include "topics.h"

enum { MAX_LISTED = 8 };

static const struct {
    const char *id, *title;
} kinds[] = {
    [NAMING_SOUND] = {"binary", "Some names missing"},
    [NAMING_BAD_DEBUG] = {"debug-unreadable", "Unreadable debug information"},
    [NAMING_DOUBTFUL] = {"binary-unverified", "Unverified names"},
    [NAMING_FORCED] = {"binary-mismatch", "Wrong binary, forced"},
    [NAMING_MISMATCH] = {"binary-mismatch", "Wrong binary"},
    [NAMING_UNREADABLE] = {"binary-unreadable", "Unreadable binary"},
    [NAMING_MISSING] = {"binary-missing", "Missing binary"},
    [NAMING_NO_FILE] = {"binary-missing", "Code without a file"},
};

struct scope {
    struct note_writer *writer;
    const struct profile *profile;
    bool is_base, with_summary;
};

static double share(const struct scope *scope, int64_t value)
{
    return scope->is_base ? findings_share_of_base(scope->writer->result, value)
                          : findings_share(scope->writer->result, value);
}

static void add_part(const struct scope *scope, int64_t value)
{
    buffer_format(&scope->writer->text, "%s (%s)", result_in_words(scope->writer->result, value).text,
                  percent_for_people(share(scope, value)).text);
}

/* A base that is another build is expected to refuse the binary that the user named. */
static bool refuses_given(const struct scope *scope, const struct naming *naming)
{
    return naming->refusal != NAMING_SOUND && !scope->is_base;
}

static bool is_used(const struct naming *naming)
{
    return naming->state <= NAMING_FORCED;
}

/* The C library stands at the root of every stack, so a library's cum alone belongs in the summary. */
static enum note_level level_of(const struct scope *scope, const struct binary_share *binary)
{
    const struct naming *naming = binary->naming;
    const bool lacks_flat = share(scope, binary->unnamed_flat) >= worth_warning;
    const bool lacks_callers = naming->is_program && share(scope, binary->unnamed_cum) >= worth_warning;
    bool warns = refuses_given(scope, naming) || naming->state == NAMING_FORCED;
    if (naming->state == NAMING_DOUBTFUL || naming->state == NAMING_BAD_DEBUG)
        warns |= naming->is_program || share(scope, binary->flat) >= worth_warning;
    else if (naming->state == NAMING_MISMATCH || naming->state == NAMING_UNREADABLE)
        warns |= lacks_flat || lacks_callers;
    else if (scope->is_base)
        warns |= lacks_flat;
    else if (naming->state == NAMING_MISSING)
        warns |= lacks_callers && !lacks_flat; /* or the note on code without names has warned */
    const bool is_suspect = is_used(naming) && naming->state != NAMING_SOUND;
    if (warns)
        return NOTE_WARNING;
    return is_suspect || lacks_callers || share(scope, binary->unnamed_flat) >= worth_a_note ? NOTE_ADVICE
                                                                                             : NOTE_SUMMARY;
}

static void note_binary(const struct scope *scope, const struct binary_share *binary)
{
    const struct naming *naming = binary->naming;
    struct buffer *text = &scope->writer->text;
    const char *file = profile_text(scope->profile, scope->profile->mappings.items[naming->mapping].file);
    const char *nameless = naming->is_program && is_used(naming) ? "The program" : "Code of no recorded file";
    buffer_format(text, "%s%s has ", *file ? path_base(file) : nameless,
                  scope->is_base ? ", in the base," : "");
    if (binary->flat) {
        buffer_add(text, "a flat of ");
        add_part(scope, binary->flat);
    } else {
        buffer_add(text, "no flat, but a cum of ");
        add_part(scope, binary->cum);
    }
    const int64_t whole = binary->flat ? binary->flat : binary->cum;
    const int64_t unnamed = binary->flat ? binary->unnamed_flat : binary->unnamed_cum;
    if (unnamed && unnamed == whole && !is_used(naming)) {
        buffer_add(text, ", without names");
    } else if (unnamed) {
        buffer_add(text, binary->flat ? "; names are missing for " : "; some names are missing in ");
        add_part(scope, unnamed);
    } else if (binary->unnamed_cum) {
        buffer_add(text, "; some callers in it have no name");
    }
    buffer_format(text, ". %s", naming->explanation);
    const enum naming_state state = refuses_given(scope, naming) ? naming->refusal : naming->state;
    const enum note_level level = level_of(scope, binary);
    struct note *note = note_add(scope->writer, kinds[state].id, level,
                                 level == NOTE_SUMMARY ? "Binary" : kinds[state].title);
    note->value = binary->flat;
    note->has_value = note->of_stacks = true;
}

static void note_lumps(const struct scope *scope, const struct binary_shares *shares)
{
    if (shares->lumped_location == NONE || share(scope, shares->lumped) < worth_a_note)
        return;
    const struct profile *profile = scope->profile;
    const struct frame *frame = &profile->frames.items[profile->frame_starts.items[shares->lumped_location]];
    const struct function *marker = &profile->functions.items[frame->function];
    add_part(scope, shares->lumped);
    buffer_format(
        &scope->writer->text,
        "%s is charged to %s, which is no function: the linker marks an edge of the program's code with it. "
        "The tool that wrote this "
        "profile had a stripped or wrong binary, and took the nearest symbol for each address, so other "
        "names may be wrong too. Or the code lay outside the binary, in a library or made at run time. %s",
        scope->is_base ? " of the base" : "",
        profile_text(profile, marker->name ? marker->name : marker->system_name),
        profile->locations.items[shares->lumped_location].address
            ? "Name the unstripped binary before the profile, and ptui names the addresses anew."
            : "The addresses were not kept: open the original recording with the unstripped binary, or "
              "record again.");
    struct note *note = note_add(scope->writer, "lumped",
                                 share(scope, shares->lumped) >= worth_warning ? NOTE_WARNING : NOTE_ADVICE,
                                 "Not a function");
    note->value = shares->lumped;
    note->has_value = note->of_stacks = true;
}

static void note_profile(const struct scope *scope, const struct task *task)
{
    struct binary_shares shares =
        binary_shares_measure(scope->writer->result, scope->profile, scope->with_summary, task);
    note_lumps(scope, &shares);
    size_t listed = 0;
    for (size_t i = 0; i < shares.binaries.count; i++) {
        const struct binary_share *binary = &shares.binaries.items[i];
        const enum note_level level = level_of(scope, binary);
        if (level != NOTE_WARNING && (listed >= MAX_LISTED || share(scope, binary->cum) < worth_a_note))
            continue;
        listed++;
        if (level != NOTE_SUMMARY || scope->with_summary)
            note_binary(scope, binary);
    }
    binary_shares_free(&shares);
}

void binaries_write(struct note_writer *writer, bool with_summary, const struct task *task)
{
    note_profile(&(struct scope){writer, writer->summary->subject, false, with_summary}, task);
    if (writer->summary->base && writer->summary->base != writer->summary->subject)
        note_profile(&(struct scope){writer, writer->summary->base, true, with_summary}, task);
}

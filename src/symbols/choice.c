/* Choosing a mapping's binary among the files that might be it. */
#include "choice.h"

#include <sys/stat.h>

#include "symbols/object/build_id.h"

static bool has_code(const struct candidate *candidate)
{
    return candidate->opened && binary_facts(candidate->opened->binary)->has_code;
}

static bool is_better(const struct candidate *candidate, const struct candidate *best)
{
    return !best->opened || candidate->match.kind < best->match.kind ||
           (candidate->match.kind == best->match.kind && has_code(candidate) && !has_code(best));
}

static bool is_settled(const struct choice *choice)
{
    return has_code(&choice->used) && choice->used.match.kind != MATCH_SUSPECT;
}

/* A small change can leave every sampled address on an instruction. Only the file at the recorded path is
 * asked its age, since a copy is always newer. */
static bool was_replaced(const struct choice *choice, const struct opened_file *opened)
{
    struct stat status;
    return choice->binaries->written && stat(choice->file, &status) == 0 &&
           status.st_mtime > choice->binaries->written &&
           binaries_open(choice->binaries, choice->file) == opened;
}

static void consider(struct choice *choice, const char *path, bool is_chosen)
{
    struct binaries *binaries = choice->binaries;
    struct opened_file *opened = path ? binaries_open(binaries, path) : NULL;
    if (!opened || (!opened->binary && !opened->fault) || opened == choice->refused.opened)
        return;
    struct candidate candidate = {
        opened, intern_keep(&binaries->texts, path), opened->fault, {MATCH_OTHER_MACHINE}};
    if (opened->binary) {
        struct buffer reason = {0};
        candidate.match = match_binary(&binaries->addresses, choice->profile, choice->mapping, opened->binary,
                                       is_chosen, &reason);
        candidate.reason = intern_keep(&binaries->texts, buffer_text(&reason));
        if ((candidate.match.kind == MATCH_CONFIRMED || candidate.match.kind == MATCH_UNVERIFIED) &&
            was_replaced(choice, opened)) {
            candidate.match.kind = MATCH_SUSPECT;
            candidate.reason = "it is newer than the profile, and there is no build id to compare";
        }
        buffer_free(&reason);
    }
    if (match_is_usable(candidate.match) && is_better(&candidate, &choice->used))
        choice->used = candidate;
    else if (!match_is_usable(candidate.match) && !choice->refused.opened)
        choice->refused = candidate;
}

static bool is_for_given(const struct choice *choice)
{
    struct binaries *binaries = choice->binaries;
    if (!binaries->options.binary)
        return false;
    const struct binary *given = binaries_open(binaries, binaries->options.binary)->binary;
    if (given && build_id_matches(binary_facts(given), choice->build_id))
        return true;
    const uint32_t target = binaries_target(binaries, choice->profile);
    const struct mapping *mappings = choice->profile->mappings.items;
    return target == choice->mapping ||
           (mappings[target].file && mappings[target].file == mappings[choice->mapping].file);
}

static bool can_force(const struct choice *choice)
{
    return choice->binaries->options.force && candidate_can_be_forced(&choice->refused);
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
        choice->refused = (struct candidate){0}; /* another kernel's vDSO is not worth a word */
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

static void complete_with_debug_file(const struct choice *choice)
{
    struct binaries *binaries = choice->binaries;
    struct opened_file *opened = choice->used.opened;
    const struct binary_facts *facts = binary_facts(opened->binary);
    if (opened->debug_explanation)
        return;
    struct buffer explanation = {0};
    if (!facts->has_all_names || (!facts->has_lines && !binaries->options.symbols_only) ||
        (*facts->go_build_id && *facts->debug_link))
        search_debug_file(&binaries->search, opened->binary, choice->file, &explanation);
    if (explanation.length || !task_cancelled(binaries->search.task))
        opened->debug_explanation = intern_keep(&binaries->texts, buffer_text(&explanation));
    buffer_free(&explanation);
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
    if (choice.used.opened)
        complete_with_debug_file(&choice);
    return choice_explain(&choice);
}

/* Each function and each binary gets a verdict once; a frame's origin is put together from the two. */
#include "ptui/runtimes/origins.h"

#include "judge.h"
#include "ptui/base/path.h"
#include "ptui/base/regex.h"
#include "ptui/base/text.h"
#include "ptui/profile/nameless.h"
#include "ptui/runtimes/names.h"

enum {
    DESCRIPTION_WIDTH = 50,
    DESCRIBED_PARTS = 3,
    POLLED = 2000, /* stacks or frames: enough to find the commonest of anything */
};

static const struct verdict *binary_of(const struct origins *origins, uint32_t frame)
{
    const struct profile *profile = origins->profile;
    const uint32_t mapping = profile->locations.items[profile->frames.items[frame].location].mapping;
    return mapping == NONE ? &origins->unmapped : &origins->mappings[mapping];
}

/* Unlike origins_of_frame, this ignores the pattern and leaves the user's code its library. */
static inline struct origin guess_of_frame(const struct origins *origins, uint32_t frame)
{
    const uint32_t function = origins->profile->frames.items[frame].function;
    const struct verdict *binary = binary_of(origins, frame);
    if (function == NONE || frame_delimited_start(origins->profile, &origins->profile->frames.items[frame]))
        return binary->is_settled ? binary->origin : origins->unmapped.origin;
    const struct verdict *named = &origins->functions[function];
    /* The kernel has a memcpy of its own, and no name or source path makes its code the user's. */
    const bool in_kernel = binary->origin.cause == CAUSE_SYSTEM_CALLS &&
                           (named->origin.owner != OWNER_RUNTIME || named->origin.cause >= CAUSE_COPYING);
    if (!binary->is_settled || (named->is_settled && !in_kernel))
        return named->origin;
    const bool has_package = named->origin.owner == OWNER_USER && named->origin.library;
    return binary->origin.owner == OWNER_USER && has_package ? named->origin : binary->origin;
}

struct origin origins_of_frame(const struct origins *origins, uint32_t frame)
{
    static const struct origin users = {OWNER_USER, CAUSE_NONE, NULL};
    const struct origin guess = guess_of_frame(origins, frame);
    if (!origins->has_pattern)
        return guess.owner == OWNER_USER ? users : guess;
    const uint32_t function = origins->profile->frames.items[frame].function;
    if (binary_of(origins, frame)->is_chosen || (function != NONE && origins->functions[function].is_chosen))
        return users;
    if (guess.owner != OWNER_USER)
        return guess;
    return (struct origin){OWNER_LIBRARY, CAUSE_NONE, guess.library ? guess.library : "other code"};
}

static bool has_user_code(const struct origins *origins)
{
    for (uint32_t frame = 0; frame < origins->profile->frames.count; frame++)
        if (origins_of_frame(origins, frame).owner == OWNER_USER)
            return true;
    return false;
}

/* Adds to the description. A text that is too long loses its start, which says the least. */
static void describe(struct origins *origins, const char *text, size_t room)
{
    if (strlen(text) > room) {
        buffer_add(&origins->description, "...");
        text += strlen(text) - room + strlen("...");
        while (((unsigned char)*text & 0xc0) == 0x80)
            text++;
    }
    buffer_add(&origins->description, text);
}

struct poll {
    struct intern names;
    index_vec votes;
};

/* Returns the name's place among the votes. */
static uint32_t poll_vote(struct poll *poll, const char *name)
{
    const uint32_t id = intern_add_text(&poll->names, name);
    if (id == poll->votes.count)
        vec_push(&poll->votes, 0);
    poll->votes.items[id]++;
    return id;
}

/* Returns the name with the most votes and takes it out of the running; NULL when none is left. */
static const char *poll_take(struct poll *poll)
{
    uint32_t best = NONE;
    for (uint32_t id = 0; id < poll->votes.count; id++)
        if (poll->votes.items[id] > (best == NONE ? 0 : poll->votes.items[best]))
            best = id;
    if (best == NONE)
        return NULL;
    poll->votes.items[best] = 0;
    return intern_text(&poll->names, best);
}

static void poll_free(struct poll *poll)
{
    intern_free(&poll->names);
    vec_free(&poll->votes);
}

static const char *outermost_library(const struct origins *origins, uint32_t sample)
{
    const struct profile *profile = origins->profile;
    for (uint32_t at = profile->stack_starts.items[sample + 1]; at-- > profile->stack_starts.items[sample];) {
        const uint32_t location = profile->stacks.items[at];
        const struct origin origin = guess_of_frame(origins, profile->frame_starts.items[location + 1] - 1);
        if (origin.owner == OWNER_LIBRARY && origin.library != origins->unmapped.origin.library)
            return origin.library;
    }
    return NULL;
}

static void adopt(struct verdict *verdicts, size_t count, const char *library)
{
    for (size_t at = 0; at < count; at++)
        if (verdicts[at].origin.library == library)
            verdicts[at].origin.owner = OWNER_USER;
}

/* A program that is installed like a library is the one that calls the others. */
static void adopt_likeliest_library(struct origins *origins)
{
    const struct profile *profile = origins->profile;
    struct poll poll = {0};
    const size_t samples = profile_sample_count(profile);
    for (size_t sample = 0; sample < samples; sample += 1 + samples / POLLED) {
        const char *library = outermost_library(origins, (uint32_t)sample);
        if (library)
            poll_vote(&poll, library);
    }
    const char *library = intern_keep(&origins->libraries, poll_take(&poll));
    if (library) {
        static const char provisional[] = " (likeliest library)";
        adopt(origins->functions, profile->functions.count, library);
        adopt(origins->mappings, profile->mappings.count, library);
        describe(origins, library, DESCRIPTION_WIDTH - strlen(provisional));
        buffer_add(&origins->description, provisional);
    }
    poll_free(&poll);
}

/* Sets `out` to the package, directory or file that a function belongs to, or to nothing. */
static void find_home(const struct profile *profile, uint32_t function, struct buffer *out)
{
    const char *file = profile_text(profile, profile->functions.items[function].file);
    name_package(out, profile_text(profile, profile->functions.items[function].name), file);
    if (!out->length && strchr(file, '.'))
        buffer_add(out, file);
}

static void poll_user_code(const struct origins *origins, struct poll *poll)
{
    const struct profile *profile = origins->profile;
    struct buffer home = {0};
    uint32_t seen = 0, choice = 0;
    const char *previous = NULL;
    for (uint32_t frame = 0; frame < profile->frames.count && seen < POLLED; frame++) {
        const struct origin origin = guess_of_frame(origins, frame);
        const uint32_t function = profile->frames.items[frame].function;
        if (origin.owner != OWNER_USER)
            continue;
        if (origin.library && origin.library == previous) {
            poll->votes.items[choice]++;
            continue;
        }
        seen++;
        previous = origin.library;
        if (origin.library) {
            choice = poll_vote(poll, origin.library);
        } else if (function != NONE && !frame_delimited_start(profile, &profile->frames.items[frame])) {
            find_home(profile, function, &home);
            if (home.length)
                poll_vote(poll, path_base(buffer_text(&home)));
        }
    }
    buffer_free(&home);
}

static void describe_guess(struct origins *origins)
{
    struct buffer *description = &origins->description;
    struct poll poll = {0};
    poll_user_code(origins, &poll);
    if (intern_find_text(&poll.names, "main") != NONE)
        buffer_add(description, "main");
    const char *part;
    for (int parts = 0; (part = poll_take(&poll));) {
        if (!*part || strcmp(part, "main") == 0)
            continue;
        if (parts++ && (parts > DESCRIBED_PARTS ||
                        description->length + strlen(part) + strlen(", , ...") > DESCRIPTION_WIDTH)) {
            buffer_add(description, ", ...");
            break;
        }
        buffer_add(description, description->length ? ", " : "");
        describe(origins, part, DESCRIPTION_WIDTH - description->length);
    }
    if (!description->length)
        buffer_add(description, "all but known libraries");
    poll_free(&poll);
}

static void choose_functions(struct origins *origins, struct regex *regex)
{
    const struct profile *profile = origins->profile;
    uint32_t *file_matches = memory_indexes(intern_count(&profile->strings));
    struct buffer home = {0};
    for (uint32_t at = 0; at < profile->functions.count; at++) {
        const struct function *function = &profile->functions.items[at];
        struct verdict *verdict = &origins->functions[at];
        if (file_matches[function->file] == NONE)
            file_matches[function->file] =
                function->file && regex_matches(regex, profile_text(profile, function->file));
        verdict->is_chosen =
            file_matches[function->file] || regex_matches(regex, profile_text(profile, function->name));
        if (verdict->is_chosen || verdict->origin.owner != OWNER_USER)
            continue;
        find_home(profile, at, &home);
        if (home.length)
            verdict->origin.library = intern_keep(&origins->libraries, buffer_text(&home));
    }
    buffer_free(&home);
    free(file_matches);
}

static bool apply_pattern(struct origins *origins, const char *pattern, struct error *error)
{
    const struct profile *profile = origins->profile;
    struct regex *regex = regex_compile(pattern, error);
    if (!regex)
        return false;
    origins->has_pattern = true;
    choose_functions(origins, regex);
    for (size_t at = 0; at < profile->mappings.count; at++) {
        const uint32_t file = profile->mappings.items[at].file;
        origins->mappings[at].is_chosen = file && regex_matches(regex, profile_text(profile, file));
    }
    if (has_user_code(origins))
        describe(origins, pattern, DESCRIPTION_WIDTH);
    const bool is_complete = regex_check(regex, error);
    regex_free(regex);
    return is_complete;
}

struct origins *origins_find(const struct profile *profile, const char *pattern, struct error *error)
{
    struct origins *origins = memory_zeroed(1, sizeof *origins);
    origins->profile = profile;
    origins->functions = memory_zeroed(profile->functions.count, sizeof *origins->functions);
    origins->mappings = memory_zeroed(profile->mappings.count, sizeof *origins->mappings);
    origins->unmapped.origin = (struct origin){OWNER_LIBRARY, CAUSE_NONE, ORIGIN_UNKNOWN};
    judge_profile(origins);
    if (pattern) {
        if (apply_pattern(origins, pattern, error))
            return origins;
        origins_free(origins);
        return NULL;
    }
    if (has_user_code(origins))
        describe_guess(origins);
    else
        adopt_likeliest_library(origins);
    return origins;
}

const char *origins_describe(const struct origins *origins)
{
    return buffer_text(&origins->description);
}

void origins_free(struct origins *origins)
{
    if (!origins)
        return;
    free(origins->functions);
    free(origins->mappings);
    intern_free(&origins->libraries);
    for (size_t i = 0; i < VOCABULARIES; i++)
        lexicon_free(&origins->lexicons[i]);
    buffer_free(&origins->description);
    buffer_free(&origins->scratch);
    free(origins);
}

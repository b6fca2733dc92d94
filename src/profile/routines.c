#include "ptui/profile/routines.h"

#include "ptui/base/idmap.h"
#include "ptui/base/text.h"

/* Compares letters alone, since producers differ in brackets, case and counts: "<2 frames omitted>". */
static bool names_a_gap(const char *name)
{
    static const char markers[] = "truncated truncatedframes truncatedstack stacktruncated incomplete "
                                  "frameomitted framesomitted";
    char letters[sizeof "truncatedframes"];
    size_t length = 0;
    for (; *name; name++) {
        const char letter = (char)(*name | ('a' - 'A'));
        if (letter < 'a' || letter > 'z')
            continue;
        if (length == sizeof letters)
            return false;
        letters[length++] = letter;
        /* Nearly every name ends here. */
        if (length == 1 ? letter != 't' && letter != 's' && letter != 'i' && letter != 'f'
                        : length == 3 && !text_among("tru sta inc fra", letters, length))
            return false;
    }
    return length && text_among(markers, letters, length);
}

/* Some who write pprof files give the sampled line as the first. */
static uint64_t definition_of(const struct profile *profile, const struct function *function)
{
    return idmap_pair(function->home ? function->home : function->file,
                      profile->has_pprof_names ? 0 : (uint32_t)function->start_line);
}

struct routines routines_number(const struct profile *profile)
{
    struct routines routines = {
        .of_frame = memory_indexes(profile->frames.count),
        .is_marker = memory_zeroed(profile->functions.count + profile->frames.count, sizeof(bool)),
    };
    uint32_t *of_function = memory_indexes(profile->functions.count);
    uint32_t *first_named = memory_indexes(intern_count(&profile->strings)); /* spares most names the table */
    struct idmap names = {0}, definitions = {0}, addresses = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        if (!function->name)
            continue;
        if (first_named[function->name] == NONE)
            first_named[function->name] = (uint32_t)i;
        const uint32_t first = first_named[function->name];
        const uint64_t definition = definition_of(profile, function);
        if (first == i)
            of_function[i] = routines.count;
        else if (definition_of(profile, &profile->functions.items[first]) == definition)
            of_function[i] = of_function[first];
        else
            of_function[i] = idmap_add(
                &names, idmap_pair(function->name, idmap_add(&definitions, definition, (uint32_t)i)),
                routines.count);
        if (of_function[i] == routines.count)
            routines.is_marker[routines.count++] = names_a_gap(profile_text(profile, function->name));
    }
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        uint32_t routine = frame->function == NONE ? NONE : of_function[frame->function];
        if (routine == NONE) {
            const uint64_t address = profile->locations.items[frame->location].address;
            routine = address ? idmap_add(&addresses, address, routines.count) : routines.count;
            routines.count += routine == routines.count;
        }
        routines.of_frame[i] = routine;
    }
    idmap_free(&addresses);
    idmap_free(&definitions);
    idmap_free(&names);
    free(first_named);
    free(of_function);
    return routines;
}

void routines_free(struct routines *routines)
{
    free(routines->of_frame);
    free(routines->is_marker);
}

void routines_trace(const struct routines *routines, const struct profile *profile, uint32_t sample,
                    index_vec *path)
{
    const uint32_t *starts = profile->frame_starts.items;
    path->count = 0;
    for (uint32_t at = profile->stack_starts.items[sample + 1]; at > profile->stack_starts.items[sample];
         at--) {
        const uint32_t location = profile->stacks.items[at - 1];
        for (uint32_t frame = starts[location + 1]; frame > starts[location]; frame--)
            if (path->count || !routines->is_marker[routines->of_frame[frame - 1]])
                vec_push(path, frame - 1);
    }
}

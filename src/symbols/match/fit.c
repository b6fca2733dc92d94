#include "fit.h"

#include <elf.h>
#include <inttypes.h>

#include "symbols/object/build_id.h"

/* By chance, an address follows a call about as often as three in a row start instructions. */
enum { CALL_WEIGHT = 3, ENOUGH_SUPPORT = 6, AMPLE_SUPPORT = 15 };

static bool has_callers(const struct profile *profile)
{
    return profile->stacks.count > profile_sample_count(profile);
}

/* Signals and broken stacks leave a few odd addresses in the right binary too, so one proves nothing. */
static bool is_refuted(const struct testimony *said, const struct profile *profile, bool is_go,
                       struct buffer *reason)
{
    const uint32_t callers = said->after_call + said->after_other;
    if (said->outside &&
        (said->outside == said->addresses || (said->outside >= 2 && said->outside * 32 >= said->addresses)))
        buffer_format(reason, "%" PRIu32 " of %" PRIu32 " sampled addresses lie outside its code",
                      said->outside, said->addresses);
    else if ((said->after_other >= 2 && !said->after_call) ||
             (is_go && said->after_other > 8 * said->after_call + 1) ||
             (said->rooted_after_other >= 2 && said->rooted_after_other * 5 >= callers))
        buffer_format(reason, "%" PRIu32 " of %" PRIu32 " return addresses follow no call in it",
                      said->after_other, callers);
    else if (said->misaligned >= 2 && said->misaligned * 32 >= said->addresses && has_callers(profile))
        buffer_format(reason,
                      "%" PRIu32 " of %" PRIu32 " sampled addresses fall in the middle of its instructions",
                      said->misaligned, said->addresses);
    return reason->length > 0;
}

static enum fit_kind weigh(struct testimony said, const struct profile *profile,
                           const struct binary_facts *facts, struct placement placement, bool is_chosen,
                           struct buffer *reason)
{
    if (is_refuted(&said, profile, *facts->go_build_id, reason))
        return FIT_OTHER_BUILD;
    const uint32_t odd = said.outside + said.misaligned + said.rooted_after_other;
    const bool is_doubtful = odd && odd * 10 >= said.addresses;
    const uint32_t support = said.after_call * CALL_WEIGHT + said.aligned;
    const bool is_supported = !is_doubtful && support >= ENOUGH_SUPPORT;
    /* A program may map only a part of its code, so a difference in size alone does not settle it. */
    if (!placement.has_same_size && !(is_supported && (is_chosen || (!odd && support >= AMPLE_SUPPORT)))) {
        buffer_add(reason, "its code has another size than the profile recorded");
        return is_chosen && !(is_doubtful && has_callers(profile)) ? FIT_DOUBTFUL : FIT_OTHER_BUILD;
    }
    if (is_doubtful) {
        buffer_format(reason, "its code does not explain %" PRIu32 " of %" PRIu32 " sampled addresses",
                      odd < said.addresses ? odd : said.addresses, said.addresses);
        return FIT_DOUBTFUL;
    }
    buffer_add(reason,
               is_supported ? "the sampled addresses fit its code" : "only its layout could be checked");
    return is_supported ? FIT_CONFIRMED : FIT_UNVERIFIED;
}

static const char *other_machine(struct survey *survey, const struct profile *profile, uint32_t mapping,
                                 uint16_t machine)
{
    survey_mappings(survey, profile);
    const char *other = survey_other_machine(survey, machine);
    const bool is_narrow = machine == EM_386 || machine == EM_ARM || machine == EM_PPC;
    return !other && is_narrow && profile->mappings.items[mapping].start > UINT32_MAX ? "a 64-bit processor"
                                                                                      : other;
}

/* Node maps a part of its own code a second time, near what it compiles. */
static bool is_mapped_in_place(struct survey *survey, const struct profile *profile, uint32_t mapping,
                               struct binary *binary)
{
    enum { MOST_TRIED = 256 };
    const index_vec *others = survey_same_file(survey, profile, mapping);
    for (size_t i = 0; i < others->count && i < MOST_TRIED; i++) {
        const struct placement placement =
            placement_find(binary, &profile->mappings.items[others->items[i]], "");
        if (placement.is_possible && !placement.bias && placement.has_same_size)
            return true;
    }
    return false;
}

struct fit fit_judge(struct survey *survey, const struct profile *profile, uint32_t mapping,
                     struct binary *binary, bool is_chosen, struct buffer *reason)
{
    const struct binary_facts *facts = binary_facts(binary);
    const struct mapping *mapped = &profile->mappings.items[mapping];
    const char *id = mapping_build_id(profile, mapping);
    const char *own_id = strchr(id, '/') ? facts->go_build_id : facts->build_id;
    const bool has_id = binary_has_id(binary, id);
    const char *machine = has_id ? NULL : other_machine(survey, profile, mapping, facts->machine);
    struct fit fit = {FIT_OTHER_BUILD, placement_find(binary, mapped, profile_text(profile, mapped->file))};
    const bool has_moved = facts->type == ET_EXEC && fit.placement.bias && !binary_is_kernel(binary);
    buffer_cut(reason, 0);
    if (machine) {
        buffer_format(reason, "it is for %s, and the profile is from %s", facts->machine_name, machine);
        fit.kind = FIT_OTHER_MACHINE;
    } else if (!has_id && *id && *own_id) {
        buffer_format(reason, "its build id is %s, and the profile's is %s", own_id, id);
    } else if (!fit.placement.is_possible ||
               (!has_id && has_moved && !is_mapped_in_place(survey, profile, mapping, binary))) {
        buffer_add(reason, "it has no code where the profile recorded some");
    } else if (has_id) {
        buffer_add(reason, "its build id is the profile's");
        fit.kind = FIT_SAME_ID;
    } else {
        fit.placement.has_same_size |= has_moved;
        struct testimony said = testimony_take(survey, profile, mapping, binary, fit.placement.bias);
        /* An invented mapping holds the addresses of the libraries too. */
        if (mapping_is_invented(mapped) && said.outside < said.addresses) {
            said.addresses -= said.outside;
            said.outside = 0;
        }
        fit.kind = weigh(said, profile, facts, fit.placement, is_chosen, reason);
        if (profile->is_from_elsewhere && !is_chosen &&
            (fit.kind == FIT_UNVERIFIED || fit.kind == FIT_DOUBTFUL)) {
            buffer_cut(reason, 0);
            buffer_add(reason, "the profile is from another machine, and has no build id to compare");
            fit.kind = FIT_OTHER_BUILD;
        }
    }
    return fit;
}

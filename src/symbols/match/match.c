#include "match.h"

#include <elf.h>
#include <inttypes.h>

#include "code_check.h"
#include "symbols/object/build_id.h"

/* By chance, an address follows a call about as often as three in a row start instructions. */
enum { CALL_WEIGHT = 3, ENOUGH_SUPPORT = 6, AMPLE_SUPPORT = 15 };

static bool has_callers(const struct profile *profile)
{
    return profile->stacks.count > profile_sample_count(profile);
}

/* Signals and broken stacks leave a few odd addresses in the right binary too, so one proves nothing. */
static bool is_mismatch(const struct code_check *check, const struct profile *profile, bool is_go,
                        struct buffer *reason)
{
    const uint32_t callers = check->after_call + check->after_other;
    if (check->outside && (check->outside == check->addresses ||
                           (check->outside >= 2 && check->outside * 32 >= check->addresses)))
        buffer_format(reason, "%" PRIu32 " of %" PRIu32 " sampled addresses lie outside its code",
                      check->outside, check->addresses);
    else if ((check->after_other >= 2 && !check->after_call) ||
             (is_go && check->after_other > 8 * check->after_call + 1) ||
             (check->inner_after_other >= 2 && check->inner_after_other * 5 >= callers))
        buffer_format(reason, "%" PRIu32 " of %" PRIu32 " return addresses follow no call in it",
                      check->after_other, callers);
    else if (check->misaligned >= 2 && check->misaligned * 32 >= check->addresses && has_callers(profile))
        buffer_format(reason,
                      "%" PRIu32 " of %" PRIu32 " sampled addresses fall in the middle of its instructions",
                      check->misaligned, check->addresses);
    return reason->length > 0;
}

static enum match_kind classify(struct code_check check, const struct profile *profile,
                                const struct binary_facts *facts, struct placement placement, bool is_chosen,
                                struct buffer *reason)
{
    if (is_mismatch(&check, profile, *facts->go_build_id, reason))
        return MATCH_OTHER_BUILD;
    const uint32_t odd = check.outside + check.misaligned + check.inner_after_other;
    const bool is_suspect = odd && odd * 10 >= check.addresses;
    const uint32_t support = check.after_call * CALL_WEIGHT + check.aligned;
    const bool is_supported = !is_suspect && support >= ENOUGH_SUPPORT;
    /* A program may map only a part of its code, so a difference in size alone does not settle it. */
    if (!placement.has_same_size && !(is_supported && (is_chosen || (!odd && support >= AMPLE_SUPPORT)))) {
        buffer_add(reason, "its code has another size than the profile recorded");
        return is_chosen && !(is_suspect && has_callers(profile)) ? MATCH_SUSPECT : MATCH_OTHER_BUILD;
    }
    if (is_suspect) {
        buffer_format(reason, "its code does not explain %" PRIu32 " of %" PRIu32 " sampled addresses",
                      odd < check.addresses ? odd : check.addresses, check.addresses);
        return MATCH_SUSPECT;
    }
    buffer_add(reason,
               is_supported ? "the sampled addresses fit its code" : "only its layout could be checked");
    return is_supported ? MATCH_CONFIRMED : MATCH_UNVERIFIED;
}

static const char *other_machine(struct address_index *index, const struct profile *profile, uint32_t mapping,
                                 uint16_t machine)
{
    address_index_add_mappings(index, profile);
    const char *other = address_index_other_machine(index, machine);
    const bool is_narrow = machine == EM_386 || machine == EM_ARM || machine == EM_PPC;
    return !other && is_narrow && profile->mappings.items[mapping].start > UINT32_MAX ? "a 64-bit processor"
                                                                                      : other;
}

/* Node maps a part of its own code a second time, near what it compiles. */
static bool is_mapped_in_place(struct address_index *index, const struct profile *profile, uint32_t mapping,
                               struct binary *binary)
{
    enum { MOST_TRIED = 256 };
    const index_vec *others = address_index_same_file(index, profile, mapping);
    for (size_t i = 0; i < others->count && i < MOST_TRIED; i++) {
        const struct placement placement =
            placement_find(binary, &profile->mappings.items[others->items[i]], "");
        if (placement.is_possible && !placement.bias && placement.has_same_size)
            return true;
    }
    return false;
}

struct match match_binary(struct address_index *index, const struct profile *profile, uint32_t mapping,
                          struct binary *binary, bool is_chosen, struct buffer *reason)
{
    const struct binary_facts *facts = binary_facts(binary);
    const struct mapping *mapped = &profile->mappings.items[mapping];
    const char *id = mapping_build_id(profile, mapping);
    const char *own_id = strchr(id, '/') ? facts->go_build_id : facts->build_id;
    const bool has_id = build_id_matches(facts, id);
    const char *machine = has_id ? NULL : other_machine(index, profile, mapping, facts->machine);
    struct match match = {MATCH_OTHER_BUILD,
                          placement_find(binary, mapped, profile_text(profile, mapped->file))};
    const bool has_moved = facts->type == ET_EXEC && match.placement.bias && !binary_is_kernel(binary);
    buffer_cut(reason, 0);
    if (machine) {
        buffer_format(reason, "it is for %s, and the profile is from %s", facts->machine_name, machine);
        match.kind = MATCH_OTHER_MACHINE;
    } else if (!has_id && *id && *own_id) {
        buffer_format(reason, "its build id is %s, and the profile's is %s", own_id, id);
    } else if (!match.placement.is_possible ||
               (!has_id && has_moved && !is_mapped_in_place(index, profile, mapping, binary))) {
        buffer_add(reason, "it has no code where the profile recorded some");
    } else if (has_id) {
        buffer_add(reason, "its build id is the profile's");
        match.kind = MATCH_SAME_ID;
    } else {
        match.placement.has_same_size |= has_moved;
        struct code_check check = code_check_run(index, profile, mapping, binary, match.placement.bias);
        /* A fake mapping holds the addresses of the libraries too. */
        if (mapping_is_fake(mapped) && check.outside < check.addresses) {
            check.addresses -= check.outside;
            check.outside = 0;
        }
        match.kind = classify(check, profile, facts, match.placement, is_chosen, reason);
        if (profile->is_from_elsewhere && !is_chosen &&
            (match.kind == MATCH_UNVERIFIED || match.kind == MATCH_SUSPECT)) {
            buffer_cut(reason, 0);
            buffer_add(reason, "the profile is from another machine, and has no build id to compare");
            match.kind = MATCH_OTHER_BUILD;
        }
    }
    return match;
}

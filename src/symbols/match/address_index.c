#include "address_index.h"

#include <elf.h>

#include "bias.h"
#include "ptui/base/text.h"

static const struct {
    const char *directory, *loader, *name;
    uint16_t machine;
} machines[] = {
    {"/lib/x86_64-linux-gnu/", "/ld-linux-x86-64.so", "x86-64", EM_X86_64},
    {"/lib/aarch64-linux-gnu/", "/ld-linux-aarch64.so", "AArch64", EM_AARCH64},
    {"/lib/i386-linux-gnu/", "/ld-musl-i386.so", "32-bit x86", EM_386},
    {"/lib/arm-linux-gnueabi", "/ld-linux-armhf.so", "32-bit ARM", EM_ARM},
    {"/lib/riscv64-linux-gnu/", "/ld-linux-riscv64", "RISC-V", EM_RISCV},
    {"/lib/powerpc64le-linux-gnu/", "/ld-musl-powerpc64", "64-bit PowerPC", EM_PPC64},
    {"[vsyscall]", "/ld-musl-x86_64.so", "x86-64", EM_X86_64},
};

static void switch_profile(struct address_index *index, const struct profile *profile)
{
    if (index->profile != profile || index->samples_seen > profile_sample_count(profile) ||
        index->mappings_seen > profile->mappings.count || index->uses.count > profile->locations.count)
        address_index_free(index);
    index->profile = profile;
}

static void detect_machines(struct address_index *index, const char *file)
{
    for (uint32_t i = 0; i < COUNT_OF(machines); i++) {
        bool is_new = strstr(file, machines[i].directory) || strstr(file, machines[i].loader);
        for (size_t at = 0; is_new && at < index->machines.count; at++)
            is_new = index->machines.items[at] != i;
        if (is_new)
            vec_push(&index->machines, i);
    }
}

void address_index_add_mappings(struct address_index *index, const struct profile *profile)
{
    switch_profile(index, profile);
    for (; index->mappings_seen < profile->mappings.count; index->mappings_seen++) {
        const uint32_t mapping = index->mappings_seen, file = profile->mappings.items[mapping].file;
        vec_push(&index->locations, (index_vec){0});
        const uint32_t number = idmap_add(&index->files, file, (uint32_t)index->by_file.count);
        if (number == index->by_file.count) {
            vec_push(&index->by_file, (index_vec){0});
            detect_machines(index, profile_text(profile, file));
        }
        vec_push(&index->by_file.items[number], mapping);
        if (text_starts(profile_text(profile, file), KERNEL_FILE))
            vec_push(&index->kernels, mapping);
    }
}

uint32_t address_index_kernel(struct address_index *index, const struct profile *profile)
{
    address_index_add_mappings(index, profile);
    return index->kernels.count ? index->kernels.items[0] : NONE;
}

const index_vec *address_index_same_file(struct address_index *index, const struct profile *profile,
                                         uint32_t mapping)
{
    address_index_add_mappings(index, profile);
    static const index_vec none = {0};
    const uint32_t number = idmap_get(&index->files, profile->mappings.items[mapping].file);
    return number == NONE ? &none : &index->by_file.items[number];
}

const char *address_index_other_machine(const struct address_index *index, uint16_t machine)
{
    for (size_t at = 0; at < index->machines.count; at++)
        if (machines[index->machines.items[at]].machine == machine)
            return NULL;
    return index->machines.count ? machines[index->machines.items[0]].name : NULL;
}

static bool is_in_a_file(const struct profile *profile, uint32_t location, uint32_t own_mapping)
{
    const uint32_t mapping = profile->locations.items[location].mapping;
    return mapping == own_mapping || (mapping != NONE && profile->mappings.items[mapping].file);
}

static void add_frame(struct address_index *index, const uint32_t *stack, uint32_t depth, uint32_t at)
{
    const struct profile *profile = index->profile;
    const struct location *location = &profile->locations.items[stack[at]];
    const struct location *callee = at ? &profile->locations.items[stack[at - 1]] : NULL;
    /* Unwinders repeat the leaf, and some profilers repeat an address for each call inlined there. */
    if (location->mapping >= index->locations.count || !location->address ||
        (callee && callee->address - location->address <= 1))
        return;
    /* The kernel is entered at any instruction, not by a call. */
    if (callee && callee->address >> 63 > location->address >> 63)
        callee = NULL;
    struct address_use *use = &index->uses.items[stack[at]];
    if (!use->seen_as)
        vec_push(&index->locations.items[location->mapping], stack[at]);
    use->seen_as |= callee ? SEEN_AS_CALLER : SEEN_AS_LEAF;
    if (callee && callee->mapping == location->mapping)
        use->inner_callee = stack[at - 1];
    if (callee && at + 1 < depth && is_in_a_file(profile, stack[at + 1], location->mapping))
        use->seen_as |= SEEN_AS_INNER_CALLER;
}

void address_index_add_samples(struct address_index *index, const struct profile *profile)
{
    address_index_add_mappings(index, profile);
    while (index->uses.count < profile->locations.count)
        vec_push(&index->uses, (struct address_use){.inner_callee = NONE});
    for (; index->samples_seen < profile_sample_count(profile); index->samples_seen++) {
        const uint32_t *starts = profile->stack_starts.items + index->samples_seen;
        for (uint32_t at = 0; at < starts[1] - starts[0]; at++)
            add_frame(index, profile->stacks.items + starts[0], starts[1] - starts[0], at);
    }
}

void address_index_free(struct address_index *index)
{
    for (size_t i = 0; i < index->locations.count; i++)
        vec_free(&index->locations.items[i]);
    vec_free(&index->locations);
    vec_free(&index->uses);
    vec_free(&index->machines);
    vec_free(&index->kernels);
    for (size_t i = 0; i < index->by_file.count; i++)
        vec_free(&index->by_file.items[i]);
    vec_free(&index->by_file);
    idmap_free(&index->files);
    *index = (struct address_index){0};
}

#include <elf.h>

#include "fit.h"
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

static void follow(struct survey *survey, const struct profile *profile)
{
    if (survey->profile != profile || survey->samples_seen > profile_sample_count(profile) ||
        survey->mappings_seen > profile->mappings.count || survey->sightings.count > profile->locations.count)
        survey_free(survey);
    survey->profile = profile;
}

static void note_machines(struct survey *survey, const char *file)
{
    for (uint32_t i = 0; i < COUNT_OF(machines); i++) {
        bool is_new = strstr(file, machines[i].directory) || strstr(file, machines[i].loader);
        for (size_t at = 0; is_new && at < survey->machines.count; at++)
            is_new = survey->machines.items[at] != i;
        if (is_new)
            vec_push(&survey->machines, i);
    }
}

void survey_mappings(struct survey *survey, const struct profile *profile)
{
    follow(survey, profile);
    for (; survey->mappings_seen < profile->mappings.count; survey->mappings_seen++) {
        const uint32_t mapping = survey->mappings_seen, file = profile->mappings.items[mapping].file;
        vec_push(&survey->locations, (index_vec){0});
        const uint32_t number = idmap_add(&survey->files, file, (uint32_t)survey->by_file.count);
        if (number == survey->by_file.count) {
            vec_push(&survey->by_file, (index_vec){0});
            note_machines(survey, profile_text(profile, file));
        }
        vec_push(&survey->by_file.items[number], mapping);
        if (text_starts(profile_text(profile, file), KERNEL_FILE))
            vec_push(&survey->kernels, mapping);
    }
}

uint32_t survey_kernel(struct survey *survey, const struct profile *profile)
{
    survey_mappings(survey, profile);
    return survey->kernels.count ? survey->kernels.items[0] : NONE;
}

const index_vec *survey_same_file(struct survey *survey, const struct profile *profile, uint32_t mapping)
{
    survey_mappings(survey, profile);
    static const index_vec none = {0};
    const uint32_t number = idmap_get(&survey->files, profile->mappings.items[mapping].file);
    return number == NONE ? &none : &survey->by_file.items[number];
}

const char *survey_other_machine(const struct survey *survey, uint16_t machine)
{
    for (size_t at = 0; at < survey->machines.count; at++)
        if (machines[survey->machines.items[at]].machine == machine)
            return NULL;
    return survey->machines.count ? machines[survey->machines.items[0]].name : NULL;
}

static bool is_in_a_file(const struct profile *profile, uint32_t location, uint32_t own_mapping)
{
    const uint32_t mapping = profile->locations.items[location].mapping;
    return mapping == own_mapping || (mapping != NONE && profile->mappings.items[mapping].file);
}

static void sight(struct survey *survey, const uint32_t *stack, uint32_t depth, uint32_t at)
{
    const struct profile *profile = survey->profile;
    const struct location *location = &profile->locations.items[stack[at]];
    const struct location *callee = at ? &profile->locations.items[stack[at - 1]] : NULL;
    /* Unwinders repeat the leaf, and some profilers repeat an address for each call inlined there. */
    if (location->mapping >= survey->locations.count || !location->address ||
        (callee && callee->address - location->address <= 1))
        return;
    /* The kernel is entered at any instruction, not by a call. */
    if (callee && callee->address >> 63 > location->address >> 63)
        callee = NULL;
    struct sighting *sighting = &survey->sightings.items[stack[at]];
    if (!sighting->roles)
        vec_push(&survey->locations.items[location->mapping], stack[at]);
    sighting->roles |= callee ? ROLE_CALLER : ROLE_LEAF;
    if (callee && callee->mapping == location->mapping)
        sighting->inner_callee = stack[at - 1];
    if (callee && at + 1 < depth && is_in_a_file(profile, stack[at + 1], location->mapping))
        sighting->roles |= ROLE_ROOTED;
}

void survey_stacks(struct survey *survey, const struct profile *profile)
{
    survey_mappings(survey, profile);
    while (survey->sightings.count < profile->locations.count)
        vec_push(&survey->sightings, (struct sighting){.inner_callee = NONE});
    for (; survey->samples_seen < profile_sample_count(profile); survey->samples_seen++) {
        const uint32_t *starts = profile->stack_starts.items + survey->samples_seen;
        for (uint32_t at = 0; at < starts[1] - starts[0]; at++)
            sight(survey, profile->stacks.items + starts[0], starts[1] - starts[0], at);
    }
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->locations.count; i++)
        vec_free(&survey->locations.items[i]);
    vec_free(&survey->locations);
    vec_free(&survey->sightings);
    vec_free(&survey->machines);
    vec_free(&survey->kernels);
    for (size_t i = 0; i < survey->by_file.count; i++)
        vec_free(&survey->by_file.items[i]);
    vec_free(&survey->by_file);
    idmap_free(&survey->files);
    *survey = (struct survey){0};
}

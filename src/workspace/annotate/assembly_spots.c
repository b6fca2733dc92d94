/* Finding the binary and the symbol of each sampled address. */
#include "assembler.h"
#include "ptui/base/text.h"
#include "ptui/symbols/symbolize.h"

enum { NAMELESS_STRETCH = 96 };

static bool is_same_build(const struct binary *first, const struct binary *second)
{
    const struct binary_facts *a = binary_facts(first), *b = binary_facts(second);
    return text_equal(a->path, b->path) || (*a->build_id && text_equal(a->build_id, b->build_id)) ||
           (*a->go_build_id && text_equal(a->go_build_id, b->go_build_id));
}

struct opened_binary assembler_open(struct assembler *assembler, struct binary *binary)
{
    for (size_t i = 0; i < assembler->binaries.count; i++)
        if (assembler->binaries.items[i].binary == binary ||
            is_same_build(assembler->binaries.items[i].binary, binary))
            return assembler->binaries.items[i];
    struct error error;
    struct opened_binary opened = {binary, disassembler_open(binary, assembler->intel_syntax, &error)};
    if (!opened.disassembler)
        opened.trouble = assembler_format(assembler, "%s", error.message);
    vec_push(&assembler->binaries, opened);
    return opened;
}

static bool is_named_by_profile(const struct site *site, const char *name)
{
    const struct profile *profile = site->profile;
    const uint32_t outermost = profile->frame_starts.items[site_frame(site)->location + 1] - 1;
    const uint32_t function = profile->frames.items[outermost].function;
    return function != NONE &&
           (text_equal(name, profile_text(profile, profile->functions.items[function].system_name)) ||
            text_equal(name, profile_text(profile, profile->functions.items[function].name)));
}

static bool find_symbol(struct spot *spot)
{
    struct binary_symbol before;
    const bool found = binary_symbol_at(spot->binary, spot->address, &spot->symbol);
    /* A call that never returns may be a function's last instruction, and its return address outside. */
    if (!spot->site->is_return || (found && spot->symbol.start != spot->address) ||
        !binary_symbol_at(spot->binary, spot->address - 1, &before) ||
        (found && !is_named_by_profile(spot->site, before.name)))
        return found;
    spot->symbol = before;
    spot->address--;
    return true;
}

static bool find_stretch(struct spot *spot, struct disassembler *disassembler)
{
    if (binary_unnamed_function_at(spot->binary, spot->address, &spot->symbol))
        return binary_code_at(spot->binary, spot->symbol.start, spot->symbol.size) != NULL;
    spot->symbol = (struct binary_symbol){.start = spot->address, .size = NAMELESS_STRETCH};
    if (spot->site->is_return && !disassembler_find_call(disassembler, spot->address, &spot->symbol.start))
        return false;
    while (spot->symbol.size && !binary_code_at(spot->binary, spot->symbol.start, spot->symbol.size))
        spot->symbol.size--;
    return spot->address - spot->symbol.start < spot->symbol.size;
}

/* Returns the trouble, or NULL. */
static const char *locate(struct assembler *assembler, struct spot *spot)
{
    const struct location *location = site_location(spot->site);
    if (!location->address || location->mapping == NONE)
        return "The profile does not say where in a binary this code is, so there is no assembly. Look at "
               "its source instead.";
    const struct mapped_binary *mapped =
        binaries_for_mapping(assembler->assembly->capture->binaries, spot->site->profile, location->mapping);
    if (!mapped->binary)
        return assembler_format(assembler, "Assembly needs the binary. %s",
                                mapped->error ? mapped->error : "");
    const struct opened_binary opened = assembler_open(assembler, mapped->binary);
    if (!opened.disassembler)
        return opened.trouble;
    spot->binary = opened.binary;
    spot->bias = mapped->bias;
    spot->address = location->address - mapped->bias;
    const bool has_code = find_symbol(spot)
                              ? binary_code_at(spot->binary, spot->symbol.start, spot->symbol.size) != NULL
                              : find_stretch(spot, opened.disassembler);
    if (has_code)
        return NULL;
    return assembler_format(assembler,
                            "%s has no code for these addresses. Give the program that ran, not just its "
                            "debug file: ptui BINARY PROFILE.",
                            binary_facts(spot->binary)->path);
}

static bool base_has_build(const struct assembler *assembler, const struct binary *binary)
{
    const struct profile *base = result_summary(assembler->assembly->result)->base;
    for (uint32_t mapping = 0; mapping < base->mappings.count; mapping++) {
        const struct binary *other =
            binaries_for_mapping(assembler->assembly->capture->binaries, base, mapping)->binary;
        if (other && is_same_build(other, binary))
            return true;
    }
    return false;
}

/* A change per instruction means something only where both profiles ran the same instructions. */
static void refuse_other_builds(const struct assembler *assembler, struct spots spots)
{
    const struct profile *base = result_summary(assembler->assembly->result)->base;
    while (spots.count) {
        const struct spots function = spots_take_function(&spots);
        const struct binary *shared = NULL;
        bool differs = false;
        for (const struct spot *spot = function.items; spot < vec_end(&function) && !differs; spot++) {
            if (!spot->binary || spot->binary == shared || spot->site->profile == base)
                continue;
            differs = !base_has_build(assembler, spot->binary);
            shared = spot->binary;
        }
        for (size_t i = 0; i < function.count && differs; i++)
            function.items[i] = (struct spot){
                function.items[i].site,
                .trouble = "The two profiles are of different builds, so their instructions cannot be "
                           "compared. Compare the source lines, or open one profile alone."};
    }
}

static const char *namesake_key(const struct spot *spot)
{
    const struct routine *routine = spot->site->routine;
    return routine->distinction ? routine->distinction : "";
}

static int compare_spots(const void *first, const void *second)
{
    const struct spot *a = first, *b = second;
    const char *name = a->site->routine->name, *other_name = b->site->routine->name;
    int order = name == other_name ? 0 : strcmp(name, other_name);
    order = order ? order : strcmp(namesake_key(a), namesake_key(b));
    order = order ? order : ORDER((uintptr_t)a->binary, (uintptr_t)b->binary);
    order = order ? order : ORDER(a->symbol.start, b->symbol.start);
    order = order ? order : ORDER(a->address, b->address);
    return order ? order : ORDER(a->site, b->site);
}

struct spots spots_locate(struct assembler *assembler, const struct sites *sites)
{
    struct spots spots = {memory_zeroed(sites->list.count, sizeof *spots.items), 0};
    for (; spots.count < sites->list.count && !task_cancelled(assembler->task); spots.count++) {
        struct spot spot = {&sites->list.items[spots.count]};
        const char *trouble = locate(assembler, &spot);
        spots.items[spots.count] = trouble ? (struct spot){spot.site, .trouble = trouble} : spot;
    }
    qsort(spots.items, spots.count, sizeof *spots.items, compare_spots);
    if (result_summary(assembler->assembly->result)->base)
        refuse_other_builds(assembler, spots);
    return spots;
}

static struct spots take(struct spots *spots, size_t count)
{
    const struct spots taken = {spots->items, count};
    *spots = (struct spots){spots->items + count, spots->count - count};
    return taken;
}

struct spots spots_take_function(struct spots *spots)
{
    size_t count = 1;
    while (count < spots->count &&
           spots->items[count].site->routine->name == spots->items->site->routine->name &&
           text_equal(namesake_key(&spots->items[count]), namesake_key(spots->items)))
        count++;
    return take(spots, count);
}

struct spots spots_take_part(struct spots *spots, struct code_range *range)
{
    const struct spot *first = spots->items;
    *range = (struct code_range){first->symbol.start, first->symbol.size};
    size_t count = 1;
    for (; count < spots->count && spots->items[count].binary == first->binary; count++) {
        const struct binary_symbol *next = &spots->items[count].symbol;
        const uint64_t distance = next->start - range->start;
        if (!next->name != !first->symbol.name || distance > (next->name ? 0 : range->size))
            break;
        if (distance + next->size > range->size)
            range->size = distance + next->size;
    }
    return take(spots, count);
}

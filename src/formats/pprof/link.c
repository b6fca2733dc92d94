#include <inttypes.h>
#include <string.h>

#include "ptui/base/text.h"
#include "reader.h"

/* Finds a table's entries by their code. */
struct table {
    const char *noun;
    const index_vec *codes;
    bool (*same)(const struct profile *profile, uint32_t a, uint32_t b);
    size_t count;
    bool in_order; /* codes are the indexes, as most producers write them */
    struct idmap indexes;
};

static uint64_t id_of(const struct pprof_reader *reader, uint32_t code)
{
    return code < PPROF_FIRST_ODD_CODE ? (uint64_t)code + 1
                                       : reader->odd_ids.items[code - PPROF_FIRST_ODD_CODE];
}

static void note_flaw(const struct pprof_reader *reader, const char *flaw, const char *remedy)
{
    profile_add_note(reader->profile, "format", "%s bends the pprof format: %s. %s.", reader->profile->name,
                     flaw, remedy);
}

static bool refuse_joined(const struct pprof_reader *reader)
{
    return error_set(reader->error,
                     "holds several profiles joined end to end: name the files one by one instead");
}

static bool check_values(const struct pprof_reader *reader)
{
    const struct profile *profile = reader->profile;
    const size_t types = profile->metrics.count;
    if (!types)
        return error_set(reader->error, "is cut short or is not a pprof profile: it has no sample types");
    const size_t odd =
        reader->value_count && reader->value_count != types ? reader->value_count : reader->other_count;
    if (odd && reader->start_times > 1)
        return refuse_joined(reader);
    if (odd)
        return error_set(reader->error, "is corrupt: it has %zu sample type%s, but a sample with %zu value%s",
                         types, text_plural(types), odd, text_plural(odd));
    if (reader->empty_samples)
        note_flaw(reader, "some samples have no values", "They count for nothing");
    if (reader->start_times > 1)
        note_flaw(reader, "it gives its start time more than once", "The last is used");
    return true;
}

/* `required` marks the fields that a producer would hardly leave empty. */
typedef void string_visitor(void *context, uint32_t *text, bool required);

/* Inlined, so that no call is made for each string. */
__attribute__((always_inline)) static inline void visit_strings(struct profile *profile,
                                                                string_visitor *visit, void *context)
{
    uint32_t *const header[] = {&profile->default_type, &profile->period_type, &profile->period_unit,
                                &profile->drop_frames,  &profile->keep_frames, &profile->doc_url};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        visit(context, header[i], false);
    for (size_t i = 0; i < profile->comments.count; i++)
        visit(context, &profile->comments.items[i], true);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        visit(context, &profile->metrics.items[i].type, true);
        visit(context, &profile->metrics.items[i].unit, true);
    }
    for (size_t i = 0; i < profile->mappings.count; i++) {
        visit(context, &profile->mappings.items[i].file, false);
        visit(context, &profile->mappings.items[i].build_id, false);
    }
    for (size_t i = 0; i < profile->functions.count; i++) {
        visit(context, &profile->functions.items[i].name, true);
        visit(context, &profile->functions.items[i].system_name, false);
        visit(context, &profile->functions.items[i].file, false);
    }
    for (size_t i = 0; i < profile->labels.count; i++) {
        visit(context, &profile->labels.items[i].key, true);
        visit(context, &profile->labels.items[i].text, false);
        visit(context, &profile->labels.items[i].unit, false);
    }
}

struct string_use {
    uint32_t highest;
    bool needs_first;
};

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a string_visitor */
static void note_string_use(void *context, uint32_t *text, bool required)
{
    struct string_use *use = context;
    use->highest = *text > use->highest ? *text : use->highest;
    use->needs_first |= required && !*text;
}

static void translate_string(void *context, uint32_t *text, bool required)
{
    const index_vec *strings = context;
    *text = *text || required ? strings->items[*text] : 0;
}

static bool link_strings(struct pprof_reader *reader)
{
    index_vec *strings = &reader->strings;
    struct string_use use = {0};
    visit_strings(reader->profile, note_string_use, &use);
    if (!strings->count)
        return error_set(reader->error, "is cut short or corrupt: it has no string table");
    /* Without the empty first entry, only the indexes in use can tell where the numbering starts. */
    if (strings->items[0] && use.highest == strings->count && !use.needs_first) {
        vec_push(strings, 0);
        memmove(strings->items + 1, strings->items, (strings->count - 1) * sizeof *strings->items);
        strings->items[0] = 0;
        note_flaw(reader, "its string table lacks the empty first entry", "One was supplied");
    } else if (strings->items[0] && use.highest + 1 == strings->count) {
        note_flaw(reader, "its string table does not start with an empty entry", "It was read as it stands");
    } else if (strings->items[0]) {
        return error_set(reader->error, "is corrupt: its string table does not start with an empty entry");
    }
    if (use.highest >= strings->count)
        return error_set(reader->error,
                         "is cut short or corrupt: it refers to string %" PRIu32 ", but has only %zu",
                         use.highest, strings->count);
    visit_strings(reader->profile, translate_string, strings);
    return true;
}

static bool same_mapping(const struct profile *profile, uint32_t a, uint32_t b)
{
    const struct mapping *x = &profile->mappings.items[a], *y = &profile->mappings.items[b];
    return x->start == y->start && x->limit == y->limit && x->offset == y->offset && x->file == y->file;
}

static bool same_function(const struct profile *profile, uint32_t a, uint32_t b)
{
    const struct function *x = &profile->functions.items[a], *y = &profile->functions.items[b];
    return x->name == y->name && x->system_name == y->system_name && x->file == y->file;
}

static bool same_location(const struct profile *profile, uint32_t a, uint32_t b)
{
    const uint32_t *starts = profile->frame_starts.items, count = starts[a + 1] - starts[a];
    const struct location *x = &profile->locations.items[a], *y = &profile->locations.items[b];
    bool same = count == starts[b + 1] - starts[b] && x->address == y->address && x->mapping == y->mapping;
    for (uint32_t i = 0; same && i < count; i++) {
        const struct frame *p = &profile->frames.items[starts[a] + i],
                           *q = &profile->frames.items[starts[b] + i];
        same = p->function == q->function && p->line == q->line;
    }
    return same;
}

static bool index_table(const struct pprof_reader *reader, struct table *table)
{
    const uint32_t *codes = table->codes->items;
    table->count = table->codes->count;
    table->in_order = true;
    for (uint32_t i = 0; i < table->count && table->in_order; i++)
        table->in_order = codes[i] == i;
    bool repeats = false, has_zero = false;
    for (uint32_t i = 0; i < table->count && !table->in_order; i++) {
        const uint32_t first = idmap_add(&table->indexes, codes[i], i);
        if (first != i && !table->same(reader->profile, first, i))
            return reader->start_times > 1
                       ? refuse_joined(reader)
                       : error_set(reader->error, "is corrupt: two different %ss have the id %" PRIu64,
                                   table->noun, id_of(reader, codes[i]));
        repeats |= first != i;
        has_zero |= id_of(reader, codes[i]) == 0;
    }
    if (repeats)
        note_flaw(reader, "it repeats entries of its tables", "The copies agree, and each is used once");
    if (has_zero)
        note_flaw(reader, "it uses 0 as an id", "That was read like any other id");
    return true;
}

/* Whether each location has one line, and it refers to a function by the location's own id. */
static bool functions_follow_locations(const struct pprof_reader *reader)
{
    const struct profile *profile = reader->profile;
    bool follows = profile->functions.count == profile->locations.count &&
                   profile->frames.count == profile->locations.count;
    for (size_t i = 0; follows && i < profile->frames.count; i++)
        follows = profile->frames.items[i].function == reader->location_codes.items[i];
    return follows;
}

/* Early versions of Pyroscope's .NET profiler left out the id of every function. */
static void supply_function_ids(struct pprof_reader *reader)
{
    const struct profile *profile = reader->profile;
    index_vec *codes = &reader->function_codes;
    for (size_t i = 0; i < codes->count; i++)
        if (id_of(reader, codes->items[i]))
            return;
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t i = 0; i < profile->frames.count; i++) {
        if (profile->frames.items[i].function == NONE)
            continue;
        const uint64_t id = id_of(reader, profile->frames.items[i].function);
        lowest = id < lowest ? id : lowest;
        highest = id > highest ? id : highest;
    }
    /* With a 0 among them, only the last function's number can tell where the numbering starts. */
    const bool follows = functions_follow_locations(reader),
               from_zero = !lowest && highest + 1 == codes->count;
    const bool from_one = highest == codes->count || (lowest && highest < codes->count);
    if (!highest || !(follows || from_zero || from_one))
        return;
    for (uint32_t i = 0; i < codes->count; i++)
        codes->items[i] = follows    ? reader->location_codes.items[i]
                          : from_one ? i
                          : i        ? i - 1
                                     : codes->items[0];
    note_flaw(reader, "its functions have no ids", "They were found by their position");
}

static uint32_t look_up(const struct table *table, uint32_t code)
{
    if (table->in_order)
        return code < table->count ? code : NONE;
    return idmap_get(&table->indexes, code);
}

static bool refuse_missing(const struct pprof_reader *reader, const struct table *table, uint32_t code)
{
    return error_set(reader->error,
                     "is cut short or corrupt: it refers to %s %" PRIu64 ", which it does not define",
                     table->noun, id_of(reader, code));
}

static bool link_locations(const struct pprof_reader *reader, const struct table *mappings,
                           const struct table *functions)
{
    struct profile *profile = reader->profile;
    for (size_t i = 0; i < profile->locations.count; i++)
        profile->locations.items[i].mapping = look_up(mappings, profile->locations.items[i].mapping);
    bool nameless = false;
    for (size_t i = 0; i < profile->frames.count; i++) {
        const uint32_t code = profile->frames.items[i].function;
        if (code == NONE)
            continue;
        profile->frames.items[i].function = look_up(functions, code);
        if (profile->frames.items[i].function != NONE)
            continue;
        if (id_of(reader, code) != 0)
            return refuse_missing(reader, functions, code);
        nameless = true;
    }
    if (nameless)
        note_flaw(reader, "some lines name no function", "They are shown without a name");
    return true;
}

static bool link_stacks(const struct pprof_reader *reader, const struct table *locations)
{
    struct profile *profile = reader->profile;
    if (locations->in_order && reader->highest_stack_code < locations->count)
        return true;
    uint32_t unknown = NONE;
    for (size_t i = 0; i < profile->stacks.count; i++) {
        const uint32_t code = profile->stacks.items[i], index = look_up(locations, code);
        if (index == NONE && id_of(reader, code) != 0)
            return refuse_missing(reader, locations, code);
        if (index == NONE && unknown == NONE) {
            unknown = profile_end_location(profile, (struct location){.mapping = NONE});
            note_flaw(reader, "some stacks hold location 0, which means none", "It is shown as <unknown>");
        }
        profile->stacks.items[i] = index == NONE ? unknown : index;
    }
    return true;
}

bool pprof_link(struct pprof_reader *reader)
{
    struct table mappings = {.noun = "mapping", .codes = &reader->mapping_codes, .same = same_mapping};
    struct table functions = {.noun = "function", .codes = &reader->function_codes, .same = same_function};
    struct table locations = {.noun = "location", .codes = &reader->location_codes, .same = same_location};
    supply_function_ids(reader);
    const bool ok = check_values(reader) && link_strings(reader) && index_table(reader, &mappings) &&
                    index_table(reader, &functions) && link_locations(reader, &mappings, &functions) &&
                    index_table(reader, &locations) && link_stacks(reader, &locations);
    idmap_free(&locations.indexes);
    idmap_free(&functions.indexes);
    idmap_free(&mappings.indexes);
    return ok;
}

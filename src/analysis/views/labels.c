#include "ptui/analysis/views/labels.h"

#include <string.h>

#include "analysis/engine/scan.h"
#include "analysis/query/label_test.h"

enum { FEW_NUMBERS = 8 };

enum entry_kind { WHOLE_KEY, VALUE, RANGE };

struct entry {
    enum entry_kind kind;
    uint32_t key; /* its entry */
    struct label_choice choice;
    struct tally tally;
    size_t last_stamp;
    size_t numbers; /* of a key */
    size_t index;   /* of a key, in the table */
};

/* The samples that have one set of labels. */
struct weighed_set {
    const struct profile *profile;
    struct weight weight;
    size_t stamp; /* tells it from every other set, and is never 0 */
    const struct run_values *runs;
};

struct builder {
    const struct result *result;
    struct label_table table;
    struct intern keys;
    VEC(struct entry) entries;
    struct buffer text;
    struct tally all;
    struct run_pool *pool;
};

static void add_weight(struct tally *tally, struct weight weight)
{
    sum_add(&tally->flat[weight.side], weight.sum);
    sum_add(&tally->cum[weight.side], weight.sum);
}

static void add_set(struct tally *tally, const struct weighed_set *set)
{
    add_weight(tally, set->weight);
    tally_add_runs(tally, set->runs, 1);
}

/* Counts the set in the entry, once, and returns the entry's index. */
static uint32_t count(struct builder *builder, const struct weighed_set *set, struct entry entry)
{
    const uint64_t identity[] = {entry.kind, entry.choice.kind, (uintptr_t)entry.choice.key,
                                 (uintptr_t)entry.choice.text};
    const uint32_t index = intern_add(&builder->keys, identity, sizeof identity);
    if (index >= builder->entries.count) {
        vec_push(&builder->entries, entry);
        if (entry.kind == VALUE && entry.choice.kind == CHOICE_RANGE)
            builder->entries.items[entry.key].numbers++;
    }
    struct entry *kept = &builder->entries.items[index];
    kept->choice.low = entry.choice.low < kept->choice.low ? entry.choice.low : kept->choice.low;
    kept->choice.high = entry.choice.high > kept->choice.high ? entry.choice.high : kept->choice.high;
    if (kept->last_stamp != set->stamp)
        add_set(&kept->tally, set);
    kept->last_stamp = set->stamp;
    return index;
}

/* Sizes come in powers of two, so a range ends at one: over 512 and up to 1024. */
static struct label_choice range_around(struct builder *builder, struct label_choice choice,
                                        struct quantity quantity)
{
    const bool binary = quantity.unit.family == UNIT_MEMORY;
    const int64_t step = binary ? 2 : 10;
    choice.low = INT64_MIN;
    choice.high = 0;
    while (choice.high < quantity.amount) {
        choice.low = choice.high + 1;
        choice.high = !choice.high ? step : choice.high > INT64_MAX / step ? INT64_MAX : choice.high * step;
    }
    buffer_cut(&builder->text, 0);
    if (choice.low > 1)
        buffer_format(&builder->text, "over %s, ",
                      unit_for_scripts(choice.low - 1, quantity.unit, NULL).text);
    buffer_format(&builder->text, "up to %s", unit_for_scripts(choice.high, quantity.unit, NULL).text);
    choice.text = intern_keep(&builder->table.strings, builder->text.bytes);
    return choice;
}

static void count_label(struct builder *builder, const struct weighed_set *set, const struct label *label)
{
    const struct profile *profile = set->profile;
    struct label_choice choice = {CHOICE_ABSENT,
                                  intern_keep(&builder->table.strings, profile_text(profile, label->key)),
                                  "(unlabelled)"};
    const uint32_t key = count(builder, set, (struct entry){WHOLE_KEY, 0, choice});
    buffer_cut(&builder->text, 0);
    label_describe(&builder->text, profile, label);
    choice.text = intern_keep(&builder->table.strings, builder->text.bytes);
    choice.kind = label->text ? CHOICE_TEXT : CHOICE_RANGE;
    if (!label->text) {
        const struct quantity quantity = label_quantity(profile, label);
        choice.low = choice.high = quantity.amount;
        choice.family = quantity.unit.family;
        count(builder, set, (struct entry){RANGE, key, range_around(builder, choice, quantity)});
    }
    count(builder, set, (struct entry){VALUE, key, choice});
}

static void count_side(struct builder *builder, size_t side, const struct task *task)
{
    const struct profile *profile = builder->result->sides[side].profile;
    const bool *hidden_keys = builder->result->sides[side].hidden_keys;
    struct tally *sets = memory_zeroed(profile_label_set_count(profile), sizeof *sets);
    struct scan scan;
    scan_begin_side(&scan, builder->result, side, task);
    scan.without_stacks = true;
    while (scan_next(&scan)) {
        struct tally *set = &sets[scan_label_set(&scan)];
        sum_add(&set->flat[side], scan.weight);
        tally_count_run(builder->pool, set, scan.sample, scan.weight, true, true);
    }
    scan_end(&scan);
    for (uint32_t index = 0; index < profile_label_set_count(profile); index++) {
        struct weighed_set set = {
            profile, {sets[index].flat[side], side}, (size_t)index * SIDES + side + 1, sets[index].runs};
        if (builder->result->summary.query.mean)
            set.weight.sum.count = 0; /* so that figures_of does not divide */
        add_set(&builder->all, &set);
        for (const struct label *label = labels_begin(profile, index); label < labels_end(profile, index);
             label++)
            if (set.weight.sum.value && !hidden_keys[label->key])
                count_label(builder, &set, label);
    }
    free(sets);
}

static struct label_key make_key(const struct builder *builder, const struct entry *entry)
{
    struct tally rest = {0};
    tally_add(&rest, &builder->all);
    tally_add_runs(&rest, entry->tally.runs, -1);
    for (size_t side = 0; side < SIDES; side++) {
        const struct sum labelled = entry->tally.flat[side];
        add_weight(&rest, (struct weight){{-labelled.value, -labelled.count}, side});
    }
    return (struct label_key){.name = entry->choice.key,
                              .labelled = figures_of(builder->result, &entry->tally),
                              .unlabelled = {entry->choice, figures_of(builder->result, &rest)}};
}

static int compare_values(const void *first, const void *second, void *context)
{
    (void)context;
    const struct label_row *a = first, *b = second;
    const int order = figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : strcmp(a->choice.text, b->choice.text);
}

static int compare_ranges(const void *first, const void *second, void *context)
{
    const struct label_row *a = first, *b = second;
    int order = ORDER(a->choice.kind, b->choice.kind);
    order = order ? order : ORDER(a->choice.low, b->choice.low);
    return order ? order : compare_values(a, b, context);
}

static int compare_keys(const void *first, const void *second, void *context)
{
    (void)context;
    return strcmp(((const struct label_key *)first)->name, ((const struct label_key *)second)->name);
}

struct label_table labels_build(const struct result *result, const struct task *task)
{
    struct builder builder = {.result = result, .pool = run_pool_create(result)};
    for (size_t side = 0; side < result->side_count; side++)
        count_side(&builder, side, task);
    struct label_table *table = &builder.table;
    for (size_t i = 0; i < builder.entries.count; i++) {
        struct entry *entry = &builder.entries.items[i];
        if (entry->kind == WHOLE_KEY) {
            entry->index = table->keys.count;
            vec_push(&table->keys, make_key(&builder, entry));
            continue;
        }
        const struct entry *owner = &builder.entries.items[entry->key];
        const struct label_row row = {entry->choice, figures_of(result, &entry->tally)};
        if (entry->kind == VALUE && owner->index < table->keys.count)
            vec_push(&table->keys.items[owner->index].values, row);
        if (owner->numbers > FEW_NUMBERS && (entry->kind == RANGE || entry->choice.kind == CHOICE_TEXT) &&
            owner->index < table->keys.count)
            vec_push(&table->keys.items[owner->index].ranges, row);
    }
    for (size_t i = 0; i < table->keys.count; i++) {
        vec_sort(&table->keys.items[i].values, compare_values, NULL);
        vec_sort(&table->keys.items[i].ranges, compare_ranges, NULL);
    }
    vec_sort(&table->keys, compare_keys, NULL);
    run_pool_free(builder.pool);
    buffer_free(&builder.text);
    vec_free(&builder.entries);
    intern_free(&builder.keys);
    return builder.table;
}

void labels_free(struct label_table *table)
{
    for (size_t i = 0; i < table->keys.count; i++) {
        vec_free(&table->keys.items[i].values);
        vec_free(&table->keys.items[i].ranges);
    }
    vec_free(&table->keys);
    intern_free(&table->strings);
}

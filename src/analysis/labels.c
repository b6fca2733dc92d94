#include "ptui/analysis/labels.h"

#include "engine.h"
#include "ptui/base/text.h"
#include "tags.h"

enum { FEW_NUMBERS = 8 };

enum entry_kind { WHOLE_KEY, VALUE, RANGE };

struct entry {
    enum entry_kind kind;
    uint32_t key; /* its entry */
    struct label_choice choice;
    struct counter counter;
    size_t numbers; /* of a key */
    size_t index;   /* of a key, in the table */
};

struct builder {
    const struct analysis *analysis;
    struct label_table table;
    struct intern keys;
    VEC(struct entry) entries;
    struct buffer text;
    struct tally all;
};

/* Counts the scan's weight in the entry; `scan->sample` stands for a whole set of labels. */
static uint32_t count(struct builder *builder, const struct scan *scan, struct entry entry)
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
    counter_add(&kept->counter, scan, kept->counter.last_sample != scan->sample + 1);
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

static void count_label(struct builder *builder, const struct scan *scan, const struct label *label)
{
    const struct profile *profile = scan->side->profile;
    struct label_choice choice = {CHOICE_ABSENT,
                                  intern_keep(&builder->table.strings, profile_text(profile, label->key)),
                                  "(unlabelled)"};
    const uint32_t key = count(builder, scan, (struct entry){WHOLE_KEY, 0, choice});
    buffer_cut(&builder->text, 0);
    label_describe(&builder->text, profile, label);
    choice.text = intern_keep(&builder->table.strings, builder->text.bytes);
    choice.kind = label->text ? CHOICE_TEXT : CHOICE_RANGE;
    if (!label->text) {
        const struct quantity quantity = label_quantity(profile, label);
        choice.low = choice.high = quantity.amount;
        choice.family = quantity.unit.family;
        count(builder, scan, (struct entry){RANGE, key, range_around(builder, choice, quantity)});
    }
    count(builder, scan, (struct entry){VALUE, key, choice});
}

static void count_samples(struct builder *builder, const struct task *task)
{
    const struct analysis *analysis = builder->analysis;
    struct sum *weights[SIDES] = {NULL};
    for (size_t side = 0; side < SIDES; side++)
        weights[side] = memory_zeroed(
            side < analysis->side_count ? profile_label_set_count(analysis->sides[side].profile) : 0,
            sizeof(struct sum));
    struct scan scan;
    scan_begin(&scan, analysis, task);
    scan.without_stacks = true;
    while (scan_next(&scan))
        sum_add(&weights[scan.side_index][scan_label_set(&scan)], scan.weight);
    scan.sample = 0;
    for (size_t side = 0; side < SIDES && side < analysis->side_count; side++) {
        scan.side_index = side;
        scan.side = &analysis->sides[side];
        const struct profile *profile = scan.side->profile;
        for (uint32_t set = 0; set < profile_label_set_count(profile); set++, scan.sample++) {
            scan.weight = weights[scan.side_index][set];
            scan.weight.count = analysis->summary.query.mean ? 0 : scan.weight.count;
            sum_add(&builder->all.flat[scan.side_index], scan.weight);
            for (const struct label *label = labels_begin(profile, set);
                 scan.weight.value && label < labels_end(profile, set); label++)
                if (!scan.side->hidden_keys[label->key])
                    count_label(builder, &scan, label);
        }
    }
    scan_end(&scan);
    for (size_t side = 0; side < SIDES; side++)
        free(weights[side]);
}

static struct label_key make_key(const struct builder *builder, const struct entry *entry)
{
    struct tally rest = builder->all;
    for (size_t side = 0; side < SIDES; side++) {
        sum_add(&rest.flat[side],
                (struct sum){-entry->counter.tally.flat[side].value, -entry->counter.tally.flat[side].count});
        rest.cum[side] = rest.flat[side];
    }
    return (struct label_key){.name = entry->choice.key,
                              .labelled = figures_of(builder->analysis, &entry->counter.tally),
                              .unlabelled = {entry->choice, figures_of(builder->analysis, &rest)}};
}

static int compare_rows(const void *first, const void *second, void *context)
{
    const struct label_row *a = first, *b = second;
    int order = context ? ORDER(a->choice.kind, b->choice.kind) : 0;
    order = order || !context ? order : ORDER(a->choice.low, b->choice.low);
    order = order ? order : figures_order_by_cum(&a->figures, &b->figures);
    return order ? order : strcmp(a->choice.text, b->choice.text);
}

static int compare_keys(const void *first, const void *second, void *context)
{
    (void)context;
    return strcmp(((const struct label_key *)first)->name, ((const struct label_key *)second)->name);
}

struct label_table labels_build(const struct analysis *analysis, const struct task *task)
{
    struct builder builder = {.analysis = analysis};
    count_samples(&builder, task);
    struct label_table *table = &builder.table;
    for (struct entry *entry = builder.entries.items;
         builder.entries.count && entry < builder.entries.items + builder.entries.count; entry++) {
        if (entry->kind == WHOLE_KEY) {
            entry->index = table->keys.count;
            vec_push(&table->keys, make_key(&builder, entry));
            continue;
        }
        const struct entry *owner = &builder.entries.items[entry->key];
        const struct label_row row = {entry->choice, figures_of(analysis, &entry->counter.tally)};
        if (entry->kind == VALUE && owner->index < table->keys.count)
            vec_push(&table->keys.items[owner->index].values, row);
        if (owner->numbers > FEW_NUMBERS && (entry->kind == RANGE || entry->choice.kind == CHOICE_TEXT) &&
            owner->index < table->keys.count)
            vec_push(&table->keys.items[owner->index].ranges, row);
    }
    for (size_t i = 0; i < table->keys.count; i++) {
        vec_sort(&table->keys.items[i].values, compare_rows, NULL);
        vec_sort(&table->keys.items[i].ranges, compare_rows, table);
    }
    vec_sort(&table->keys, compare_keys, NULL);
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

/* Which lane each sample is in, what lanes are called, and which of them fold together. */
#include <ctype.h>
#include <inttypes.h>

#include "analysis/query/label_test.h"
#include "ptui/base/text.h"
#include "store.h"

/* Lanes are idle if the busiest has this many times what they and their like have together. */
enum { IDLE_RATIO = 50 };

/* The labels that make lanes. */
struct scheme {
    const char *noun, *key;
    const char *name_key; /* names a lane, where `key` only numbers it */
    bool name_is_kind;    /* as a start function is, whose digits mean something */
};

/* The first whose key the profile has is used. */
static const struct scheme usual_schemes[] = {
    {"goroutine", "goroutine", "started", true},
    {"thread", "tid", "thread"},
    {"thread", "thread"},
    {"process", "pid", "process"},
    {"process", "process"},
};

struct draft {
    struct lane lane;
    uint32_t arrival;
    const char *title;     /* the text of its naming label, or NULL */
    uint64_t title_weight; /* a thread can be renamed, and goes by the name under which it did most */
    uint32_t family;
};

/* Lanes that are alike. */
struct family {
    struct lane_group group;
    uint32_t arrival;
};

struct builder {
    struct timeline *timeline;
    const struct profile *profile;
    struct scheme scheme;
    VEC(struct draft) drafts;
    VEC(struct family) families;
    struct buffer text;
};

static struct scheme choose_scheme(const struct summary *summary)
{
    const char *key = summary->query.lanes;
    if (key)
        return (struct scheme){key, key};
    for (size_t i = 0; i < COUNT_OF(usual_schemes); i++)
        if (has_label_key(summary->subject, usual_schemes[i].key))
            return usual_schemes[i];
    return (struct scheme){0};
}

static const struct label *find_label(const struct profile *profile, uint32_t set, const char *key)
{
    for (const struct label *label = labels_begin(profile, set); label < labels_end(profile, set); label++)
        if (text_equal(profile_text(profile, label->key), key))
            return label;
    return NULL;
}

/* Returns the text that has been built, and starts another. */
static const char *keep_text(struct builder *builder)
{
    const char *kept = intern_keep(&builder->timeline->store->strings, buffer_text(&builder->text));
    buffer_cut(&builder->text, 0);
    return kept;
}

static struct label_choice choice_of(struct builder *builder, const struct label *label)
{
    const char *key = intern_keep(&builder->timeline->store->strings, builder->scheme.key);
    if (!label)
        return (struct label_choice){CHOICE_ABSENT, key, key ? "(unlabelled)" : "all"};
    label_describe(&builder->text, builder->profile, label);
    if (label->text)
        return (struct label_choice){CHOICE_TEXT, key, keep_text(builder)};
    const struct quantity quantity = label_quantity(builder->profile, label);
    return (struct label_choice){
        CHOICE_RANGE, key, keep_text(builder), quantity.amount, quantity.amount, quantity.unit.family};
}

/* Counts a set of labels in its lane, and returns that. */
static uint32_t add_set(struct builder *builder, struct intern *identities, uint32_t set, int64_t total)
{
    const struct label *label = find_label(builder->profile, set, builder->scheme.key);
    const int64_t identity[] = {label != NULL, label ? label->text : 0,
                                label && !label->text ? label->number : 0};
    const uint32_t index = intern_add(identities, identity, sizeof identity);
    if (index >= builder->drafts.count)
        vec_push(&builder->drafts, (struct draft){{.choice = choice_of(builder, label)}, index});
    struct draft *draft = &builder->drafts.items[index];
    draft->lane.total += total;
    const struct label *title = label ? find_label(builder->profile, set, builder->scheme.name_key) : NULL;
    if (title && title->text && magnitude(total) >= draft->title_weight) {
        draft->title = profile_text(builder->profile, title->text);
        draft->title_weight = magnitude(total);
    }
    return index;
}

/* A lane goes by its title, with its number too if another has the same. */
static void name_lanes(struct builder *builder)
{
    struct intern titles = {0};
    uint32_t *uses = memory_zeroed(builder->drafts.count, sizeof *uses);
    for (size_t i = 0; i < builder->drafts.count; i++)
        if (builder->drafts.items[i].title)
            uses[intern_add_text(&titles, builder->drafts.items[i].title)]++;
    for (size_t i = 0; i < builder->drafts.count; i++) {
        struct draft *draft = &builder->drafts.items[i];
        const struct label_choice *choice = &draft->lane.choice;
        if (draft->title && uses[intern_find_text(&titles, draft->title)] > 1)
            buffer_format(&builder->text, "%s (%s)", draft->title, choice->text);
        else if (draft->title || !builder->scheme.name_key || choice->kind == CHOICE_ABSENT)
            buffer_add(&builder->text, draft->title ? draft->title : choice->text);
        else
            buffer_format(&builder->text, "%s %s", builder->scheme.noun, choice->text);
        draft->lane.name = keep_text(builder);
    }
    free(uses);
    intern_free(&titles);
}

/* Adds `text`, with `number` in place of each run of digits unless that is NULL. */
static void add_outline(struct buffer *out, const char *text, const char *number, bool as_pattern)
{
    for (const char *at = text; *at; at++) {
        if (number && isdigit((unsigned char)*at))
            buffer_add(out, isdigit((unsigned char)at[1]) ? "" : number);
        else if (as_pattern && strchr("\\^$.|?*+()[]{},=", *at))
            buffer_format(out, *at == ',' || *at == '=' ? "\\x%02x" : "\\%c", *at);
        else
            buffer_add_bytes(out, at, 1);
    }
}

/* Returns what a lane is told to be like others by, or NULL. Numbers are alike in nothing. */
static const char *likeness_of(const struct builder *builder, const struct draft *draft)
{
    const struct label_choice *choice = &draft->lane.choice;
    if (builder->scheme.name_key)
        return draft->title;
    const bool is_word = choice->kind == CHOICE_TEXT && choice->text[strspn(choice->text, "0123456789.:-")];
    return is_word ? choice->text : NULL;
}

/* Makes a family of one into one of several. `likeness` is its first lane's. */
static void widen_family(struct builder *builder, struct lane_group *group, const char *likeness,
                         bool differs)
{
    const struct scheme *scheme = &builder->scheme;
    group->kind = LANES_ALIKE;
    add_outline(&builder->text, likeness, differs ? "*" : NULL, false);
    group->name = keep_text(builder);
    buffer_format(&builder->text, "%s=^", scheme->name_key ? scheme->name_key : scheme->key);
    add_outline(&builder->text, likeness, differs ? "[0-9]+" : NULL, true);
    buffer_add(&builder->text, "$");
    group->tagfocus = keep_text(builder);
}

static void find_families(struct builder *builder)
{
    struct intern outlines = {0};
    for (uint32_t i = 0; i < builder->drafts.count; i++) {
        struct draft *draft = &builder->drafts.items[i];
        const char *likeness = likeness_of(builder, draft);
        if (likeness)
            add_outline(&builder->text, likeness, builder->scheme.name_is_kind ? NULL : "0", false);
        else
            buffer_format(&builder->text, "\n%" PRIu32, i);
        draft->family = intern_add_text(&outlines, buffer_text(&builder->text));
        buffer_cut(&builder->text, 0);
        if (draft->family >= builder->families.count)
            vec_push(&builder->families, (struct family){{LANE_ALONE, draft->lane.name}, i});
        struct family *family = &builder->families.items[draft->family];
        const char *first = likeness_of(builder, &builder->drafts.items[family->arrival]);
        const bool differs = !text_equal(first, likeness);
        if (first && (family->group.lanes.count == 1 || differs))
            widen_family(builder, &family->group, first, differs);
        family->group.lanes.count++;
        family->group.total += draft->lane.total;
    }
    intern_free(&outlines);
}

static void gather_idle(struct builder *builder)
{
    uint64_t busiest = 0;
    for (size_t i = 0; i < builder->drafts.count; i++)
        if (magnitude(builder->drafts.items[i].lane.total) > busiest)
            busiest = magnitude(builder->drafts.items[i].lane.total);
    const uint64_t least = busiest / IDLE_RATIO;
    size_t idle_families = 0;
    for (size_t i = 0; i < builder->families.count; i++)
        idle_families += magnitude(builder->families.items[i].group.total) < least;
    if (idle_families < 2)
        return;
    struct family idle = {{LANES_IDLE, "nearly idle"}};
    for (size_t i = 0; i < builder->drafts.count; i++) {
        struct draft *draft = &builder->drafts.items[i];
        if (magnitude(builder->families.items[draft->family].group.total) < least) {
            draft->family = (uint32_t)builder->families.count;
            idle.group.lanes.count++;
            idle.group.total += draft->lane.total;
        }
    }
    vec_push(&builder->families, idle);
}

static int compare_drafts(const void *first, const void *second, void *context)
{
    const struct draft *a = first, *b = second;
    const struct family *families = context;
    const struct lane_group *of_a = &families[a->family].group, *of_b = &families[b->family].group;
    int order = ORDER(of_a->kind == LANES_IDLE, of_b->kind == LANES_IDLE);
    order = order ? order : ORDER(magnitude(of_b->total), magnitude(of_a->total));
    order = order ? order : ORDER(a->family, b->family);
    order = order ? order : ORDER(magnitude(b->lane.total), magnitude(a->lane.total));
    return order ? order : ORDER(a->arrival, b->arrival);
}

/* Returns each draft's place, by arrival. */
static uint32_t *publish(struct builder *builder)
{
    struct timeline *timeline = builder->timeline;
    uint32_t *places = memory_indexes(builder->drafts.count);
    vec_sort(&builder->drafts, compare_drafts, builder->families.items);
    for (uint32_t i = 0; i < builder->drafts.count; i++) {
        struct draft *draft = &builder->drafts.items[i];
        if (!i || draft->family != draft[-1].family) {
            vec_push(&timeline->groups, builder->families.items[draft->family].group);
            vec_last(&timeline->groups).lanes.first = i;
        }
        draft->lane.group = (uint32_t)timeline->groups.count - 1;
        vec_push(&timeline->lanes, draft->lane);
        places[draft->arrival] = i;
    }
    return places;
}

uint32_t *lanes_build(struct timeline *timeline, const int64_t *totals, const bool *is_used)
{
    const struct summary *summary = result_summary(timeline->result);
    struct builder builder = {timeline, summary->subject, choose_scheme(summary)};
    timeline->lane_noun = builder.scheme.noun;
    const uint32_t sets = profile_label_set_count(builder.profile);
    uint32_t *lane_of = memory_indexes(sets);
    struct intern identities = {0};
    for (uint32_t set = 0; set < sets; set++)
        if (is_used[set])
            lane_of[set] = add_set(&builder, &identities, set, totals[set]);
    intern_free(&identities);
    name_lanes(&builder);
    find_families(&builder);
    gather_idle(&builder);
    uint32_t *places = publish(&builder);
    for (uint32_t set = 0; set < sets; set++)
        if (is_used[set])
            lane_of[set] = places[lane_of[set]];
    free(places);
    vec_free(&builder.families);
    vec_free(&builder.drafts);
    buffer_free(&builder.text);
    return lane_of;
}

/* The filters that look at labels. */
#include "analysis/query/label_test.h"
#include "engine.h"
#include "ptui/base/text.h"

enum { VALUES_NAMED = 5 };

/* Gives `standing` to the kept samples whose set of labels is not `wanted`. */
static void sift(struct side *side, const bool *wanted, enum standing standing)
{
    for (uint32_t sample = 0; sample < profile_sample_count(side->profile); sample++)
        if (side->standing[sample] == SAMPLE_KEPT && !wanted[side->profile->label_sets.items[sample]])
            side->standing[sample] = (uint8_t)standing;
}

void side_keep_choice(struct side *side, const struct label_choice *choice, enum standing otherwise)
{
    const uint32_t sets = profile_label_set_count(side->profile);
    bool *wanted = memory_zeroed(sets, sizeof *wanted);
    for (uint32_t set = 0; set < sets; set++)
        wanted[set] = label_choice_holds(choice, side->profile, set);
    sift(side, wanted, otherwise);
    free(wanted);
}

static void note_on_values(struct result *result, const char *option, const char *expression,
                           const struct tag_test *test)
{
    const uint32_t count = intern_count(&test->matched);
    if (count <= test->patterns.count)
        return;
    struct buffer values = {0};
    for (uint32_t i = 0; i < count && i <= VALUES_NAMED; i++)
        buffer_join(&values, ", ", i < VALUES_NAMED ? intern_text(&test->matched, i) : "...");
    result_note(result, "several-values",
                "%s=%s is a pattern, and matches %u values: %s. Put ^ and $ around one to match it alone.",
                option, expression, count, buffer_text(&values));
    buffer_free(&values);
}

static bool apply_expression(struct result *result, const char *option, const char *expression, bool keeps,
                             struct error *error)
{
    if (!expression)
        return true;
    struct tag_test test;
    bool ok = tag_test_parse(&test, expression, error), matched = false;
    for (size_t index = 0; ok && index < result->side_count; index++) {
        struct side *side = &result->sides[index];
        const uint32_t sets = profile_label_set_count(side->profile);
        bool *wanted = memory_zeroed(sets, sizeof *wanted);
        for (uint32_t set = 0; set < sets; set++) {
            const bool holds = tag_test_holds(&test, side->profile, set);
            wanted[set] = holds == keeps;
            matched |= holds;
        }
        sift(side, wanted, SAMPLE_FILTERED);
        free(wanted);
    }
    if (!matched)
        result_note(result, "no-match", "%s=%s matches no label in this profile.", option, expression);
    note_on_values(result, option, expression, &test);
    ok = ok && tag_test_check(&test, error);
    tag_test_free(&test);
    return ok;
}

static bool hide_keys(struct result *result, const char *option, const char *pattern, bool hides_matches,
                      struct error *error)
{
    if (!pattern)
        return true;
    struct regex *regex = regex_compile(pattern, error);
    if (!regex)
        return false;
    bool matched = false;
    for (size_t index = 0; index < result->side_count; index++) {
        const struct profile *profile = result->sides[index].profile;
        bool *tested = memory_zeroed(intern_count(&profile->strings), sizeof *tested);
        for (size_t i = 0; i < profile->labels.count; i++) {
            const uint32_t key = profile->labels.items[i].key;
            if (tested[key])
                continue;
            const bool matches = regex_matches(regex, profile_text(profile, key));
            result->sides[index].hidden_keys[key] |= matches == hides_matches;
            matched |= matches;
            tested[key] = true;
        }
        free(tested);
    }
    if (!matched)
        result_note(result, "no-match", "%s=%s matches no label's key in this profile.", option, pattern);
    const bool ok = regex_check(regex, error);
    regex_free(regex);
    return ok;
}

bool filter_labels(struct result *result, struct error *error)
{
    const struct filters *filters = &result->summary.query.filters;
    for (const struct pick *pick = filters->picks; pick; pick = pick->earlier)
        for (size_t side = 0; side < result->side_count && pick->kind == PICK_LABEL; side++)
            side_keep_choice(&result->sides[side], &pick->label, SAMPLE_FILTERED);
    return apply_expression(result, "tagfocus", filters->tagfocus, true, error) &&
           apply_expression(result, "tagignore", filters->tagignore, false, error) &&
           hide_keys(result, "tagshow", filters->tagshow, false, error) &&
           hide_keys(result, "taghide", filters->taghide, true, error);
}

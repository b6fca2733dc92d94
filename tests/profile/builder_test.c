/* The builder, against lists that are searched from the start. */
#include "ptui/profile/builder.h"

#include "ptui/base/hash.h"
#include "ptui/profile/edit.h"
#include "ptui/profile/merge.h"
#include "support/check.h"

enum { ROUNDS = 4000, MAX_DEPTH = 3, MAX_FRAMES = 2, MAX_LABELS = 2, VALUES = 2 };

/* What was given to the builder, as plain numbers. Those that are not used are zero. */
struct record {
    int64_t parts[12];
};

typedef VEC(struct record) record_vec;

static uint32_t naive_index(record_vec *list, struct record record)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (memcmp(&list->items[i], &record, sizeof record) == 0)
            return i;
    vec_push(list, record);
    return (uint32_t)list->count - 1;
}

struct trial {
    struct builder builder;
    uint64_t draws;
    record_vec functions, locations, label_sets, samples;
};

/* Mostly 0, so that equal records are common. */
static uint32_t draw(struct trial *trial, uint32_t choices)
{
    const uint64_t bits = hash_number(++trial->draws);
    return bits % 3 ? 0 : (uint32_t)(bits >> 32) % choices;
}

static uint32_t random_function(struct trial *trial)
{
    const uint32_t name = draw(trial, 2), file = draw(trial, 2), start = draw(trial, 2);
    const uint32_t index =
        builder_function(&trial->builder, (struct function){name, 0, file, (int32_t)start});
    assert_int_equal(index, naive_index(&trial->functions, (struct record){{name, file, start}}));
    return index;
}

static uint32_t random_location(struct trial *trial)
{
    struct location location = {draw(trial, 2)};
    location.mapping = draw(trial, 3) - 1;
    location.is_folded = draw(trial, 2);
    location.provisional = (uint8_t)draw(trial, 2);
    struct record record = {
        {(int64_t)location.address, location.mapping, location.is_folded, location.provisional, 1, NONE}};
    const uint32_t count = draw(trial, MAX_FRAMES + 1);
    for (size_t i = 0; i < count; i++) {
        struct frame frame = {draw(trial, 2) ? NONE : random_function(trial)};
        frame.line = (int32_t)draw(trial, 2);
        frame.column = (int32_t)draw(trial, 2);
        builder_push_frame(&trial->builder, frame);
        record.parts[4] = count;
        record.parts[5 + 3 * i] = frame.function;
        record.parts[6 + 3 * i] = frame.line;
        record.parts[7 + 3 * i] = frame.column;
    }
    const uint32_t index = builder_end_location(&trial->builder, location);
    assert_int_equal(index, naive_index(&trial->locations, record));
    const struct profile *profile = trial->builder.profile;
    const uint32_t *starts = profile->frame_starts.items + index;
    assert_int_equal(starts[1] - starts[0], record.parts[4]);
    assert_int_equal(profile->frames.items[starts[0]].function, record.parts[5]);
    assert_int_equal(profile->frames.items[starts[0]].location, index);
    return index;
}

static uint32_t random_labels(struct trial *trial)
{
    struct record record = {{draw(trial, MAX_LABELS + 1)}};
    for (int64_t i = 0; i < record.parts[0]; i++) {
        int64_t *parts = record.parts + 1 + 4 * i;
        for (size_t part = 0; part < 4; part++)
            parts[part] = draw(trial, 2);
        builder_push_label(&trial->builder, (struct label){parts[0], (uint32_t)parts[1], (uint32_t)parts[2],
                                                           (uint32_t)parts[3]});
    }
    const uint32_t set = builder_end_labels(&trial->builder);
    assert_int_equal(set, naive_index(&trial->label_sets, record));
    const uint32_t *starts = trial->builder.profile->label_starts.items + set;
    assert_int_equal(starts[1] - starts[0], record.parts[0]);
    return set;
}

TEST(equal_things_are_one_and_equal_samples_are_summed)
{
    struct profile *profile = profile_create("random");
    profile_add_metric(profile, "samples", "count");
    profile_add_metric(profile, "cpu", "nanoseconds");
    struct trial trial = {.builder = {profile}};
    naive_index(&trial.label_sets, (struct record){{0}});
    int64_t(*sums)[VALUES] = memory_zeroed(ROUNDS, sizeof *sums);
    for (int64_t round = 0; round < ROUNDS; round++) {
        struct record record = {{draw(&trial, MAX_DEPTH + 1)}};
        const uint32_t labels = random_labels(&trial), group = draw(&trial, 2);
        record.parts[1] = labels;
        record.parts[2] = group;
        for (int64_t i = 0; i < record.parts[0]; i++) {
            vec_push(&trial.builder.stack, random_location(&trial));
            record.parts[3 + i] = vec_last(&trial.builder.stack);
        }
        const int64_t values[VALUES] = {1, round - ROUNDS / 2};
        const uint32_t expected = naive_index(&trial.samples, record);
        assert_int_equal(
            builder_sum_sample(&trial.builder, &(struct builder_sample){builder_take_stack(&trial.builder),
                                                                        values, VALUES, labels, group}),
            expected);
        for (size_t i = 0; i < VALUES; i++)
            sums[expected][i] += values[i];
    }
    assert_in_range(trial.samples.count, ROUNDS / 20, ROUNDS / 2);
    assert_int_equal(profile_sample_count(profile), trial.samples.count);
    assert_memory_equal(profile->values.items, sums, trial.samples.count * sizeof *sums);
    for (uint32_t sample = 0; sample < trial.samples.count; sample++) {
        const int64_t *parts = trial.samples.items[sample].parts;
        const uint32_t *starts = profile->stack_starts.items + sample;
        assert_int_equal(starts[1] - starts[0], parts[0]);
        assert_int_equal(profile->label_sets.items[sample], parts[1]);
        assert_int_equal(builder_group(&trial.builder, sample), parts[2]);
        for (int64_t i = 0; i < parts[0]; i++)
            assert_int_equal(profile->stacks.items[starts[0] + i], parts[3 + i]);
    }
    free(sums);
    vec_free(&trial.functions);
    vec_free(&trial.locations);
    vec_free(&trial.label_sets);
    vec_free(&trial.samples);
    builder_free(&trial.builder);
    profile_free(profile);
}

TEST(a_binary_is_one_mapping_wherever_it_is_loaded)
{
    struct builder builder = {profile_create("mappings")};
    const uint32_t file = profile_intern(builder.profile, "/bin/app");
    assert_int_equal(builder_mapping(&builder, (struct mapping){0x1000, 0x3000, 0, file}), 0);
    assert_int_equal(builder_mapping(&builder, (struct mapping){0x8000, 0xa000, 0, file}), 0);
    assert_int_equal(builder_mapping(&builder, (struct mapping){0x1000, 0x3000, 0x2000, file}), 1);
    assert_int_equal(profile_add_mapping(builder.profile, (struct mapping){0x1000, 0x3000, 0, file}), 2);
    profile_free(builder.profile);
    builder_free(&builder);
}

TEST(a_sum_past_64_bits_is_refused_but_rows_may_stay_apart)
{
    struct builder builder = {profile_create("large")};
    const struct builder_sample sample = {.values = &(int64_t){INT64_MAX}, .value_count = 1};
    assert_int_equal(builder_sum_sample(&builder, &sample), 0);
    assert_int_equal(builder_sum_sample(&builder, &sample), NONE);
    assert_int_equal(builder_add_sample(&builder, &sample), 1);
    profile_free(builder.profile);
    builder_free(&builder);
}

static size_t drop_leaf(void *context, uint32_t sample, uint32_t *stack, size_t depth)
{
    if (sample == *(const uint32_t *)context)
        return depth;
    memmove(stack, stack + 1, --depth * sizeof *stack);
    return depth;
}

TEST(edited_stacks_close_up)
{
    struct builder builder = {profile_create("edited")};
    const uint32_t stacks[][2] = {{1, 2}, {3, 4}, {5, 6}}, remaining[] = {2, 3, 4, 6},
                   starts[] = {0, 1, 3, 4};
    for (size_t i = 0; i < COUNT_OF(stacks); i++)
        builder_add_sample(&builder, &(struct builder_sample){{stacks[i], 2}});
    profile_edit_stacks(builder.profile, drop_leaf, &(uint32_t){1});
    assert_int_equal(builder.profile->stacks.count, COUNT_OF(remaining));
    assert_memory_equal(builder.profile->stacks.items, remaining, sizeof remaining);
    assert_memory_equal(builder.profile->stack_starts.items, starts, sizeof starts);
    profile_free(builder.profile);
    builder_free(&builder);
}

static struct profile *sum_with_wall_time(enum meaning meaning, const char *runtime)
{
    struct merger *merger = merger_create();
    struct error error;
    for (int i = 0; i < 2; i++) {
        struct profile *part = profile_create("part");
        profile_add_known_metric(part, "time", "nanoseconds", i ? meaning : MEANS_WALL);
        part->runtime = i ? runtime : PROFILE_RUNTIME_PYTHON;
        require(merger_add(merger, part, &error));
        profile_free(part);
    }
    struct profile *sum = merger_finish(merger, &error);
    require(sum);
    return sum;
}

TEST(a_sum_states_what_all_its_parts_state)
{
    struct profile *alike = sum_with_wall_time(MEANS_WALL, PROFILE_RUNTIME_PYTHON);
    assert_true(alike->metrics.items[0].has_meaning);
    assert_int_equal(alike->metrics.items[0].meaning, MEANS_WALL);
    assert_string_equal(alike->runtime, PROFILE_RUNTIME_PYTHON);
    struct profile *unlike = sum_with_wall_time(MEANS_CPU, PROFILE_RUNTIME_RUBY);
    assert_false(unlike->metrics.items[0].has_meaning);
    assert_null(unlike->runtime);
    profile_free(unlike);
    profile_free(alike);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_things_are_one_and_equal_samples_are_summed),
        cmocka_unit_test(a_binary_is_one_mapping_wherever_it_is_loaded),
        cmocka_unit_test(a_sum_past_64_bits_is_refused_but_rows_may_stay_apart),
        cmocka_unit_test(edited_stacks_close_up),
        cmocka_unit_test(a_sum_states_what_all_its_parts_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each fast way against the plain one. */
#include <inttypes.h>

#include "ptui/io/codec.h"
#include "ptui/workspace/load/load.h"
#include "support/shell.h"
#include "support/sketch.h"

/* Returns whether the data ended well. */
static bool inflate_in_pieces(const struct codec *codec, const struct buffer *packed, uint64_t seed,
                              struct buffer *out)
{
    enum { HEAD = 64 };
    void *state = codec->create();
    uint8_t room[5000];
    struct codec_step step = {.out_size = 1};
    for (size_t at = 0; !step.fault && !step.ended_frame && (step.in_size || step.out_size);
         at += step.in_size) {
        const size_t piece = at ? 1 + random_below(&seed, 3000) : HEAD, left = packed->length - at;
        step = (struct codec_step){(const uint8_t *)packed->bytes + at, piece < left ? piece : left, room,
                                   1 + random_below(&seed, sizeof room)};
        codec->step(state, &step);
        buffer_add_bytes(out, room, step.fault ? 0 : step.out_size);
    }
    codec->destroy(state);
    return step.ended_frame && !step.fault;
}

TEST(the_fast_inflater_agrees_with_zlib)
{
    if (codec_gzip == &codec_zlib)
        skip();
    for (uint64_t seed = 1; seed <= 200; seed++) {
        struct buffer packed = {0}, plain = {0}, fast = {0};
        uint64_t dice = seed;
        require(read_whole("examples/gc/cpu.pb.gz", &packed));
        if (seed % 2)
            packed.bytes[10 + random_below(&dice, (uint32_t)packed.length - 10)] ^= 0x10;
        const bool is_sound = inflate_in_pieces(&codec_zlib, &packed, seed, &plain);
        require(is_sound || seed % 2);
        assert_int_equal(inflate_in_pieces(codec_gzip, &packed, seed, &fast), is_sound);
        if (is_sound) {
            assert_int_equal(fast.length, plain.length);
            assert_memory_equal(fast.bytes, plain.bytes, plain.length);
        }
        buffer_free(&packed);
        buffer_free(&plain);
        buffer_free(&fast);
    }
}

TEST(location_ids_of_every_length_are_decoded)
{
    enum { BITS = 64, SAMPLES = 300, LONGEST = 90 };
    struct buffer file = {0}, part = {0}, ids = {0};
    index_vec expected = {0};
    uint64_t seed = 1;
    put_numbers(&file, 1, 1, 1);
    for (uint32_t bit = 0; bit < BITS; bit++)
        put_numbers(&file, 4, UINT64_MAX >> (BITS - 1 - bit), 0, 1 + bit);
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        for (uint32_t depth = random_below(&seed, LONGEST); depth > 0; depth--) {
            const uint32_t bit = random_below(&seed, sample % 2 ? BITS : 28);
            vec_push(&expected, bit);
            put_varint(&ids, UINT64_MAX >> (BITS - 1 - bit));
        }
        put_message(&part, 1, &ids);
        put_number(&part, 2, 1);
        put_message(&file, 2, &part);
    }
    put_text(&file, 6, "");
    put_text(&file, 6, "count");
    write_bytes("ids.pb", file.bytes, file.length);
    struct error error;
    struct profile *profile = load_profile("ids.pb", NULL, &error);
    require(profile);
    assert_int_equal(profile->stacks.count, expected.count);
    assert_memory_equal(profile->stacks.items, expected.items, expected.count * sizeof *expected.items);
    profile_free(profile);
    vec_free(&expected);
    buffer_free(&file);
}

TEST(several_cores_give_what_one_gives)
{
    need_program("taskset");
    if (task_parts_for(SIZE_MAX) < 2)
        skip();
    static const char *const reports[] = {"--top --json",
                                          "--list=Method1.$ --json",
                                          "--peek=Method1.$ --hide=Type3",
                                          "--callers --depth=2 --focus=Type1",
                                          "--flame",
                                          "--notes --mine"};
    output_of("${CC:-cc} -O1 -o generate \"$PTUI_SOURCE\"/bench/genprofile.c && ./generate 60000 1 | gzip -1 "
              ">large.pb.gz");
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        output_of("first=$(taskset -cp $$ | sed 's/.*: //; s/[-,].*//'); ptui %s large.pb.gz >several &&"
                  " taskset -c $first ptui %s large.pb.gz | cmp - several && test $(wc -c <several) -gt 500",
                  reports[i], reports[i]);
}

TEST(a_flame_of_more_functions_than_16_bits_hold_loses_none)
{
    output_of("awk 'BEGIN { for (i = 0; i < 70000; i++) print \"main;f\" i, 1; print \"main;last;leaf "
              "30000\" }' >many");
    const char *picture = output_of("ptui --flame many");
    assert_contains(picture, ">leaf");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fast_inflater_agrees_with_zlib),
        cmocka_unit_test(location_ids_of_every_length_are_decoded),
        cmocka_unit_test(several_cores_give_what_one_gives),
        cmocka_unit_test(a_flame_of_more_functions_than_16_bits_hold_loses_none),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}

/* The ids of a pprof sample, decoded many at a time, against the numbers that were encoded. */
#include "formats/pprof/stack_ids.h"

#include "ptui/base/hash.h"
#include "ptui/io/stream.h"
#include "support/check.h"
#include "support/sketch.h"

/* Frees `bytes`. What follows them looks like an id that never ends. */
static bool decode(struct buffer *bytes, index_vec *codes, uint32_t *highest)
{
    const size_t size = bytes->length;
    for (size_t i = 0; i < STREAM_PADDING; i++)
        buffer_add(bytes, "\xff");
    const uint8_t *start = (const uint8_t *)bytes->bytes;
    const bool ok = pprof_decode_small_ids((struct wire){start, start + size}, codes, highest);
    buffer_free(bytes);
    return ok;
}

TEST(ids_of_every_length_come_back_at_every_depth)
{
    enum { DEEPEST = 200, BITS = 28 };
    uint64_t draws = 0;
    for (size_t depth = 0; depth <= DEEPEST; depth++) {
        uint32_t expected[DEEPEST], most = 0, highest = 0;
        struct buffer bytes = {0};
        for (size_t i = 0; i < depth; i++) {
            const uint64_t bits = hash_number(++draws);
            expected[i] = (uint32_t)(bits >> 32) % ((2U << bits % BITS) - 1);
            most = expected[i] > most ? expected[i] : most;
            put_varint(&bytes, expected[i] + 1U);
        }
        index_vec codes = {0};
        require(decode(&bytes, &codes, &highest));
        assert_int_equal(codes.count, depth);
        assert_memory_equal(codes.items, expected, depth * sizeof *expected);
        assert_int_equal(highest, most);
        vec_free(&codes);
    }
}

TEST(other_ids_are_left_to_the_caller)
{
    static const struct {
        const char *bytes;
        size_t size;
    } odd[] = {{"\0", 1}, {"\x80\0", 2}, {"\x80\x80\x80\x80\x01", 5}, {"\x81", 1}};
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        for (size_t before = 0; before < 70; before++) {
            struct buffer bytes = {0};
            for (size_t id = 0; id < before; id++)
                put_varint(&bytes, 7);
            buffer_add_bytes(&bytes, odd[i].bytes, odd[i].size);
            index_vec codes = {0};
            uint32_t highest = 0;
            assert_false(decode(&bytes, &codes, &highest));
            assert_int_equal(codes.count, 0);
            assert_int_equal(highest, 0);
            vec_free(&codes);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ids_of_every_length_come_back_at_every_depth),
        cmocka_unit_test(other_ids_are_left_to_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

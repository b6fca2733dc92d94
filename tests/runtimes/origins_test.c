/* Names and paths are laid out as each language's tools write them. */
#include <stdio.h>

#include "ptui/profile/builder.h"
#include "ptui/runtimes/origins.h"
#include "support/shell.h"
#include "support/sketch.h"

/* `stack` is a sketch's, root first. `expected` has a word for each frame: "user", "runtime" or the
 * library, and then the cause after a plus. */
static void assert_origins(const char *stack, const char *pattern, const char *expected)
{
    static const char *const causes[] = {"+gc",        "+stack",   "+alloc", "+maps", "+locks",
                                         "+scheduler", "+syscall", "+copy",  ""};
    struct buffer text = {0};
    buffer_format(&text, "%s = 1\n", stack);
    struct profile *profile = sketch_load(text.bytes);
    struct error error;
    struct origins *origins = origins_find(profile, pattern, &error);
    require(origins);
    buffer_cut(&text, 0);
    for (size_t at = profile->stacks.count; at-- > 0;) {
        const struct origin origin =
            origins_of_frame(origins, profile->frame_starts.items[profile->stacks.items[at]]);
        buffer_join(&text, " ",
                    origin.owner == OWNER_USER ? "user"
                    : origin.library           ? origin.library
                                               : "runtime");
        buffer_add(&text, causes[origin.cause]);
    }
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
    origins_free(origins);
    profile_free(profile);
}

TEST(go_has_main_and_the_main_module)
{
    assert_origins("runtime.main@/go/src/runtime/proc.go:1 main.main@/src/shop/main.go:1 "
                   "example.com/shop/cart.Add@/src/shop/cart/cart.go:1 "
                   "github.com/lib/pq.Open@/u/go/pkg/mod/github.com/lib/pq@v1.2.0/conn.go:1 "
                   "encoding/json.Marshal@/go/src/encoding/json/encode.go:1 "
                   "runtime.mallocgc@/go/src/runtime/malloc.go:1",
                   NULL, "runtime user user github.com/lib/pq encoding/json runtime+alloc");
}

TEST(go_is_known_with_trimmed_paths_and_vendoring)
{
    assert_origins(
        "runtime.main@runtime/proc.go:1 main.main@example.com/shop/main.go:1 "
        "example.com/shop/cart.Add@example.com/shop/cart/cart.go:1 "
        "go.uber.org/zap.New@go.uber.org/zap@v1.27.0/logger.go:1 sync.(*Mutex).Lock@sync/mutex.go:1",
        NULL, "runtime user user go.uber.org/zap sync+locks");
    assert_origins(
        "runtime.main@/go/src/runtime/proc.go:1 main.main@/w/main.go:1 "
        "example.org/db.Get@/w/vendor/example.org/db/db.go:1 memeqbody@/go/src/internal/bytealg/equal.s:1",
        NULL, "runtime user example.org/db runtime");
}

TEST(a_closure_without_its_package_is_judged_by_its_file)
{
    assert_origins("runtime.main@/go/src/runtime/proc.go:1 main.main@/w/main.go:1 "
                   "_.goready.func1@/go/src/runtime/proc.go:1",
                   NULL, "runtime user runtime");
}

TEST(the_package_under_test_is_the_users)
{
    assert_origins("runtime.goexit@/go/src/runtime/asm.s:1 testing.(*B).run@/go/src/testing/benchmark.go:1 "
                   "sort.BenchmarkInts@/go/src/sort/sort_test.go:1 sort.Ints@/go/src/sort/sort.go:1",
                   NULL, "runtime testing user user");
}

TEST(pythons_modules_are_known_without_their_directory)
{
    assert_origins("run@app.py:1 parse@ipaddress.py:1 where@certifi/core.py:1", NULL,
                   "user ipaddress certifi");
}

TEST(the_loader_and_the_jdk_are_the_runtime)
{
    static const char *const binaries[] = {"/lib64/ld-linux-x86-64.so.2", "/lib/ld-musl-aarch64.so.1",
                                           "/usr/lib/jvm/java-17/lib/libjimage.so"};
    for (size_t i = 0; i < COUNT_OF(binaries); i++) {
        struct profile *profile = sketch_load("relocate = 1\n");
        profile->locations.items[0].mapping = profile_add_mapping(
            profile, (struct mapping){.file = intern_add_text(&profile->strings, binaries[i])});
        struct error error;
        struct origins *origins = origins_find(profile, NULL, &error);
        require(origins);
        assert_int_equal(origins_of_frame(origins, 0).owner, OWNER_RUNTIME);
        origins_free(origins);
        profile_free(profile);
    }
}

TEST(native_code_is_known_by_paths_and_names)
{
    assert_origins("__libc_start_main main@/w/app.cc:1 std::sort@/usr/include/c++/12/bits/stl_algo.h:1 "
                   "boost::hash@/usr/include/boost/hash.hpp:1 __GI___libc_malloc __memmove_avx_unaligned",
                   NULL, "runtime user std boost runtime+alloc runtime+copy");
    assert_origins("std::rt::lang_start@/rustc/abc/library/std/src/rt.rs:1 app::main@src/main.rs:1 "
                   "serde::de::run@/u/.cargo/registry/src/index/serde-1.0.2/src/de.rs:1",
                   NULL, "std user serde");
}

TEST(managed_languages_are_known_by_their_libraries)
{
    assert_origins(
        "java.lang.Thread.run io.netty.channel.Loop.run com.acme.shop.Cart.add java.util.HashMap.get", NULL,
        "java.lang io.netty user java.util+maps");
    assert_origins("run@/usr/lib/python3.11/threading.py:1 view@/srv/app/views.py:1 "
                   "get@/venv/lib/python3.11/site-packages/requests/api.py:1",
                   NULL, "threading user requests");
    assert_origins("serve@/srv/app/index.js:1 parse@/srv/app/node_modules/qs/lib/parse.js:1", NULL,
                   "user qs");
}

TEST(a_pattern_replaces_the_guess)
{
    assert_origins("runtime.main main.main sort.Slice runtime.memmove", "^sort",
                   "runtime main user runtime+copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_has_main_and_the_main_module),
        cmocka_unit_test(go_is_known_with_trimmed_paths_and_vendoring),
        cmocka_unit_test(a_closure_without_its_package_is_judged_by_its_file),
        cmocka_unit_test(the_package_under_test_is_the_users),
        cmocka_unit_test(pythons_modules_are_known_without_their_directory),
        cmocka_unit_test(the_loader_and_the_jdk_are_the_runtime),
        cmocka_unit_test(native_code_is_known_by_paths_and_names),
        cmocka_unit_test(managed_languages_are_known_by_their_libraries),
        cmocka_unit_test(a_pattern_replaces_the_guess),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}

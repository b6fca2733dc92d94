#include "ptui/base/text.h"
#include "ptui/runtimes/glossary.h"
#include "runtimes/go/glossary_table.h"
#include "support/shell.h"

static const char *text_of(const char *name)
{
    const char *text = glossary_explain(name);
    if (!text)
        fail_because(__FILE__, __LINE__, "no text for", name, "");
    return text;
}

/* Returns how many names the list has. */
static size_t require_texts(const char *names, char separator)
{
    struct buffer name = {0};
    size_t count = 0;
    for (; text_next_item(&names, separator, &name); count++)
        text_of(buffer_text(&name));
    buffer_free(&name);
    return count;
}

TEST(older_names_and_assembly_have_texts)
{
    require_texts("runtime.scanobject runtime.gentraceback runtime.pcvalue runtime.heapBitsSetType "
                  "runtime.newdefer runtime.evacuate runtime.findrunnable runtime/internal/syscall.Syscall6 "
                  "aeshashbody memeqbody gogo indexbytebody cmpbody gcWriteBarrier",
                  ' ');
}

TEST(frames_that_are_not_code_have_texts)
{
    require_texts("runtime._System runtime._GC runtime._ExternalCode runtime._LostExternalCode runtime._VDSO "
                  "runtime._LostSIGPROFDuringAtomic64 runtime._LostContendedRuntimeLock "
                  "etext _etext _end _fini runtime.etext",
                  ' ');
    assert_contains(text_of("runtime/pprof.lostProfileEvent"), "drop");
    assert_contains(text_of("runtime._GC"), "not the total");
}

TEST(the_heaviest_runtime_functions_of_the_examples_have_texts)
{
    /* Columns 2 and 5 of the report are flat% and cum%. */
    for (int column = 2; column <= 5; column += 3) {
        const char *names = output_of(
            "for f in examples/*/*.pb.gz; do ptui --top --nodefraction=0 --nodecount=9999 $f; done | "
            "awk '$6 ~ /^(runtime\\.|internal\\/runtime\\/|sync\\.)/ { share[$6] += $%d } "
            "END { for (name in share) print share[name], name }' | "
            "LC_ALL=C sort -rn | awk 'NR <= 100 { print $2 }'",
            column);
        assert_int_equal(require_texts(names, '\n'), 100);
    }
}

TEST(variants_find_their_entry)
{
    static const char *const same[][2] = {
        {"runtime.gcBgMarkWorker.func2", "runtime.gcBgMarkWorker"},
        {"runtime.gcMarkDone.forEachP.func5", "runtime.gcMarkDone"},
        {"runtime.(*mheap).alloc.func1", "runtime.(*mheap).alloc"},
        {"runtime.memmove.abi0", "runtime.memmove"},
        {"gogo.abi0", "gogo"},
        {"runtime.mapaccess1_fast64", "runtime.mapaccess2"},
        {"runtime.gcWriteBarrier2", "gcWriteBarrier"},
        {"runtime.mallocgcSmallScanNoHeader", "runtime.mallocgcSmallScanHeader"},
        {"internal/sync.(*Mutex).Lock", "sync.(*Mutex).Lock"},
        {"internal/sync.(*HashTrieMap[go.shape.[2]a/b.T,go.shape.int]).Load", "sync.(*Map).Load"},
    };
    for (size_t i = 0; i < sizeof same / sizeof *same; i++)
        assert_string_equal(text_of(same[i][0]), text_of(same[i][1]));
}

TEST(the_closest_entry_wins)
{
    assert_contains(text_of("runtime.mallocgcTiny"), "16 bytes");
    assert_contains(text_of("runtime.(*mspan).sweep"), "Frees");
    assert_contains(text_of("runtime.heapBitsSetType"), "Records");
    assert_contains(text_of("internal/runtime/maps.(*table).rehash"), "Enlarges");
    assert_contains(text_of("runtime/pprof.Do.func1"), "labels");
}

TEST(other_functions_have_no_text)
{
    static const char *const names[] = {"",
                                        "main",
                                        "main.main",
                                        "main.mallocgc",
                                        "memmove",
                                        "read",
                                        "gogo.Marshal",
                                        "gcWriteBarrierOfMine",
                                        "_end_of_day",
                                        "runtime.",
                                        "runtime.addressOfNothing",
                                        "myruntime.mallocgc",
                                        "example.com/runtime.mallocgc",
                                        "example.com/internal/runtime/maps.Get",
                                        "runtime.main.dev/app.Run",
                                        "sync.Map.io/app.Run",
                                        "maps.Keys",
                                        "runtime/pprof_test.work",
                                        "main.F[runtime.mspan]",
                                        "[truncated]",
                                        "]["};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (glossary_explain(names[i]))
            fail_msg("a text for \"%s\"", names[i]);
    }
    char huge[2000] = "runtime.";
    memset(huge + 8, 'x', sizeof huge - 9);
    assert_null(glossary_explain(huge));
}

TEST(texts_fit_two_lines_of_ascii)
{
    const struct glossary_entry *const tables[] = {glossary_memory, glossary_scheduler, glossary_language};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        for (const struct glossary_entry *entry = tables[i]; entry->names; entry++) {
            require(entry->names[0] != ' ');
            if (strlen(entry->text) > 145 || !text_ends(entry->text, "."))
                fail_msg("too long or unfinished: %s", entry->text);
            for (const char *c = entry->text; *c; c++)
                require(*c >= ' ' && *c <= '~');
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(older_names_and_assembly_have_texts),
        cmocka_unit_test(frames_that_are_not_code_have_texts),
        cmocka_unit_test(the_heaviest_runtime_functions_of_the_examples_have_texts),
        cmocka_unit_test(variants_find_their_entry),
        cmocka_unit_test(the_closest_entry_wins),
        cmocka_unit_test(other_functions_have_no_text),
        cmocka_unit_test(texts_fit_two_lines_of_ascii),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}

/* Native programs, built here and profiled by the real gperftools and Go. Names are llvm-symbolizer's. */
#include <arpa/inet.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/formats/pprof/pprof.h"
#include "ptui/profile/builder.h"
#include "ptui/symbols/symbolize.h"
#include "ptui/workspace/load/load.h"
#include "support/shell.h"

#define PROGRAMS "\"$PTUI_SOURCE\"/tests/programs/"
#define MAIN PROGRAMS "native_main.c "
#define WORK_C PROGRAMS "native_work.c "
#define WORK_CXX PROGRAMS "native_work.cc "
#define PROFILER " -Wl,--no-as-needed -lprofiler"
#define OTHER_ID "00112233445566778899aabbccddeeff00112233"

static void need_tools(void)
{
    static const char *const tools[] = {"gcc", "objcopy", "readelf", "llvm-symbolizer", "jq"};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        need_program(tools[i]);
    if (shell("gcc -print-file-name=libprofiler.so | grep /").status)
        skip();
}

/* Writes PROGRAM.prof. */
static void record(const char *program)
{
    output_of("LD_LIBRARY_PATH=$PWD CPUPROFILE=%s.prof CPUPROFILE_FREQUENCY=1000 ./%s", program, program);
}

static struct profile *load(const char *path)
{
    struct error error;
    struct profile *profile = load_profile(path, NULL, &error);
    require(profile);
    return profile;
}

static void save(struct profile *profile, const char *path)
{
    FILE *file = fopen(path, "wb");
    require(file);
    pprof_write(profile, file);
    require(fclose(file) == 0);
    profile_free(profile);
}

/* kept/app is the program of app.prof and, with its build id, of id.pb.gz. It is not where they say.
 * kept/rebuilt is another build. */
static void need_app(void)
{
    need_tools();
    if (access("id.pb.gz", F_OK) == 0)
        return;
    output_of("mkdir -p kept && gcc -O2 -g -fno-toplevel-reorder -rdynamic -Wl,--build-id -o app " MAIN WORK_C
                  PROFILER " && gcc -O2 -g -fno-toplevel-reorder -rdynamic -Wl,--build-id=0x" OTHER_ID
              " -DREBUILT -o kept/rebuilt " MAIN WORK_C PROFILER);
    record("app");
    const char *id =
        output_of("mv app kept && readelf -n kept/app | awk '/Build ID/ { printf $3 }' | tee id");
    struct profile *profile = load("app.prof");
    profile->mappings.items[0].build_id = profile_intern(profile, id);
    save(profile, "id.pb.gz");
}

static const char *top(const char *arguments)
{
    return output_of("ptui --top --trim=false %s", arguments);
}

/* Returns the warnings on the binary that the profile calls `name`, as "id: text". Those on others come and
 * go, as a single sample in the vDSO or in a stripped C library can bring one on. */
static const char *warnings(const char *name, const char *arguments)
{
    return output_of("ptui --notes --json %s | jq -r '.notes[] | select(.warning and (.text | "
                     "startswith(\"%s has \", \"%s, in the base\"))) | .id + \": \" + .text'",
                     arguments, name, name);
}

static const char *notes(const char *arguments)
{
    return output_of("ptui --notes %s", arguments);
}

/* Returns by how much the addresses of the file's code exceed its offsets, according to readelf. */
static uint64_t code_displacement(const char *file)
{
    char *end = NULL;
    const uint64_t offset = strtoull(
        output_of("readelf -lW %s | awk '$1 == \"LOAD\" && /R E/ { print $2, $3 }'", file), &end, 16);
    return strtoull(end, NULL, 16) - offset;
}

static bool is_outside_functions(const struct profile *profile, const struct frame *frame)
{
    return frame->function == NONE ||
           text_ends(profile_text(profile, profile->functions.items[frame->function].system_name), "@plt");
}

/* Compares every address of the mapping `name` with what llvm-symbolizer finds in `reference`. */
static void assert_frames_match(const char *arguments, const char *name, const char *reference)
{
    output_of("ptui --proto --all_frames --output=named.pb.gz %s", arguments);
    struct profile *profile = load("named.pb.gz");
    const uint64_t displacement = code_displacement(reference);
    struct buffer addresses = {0}, ours = {0};
    size_t inlined = 0;
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        if (!text_equal(path_base(profile_binary(profile, i)), name))
            continue;
        const struct location *location = &profile->locations.items[i];
        const struct mapping *mapping = &profile->mappings.items[location->mapping];
        buffer_format(&addresses, "0x%" PRIx64 "\n",
                      location->address - mapping->start + mapping->offset + displacement);
        for (uint32_t at = profile->frame_starts.items[i]; at < profile->frame_starts.items[i + 1]; at++) {
            const struct frame *frame = &profile->frames.items[at];
            if (is_outside_functions(profile, frame)) {
                buffer_add(&ours, "??\n:0\n");
                continue;
            }
            const struct function *function = &profile->functions.items[frame->function];
            buffer_format(&ours, "%s\n%s:%" PRId32 "\n", profile_text(profile, function->system_name),
                          frame->line ? path_base(profile_text(profile, function->file)) : "", frame->line);
            inlined += at > profile->frame_starts.items[i];
        }
        buffer_add(&ours, "\n");
    }
    require(inlined > 0);
    write_text("addresses", buffer_text(&addresses));
    write_text("ours", buffer_text(&ours));
    /* Go's symbol table adds .abi0 to the names of assembly functions. llvm-symbolizer gives PLT stubs and
     * start-up code, where a sample falls now and then, to the nearest symbol without a size.
     * Its --basenames leaves whole a name that the compiler recorded as an absolute path. */
    output_of("llvm-symbolizer --obj=%s --no-demangle --basenames <addresses |"
              " sed 's,^/.*/,,; s/:[0-9]*$//; s/.*:0$/:0/; s/[.]abi0$//' |"
              " sed -E 's/^(_init|_fini|frame_dummy|__do_global_dtors_aux|(de)?register_tm_clones)$/?\?/' | "
              "diff - ours >&2",
              reference);
    buffer_free(&ours);
    buffer_free(&addresses);
    profile_free(profile);
}

static void assert_program_matches(const char *program, const char *file, const char *reference)
{
    struct buffer recording = {0};
    buffer_format(&recording, "%s.prof", program);
    record(program);
    assert_frames_match(recording.bytes, file, reference);
    assert_string_equal(warnings(file, recording.bytes), "");
    buffer_free(&recording);
}

TEST(c_has_the_frames_that_llvm_finds)
{
    need_tools();
    need_program("clang");
    need_program("ld.lld");
    need_program("ld.gold");
    output_of("gcc -O2 -g -no-pie -o fixed " MAIN WORK_C PROFILER);
    assert_program_matches("fixed", "fixed", "fixed");
    output_of("clang -O2 -gdwarf-4 -gz -fPIE -pie -fuse-ld=lld -o pie " MAIN WORK_C PROFILER);
    assert_program_matches("pie", "pie", "pie");
    output_of("gcc -O2 -g -fPIC -shared -fuse-ld=gold -Wl,--build-id=none -o whole.so " WORK_C
              " && objcopy --only-keep-debug whole.so libwork.debug &&"
              " objcopy --strip-all --add-gnu-debuglink=libwork.debug whole.so libwork.so &&"
              " gcc -O2 -g -o shared " MAIN "-L. -lwork" PROFILER);
    assert_program_matches("shared", "libwork.so", "whole.so");

    /* Without a build id, only the link's checksum ties the two files. */
    output_of("echo >>libwork.debug");
    assert_lacks(top("shared.prof"), "hidden_hot");
    assert_contains(notes("shared.prof"), "libwork.debug is not used: it is from another build");
    assert_frames_match("whole.so shared.prof", "libwork.so", "whole.so");
}

TEST(cxx_has_the_frames_that_llvm_finds)
{
    need_tools();
    need_program("g++");
    need_program("clang++");
    output_of("g++ -O2 -g -gz -fPIE -c -o work.o " WORK_CXX " && gcc -O2 -g -c -o main.o " MAIN
              " && g++ -gz -no-pie -o fixed++ main.o work.o" PROFILER);
    assert_program_matches("fixed++", "fixed++", "fixed++");
    assert_contains(top("fixed++.prof"), " shop::Shelf::cheapest_half");
    output_of("g++ -pie -o whole++ main.o work.o" PROFILER " && mkdir -p .debug &&"
              " objcopy --only-keep-debug --compress-debug-sections whole++ .debug/pie++.debug &&"
              " objcopy --strip-all --add-gnu-debuglink=.debug/pie++.debug whole++ pie++");
    assert_program_matches("pie++", "pie++", "whole++");
    output_of("clang++ -O2 -g -fPIC -shared -o libshop.so " WORK_CXX
              " && gcc -o shared++ main.o -L. -lshop" PROFILER);
    assert_program_matches("shared++", "libshop.so", "libshop.so");
}

TEST(go_and_its_c_code_have_the_frames_that_llvm_finds)
{
    need_tools();
    need_program("go");
    output_of("GOCACHE=\"$PWD/.cache\" go build -o cgo " PROGRAMS "native_cgo.go && ./cgo >cgo.pb.gz");
    assert_lacks(top("--symbolize=none cgo.pb.gz"), " churn_in_c");
    assert_contains(top("cgo.pb.gz"), " churn_in_c");
    assert_string_equal(warnings("cgo", "cgo.pb.gz"), "");
    assert_frames_match("--symbolize=force --focus=churn cgo.pb.gz", "cgo", "cgo");

    /* Without a build id, Go's made-up callers must not count against the binary. */
    struct profile *profile = load("cgo.pb.gz");
    profile->mappings.items[0].build_id = 0;
    save(profile, "anonymous.pb.gz");
    assert_contains(top("anonymous.pb.gz"), " churn_in_c");
    assert_string_equal(warnings("cgo", "anonymous.pb.gz"), "");
}

TEST(a_stripped_binary_gives_nothing_to_a_neighbour)
{
    need_app();
    const char *rows =
        output_of("strip -o kept/stripped kept/app && ptui --top --json kept/stripped app.prof |"
                  " jq -r '.rows[] | select(.flat > 0) | .name'");
    require(text_starts(rows, "app+0x"));
    assert_lacks(rows, "idle_");
    assert_lacks(rows, "etext");
    assert_contains(output_of("ptui --folded kept/stripped app.prof"), "main;work;app+0x");
    assert_contains(notes("kept/stripped app.prof"), "[unsymbolized]");
    assert_contains(notes("kept/stripped app.prof"), "It is stripped");
}

TEST(a_rebuilt_binary_gives_no_names)
{
    need_app();
    assert_contains(top("kept/app app.prof"), "hidden_hot");
    assert_string_equal(warnings("app", "kept/app app.prof"), "");
    assert_contains(notes("kept/app app.prof"), " app has a flat of");
    assert_lacks(top("kept/rebuilt app.prof"), "hidden_");
    assert_lacks(top("kept/rebuilt app.prof"), "idle_");
    assert_contains(warnings("app", "kept/rebuilt app.prof"), "binary-mismatch: ");

    output_of("mkdir -p moved && cp app.prof moved && cp kept/rebuilt moved/app");
    assert_lacks(top("moved/app.prof"), "hidden_");
    assert_contains(warnings("app", "moved/app.prof"), "binary-mismatch: ");
}

TEST(a_binary_newer_than_its_profile_is_doubted)
{
    need_tools();
    output_of("gcc -O2 -g -o newer " PROGRAMS "native_signals.c " WORK_C PROFILER);
    assert_program_matches("newer", "newer", "newer");

    output_of("touch -d tomorrow newer");
    assert_contains(warnings("newer", "newer.prof"), "it is newer than the profile");
    assert_contains(top("newer.prof"), "on_alarm");
}

/* Writes a profile with a sample at each instruction of hidden_hot, called from code that is in no file. */
static void write_leaves(const char *path)
{
    struct profile *recorded = load("app.prof"), *profile = profile_create(path);
    struct mapping mapping = recorded->mappings.items[0];
    mapping.file = profile_intern(profile, "app");
    profile_add_mapping(profile, mapping);
    profile_add_metric(profile, "samples", "count");
    struct builder builder = {profile};
    const uint64_t bias = mapping.start - mapping.offset - code_displacement("kept/app");
    const uint32_t caller = builder_address(&builder, NONE, 1, PROVISIONAL_NONE);
    const char *rows =
        output_of("objdump --disassemble=hidden_hot --no-show-raw-insn kept/app | grep '^ .*:'");
    struct buffer row = {0};
    while (text_next_item(&rows, '\n', &row)) {
        const uint32_t stack[] = {
            builder_address(&builder, 0, strtoull(row.bytes, NULL, 16) + bias, PROVISIONAL_NONE), caller};
        builder_add_sample(&builder, &(struct builder_sample){{stack, COUNT_OF(stack)}, &(int64_t){1}, 1});
    }
    builder_free(&builder);
    struct error error;
    require(profile_finish(profile, &error));
    save(profile, path);
    buffer_free(&row);
    profile_free(recorded);
}

TEST(leaves_alone_can_show_a_rebuild)
{
    need_app();
    if (!text_starts(output_of("gcc -dumpmachine"), "x86_64"))
        skip(); /* elsewhere all instructions have one size */
    write_leaves("leaves.pb.gz");
    assert_string_equal(warnings("app", "kept/app leaves.pb.gz"), "");
    assert_contains(warnings("app", "kept/rebuilt leaves.pb.gz"), "in the middle of its instructions");
}

TEST(another_build_id_is_refused_unless_forced)
{
    need_app();
    struct buffer id = {0};
    require(read_whole("id", &id));
    const char *said = warnings("app", "kept/rebuilt id.pb.gz");
    assert_contains(said, "binary-mismatch: ");
    assert_contains(said, OTHER_ID);
    assert_contains(said, id.bytes);
    buffer_free(&id);
    assert_lacks(top("kept/rebuilt id.pb.gz"), " work\n");
    assert_lacks(top("--buildid=" OTHER_ID " kept/app id.pb.gz"), "hidden_hot");
    assert_contains(top("--buildid=" OTHER_ID " --symbolize=force kept/app id.pb.gz"), "hidden_hot");
    assert_contains(warnings("app", "--buildid=" OTHER_ID " --symbolize=force kept/app id.pb.gz"),
                    "may all be wrong");
}

TEST(signal_handlers_do_not_discredit_the_right_binary)
{
    need_tools();
    output_of("gcc -O2 -g -o signals " PROGRAMS "native_signals.c " WORK_C PROFILER);
    assert_program_matches("signals", "signals", "signals");
    assert_contains(top("signals.prof"), "on_alarm");
}

TEST(an_unreadable_binary_gets_a_message_and_the_profile_opens)
{
    static const struct {
        const char *making, *message;
    } cases[] = {
        {"head -c 5000 kept/app", "cut short"},
        {"head -c 20 kept/app", "damaged"},
        {"{ head -c 16 kept/app; tr '\\0' '\\377' <kept/app; }", "damaged"},
        {"{ printf '\\317\\372\\355\\376\\7\\0\\0\\1'; head -c 999 /dev/zero; }", "Mach-O"},
        {"{ printf MZ; head -c 58 /dev/zero; printf '\\100\\0\\0\\0PE'; head -c 999 /dev/zero; }", "PE file"},
        {"{ head -c 18 kept/app; printf '\\363'; tail -c +20 kept/app; }", "it is for RISC-V"},
    };
    need_app();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        output_of("%s >kept/bad", cases[i].making);
        assert_contains(warnings("app", "kept/bad app.prof"), cases[i].message);
        assert_contains(top("kept/bad app.prof"), "[app]");
    }
}

TEST(unreadable_compression_gets_a_note_and_keeps_the_names)
{
    need_app();
    output_of(
        "objcopy --compress-debug-sections=zlib-gabi kept/app kept/odd && printf '\\177' | dd of=kept/odd "
        "conv=notrunc bs=1 seek=$((0x$(readelf -SW kept/odd | sed -n 's/.* [.]debug_info *PROGBITS "
        "*[0-9a-f]* "
        "\\([0-9a-f]*\\).*/\\1/p')))");
    assert_contains(warnings("app", "kept/odd id.pb.gz"), "debug-unreadable: ");
    assert_contains(top("kept/odd id.pb.gz"), "hidden_hot");
}

TEST(binaries_are_found_in_each_place)
{
    static const char *const places[] = {"d/$id/app",
                                         "d/$id/any",
                                         "d/$PWD/app/$id",
                                         "d/$two/$rest.debug",
                                         "d/app",
                                         "d/$PWD/app",
                                         "d/$PWD/app.debug",
                                         "d/$PWD/.debug/app.debug",
                                         "d/usr/lib/debug/$PWD/app.debug",
                                         "d/home/.debug/.build-id/$two/$rest/elf"};
    need_app();
    const char *missing = notes("--binary_path=/nowhere id.pb.gz");
    assert_contains(missing, "[binary-missing]");
    assert_contains(missing, "in /nowhere");
    for (size_t i = 0; i < COUNT_OF(places); i++)
        assert_contains(
            output_of("id=$(cat id) && two=$(cut -c1-2 id) && rest=$(cut -c3- id) && rm -rf d &&"
                      " install -D kept/app %s && HOME=d/home ptui --top --binary_path=e:d id.pb.gz",
                      places[i]),
            "hidden_hot");
    assert_contains(output_of("PPROF_BINARY_PATH=kept ptui --top --tools=/bin app.prof"), "hidden_hot");
    assert_contains(output_of("cp app.prof kept && ptui --top kept/app.prof"), "hidden_hot");
    assert_contains(output_of("LC_ALL=C sed 's,/app$,/kept/app (deleted),' app.prof | ptui --top -"),
                    "hidden_hot");
    assert_contains(
        output_of("objcopy --only-keep-debug kept/app kept/alone && ptui --top kept/alone id.pb.gz"),
        " mix (inline)");
    assert_lacks(output_of("mkdir f && mkfifo f/app && ptui --top --binary_path=f app.prof"), "hidden_hot");
}

TEST(modes_choose_how_much_is_read)
{
    need_app();
    assert_lacks(top("--symbolize=none kept/app app.prof"), "hidden_hot");
    assert_contains(top("--symbolize=fastlocal kept/app app.prof"), "hidden_hot");
    assert_lacks(top("--symbolize=fastlocal kept/app app.prof"), " mix");
}

TEST(a_saved_profile_needs_no_binary)
{
    need_app();
    output_of("ptui --proto --output=saved.pb.gz kept/app app.prof && ptui --top --lines kept/app app.prof "
              ">before &&"
              " ptui --top --lines saved.pb.gz | diff before - && grep native_work.c: before");
}

TEST(a_base_has_its_own_build)
{
    need_app();
    output_of("mkdir old && cp kept/rebuilt app && CPUPROFILE=old/app.prof ./app && mv app old");
    const char *sides =
        output_of("ptui --top --json --trim=false --diff_base=old/app.prof kept/app app.prof | jq -r "
                  "'.rows[] | select(.before.cum > 0 and .after.cum > 0) | .name'");
    assert_contains(sides, "hidden_hot");
    assert_lacks(top("--diff_base=old/app.prof kept/app app.prof"), "idle_");
    assert_string_equal(warnings("app", "--diff_base=old/app.prof kept/app app.prof"), "");
}

TEST(a_lumped_profile_is_explained_and_named_anew)
{
    need_app();
    struct profile *profile = load("id.pb.gz");
    struct builder builder = {profile};
    const uint32_t etext = builder_function(&builder, (struct function){profile_intern(profile, "etext")});
    builder_free(&builder);
    for (size_t i = 0; i < profile->frames.count; i++)
        if (profile->locations.items[profile->frames.items[i].location].mapping == 0)
            profile->frames.items[i].function = etext;
    profile->mappings.items[0].has_functions = true;
    save(profile, "lumped.pb.gz");
    assert_contains(notes("lumped.pb.gz"), "is charged to etext");
    assert_frames_match("kept/app lumped.pb.gz", "app", "kept/app");
    assert_string_equal(warnings("app", "kept/app lumped.pb.gz"), "");
    assert_lacks(notes("kept/app lumped.pb.gz"), "[lumped]");
    assert_lacks(output_of("strip -o kept/stripped kept/app && ptui --top kept/stripped lumped.pb.gz"),
                 "etext");
}

/* `fill` puts `count` files in served/. */
static void assert_served(const char *fill, int count)
{
    need_app();
    need_program("debuginfod");
    /* The server cannot be told where to listen, so it gets a network that has only 127.0.0.1. */
    if (shell("unshare -rn ip link set lo up").status)
        skip();
    output_of("rm -rf served log cache index.sqlite* && mkdir served && mkfifo log && %s", fill);
    write_text("serve",
               "ip link set lo up || exit\n"
               "timeout 120 debuginfod -vvv -F -d index.sqlite -p 8002 served >log 2>&1 & server=$!\n"
               "exec 3<log; left=$1; while [ $left != 0 ] && read -r line <&3; do\n"
               "    case $line in *'recorded buildid'*) left=$((left - 1)); esac; done\n"
               "cat <&3 >/dev/null &\n"
               "export DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy=127.0.0.1\n"
               "ptui --top id.pb.gz | grep -c hidden_hot\n"
               "DEBUGINFOD_URLS=http://127.0.0.1:8002 ptui --top id.pb.gz\n"
               "kill $server; wait\n");
    const char *rows = output_of("unshare -rn sh serve %d", count);
    require(text_starts(rows, "0\n"));
    assert_contains(rows, " mix (inline)");
}

TEST(debuginfod_serves_what_is_missing)
{
    assert_served("cp kept/app served", 1);
}

TEST(debuginfod_serves_a_dwz_companion)
{
    need_program("dwz");
    assert_served("cp kept/app served && cp kept/app twin && dwz -m served/common -M absent served/app twin",
                  2);
}

struct silent_server {
    int listener, connection;
    struct task task;
};

static void *cancel_when_asked(void *argument)
{
    struct silent_server *server = argument;
    server->connection = accept(server->listener, NULL, NULL);
    server->task.cancelled = true;
    return NULL;
}

/* Runs last: the download that is left behind keeps its connection, and may read the environment. */
TEST(a_download_that_stalls_can_be_cancelled)
{
    need_app();
    need_program("debuginfod");
    struct silent_server server = {socket(AF_INET, SOCK_STREAM, 0), -1};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    require(server.listener >= 0 && bind(server.listener, (struct sockaddr *)&address, size) == 0);
    require(listen(server.listener, 1) == 0 &&
            getsockname(server.listener, (struct sockaddr *)&address, &size) == 0);
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%u", (unsigned)ntohs(address.sin_port));
    setenv("DEBUGINFOD_URLS", url, 1);
    setenv("DEBUGINFOD_CACHE_PATH", "stalled", 1);
    setenv("DEBUGINFOD_TIMEOUT", "0", 1); /* never */
    setenv("no_proxy", "127.0.0.1", 1);
    pthread_t thread;
    require(pthread_create(&thread, NULL, cancel_when_asked, &server) == 0);
    struct profile *profile = load("id.pb.gz");
    struct binaries *binaries = binaries_create(&(struct symbolize_options){0});
    symbolize_profile(profile, binaries, &server.task);
    shutdown(server.listener, SHUT_RDWR);
    pthread_join(thread, NULL);
    require(server.connection >= 0 && profile->functions.count == 0);
    binaries_free(binaries);
    profile_free(profile);
}

/* Writes a heap profile with the return addresses that llvm-objdump shows in arm.so, one of them per stack.
 */
static void write_arm_profile(void)
{
    write_text("callers.awk", "after { address = \"0x7f0000000\" substr($1, 1, 3)\n"
                              "        print \"1: 8 [1: 8] @\", last ? last : address, address, address\n"
                              "        last = address }\n"
                              "{ after = $2 ~ /^blr?$/ }\n");
    output_of("{ echo 'heap profile: 1: 1 [1: 1] @ heapprofile'; llvm-objdump -d --no-show-raw-insn arm.so |"
              " awk -f callers.awk; echo MAPPED_LIBRARIES:;"
              " echo '7f0000000000-7f0000001000 r-xp 00000000 00:00 0 /lib/aarch64-linux-gnu/libarm.so'; } "
              ">arm.heap");
}

TEST(aarch64_return_addresses_are_checked_too)
{
    need_app();
    need_program("clang");
    need_program("ld.lld");
    need_program("llvm-objdump");
    output_of("build() { clang --target=aarch64-linux-gnu -O1 -g -fPIC -shared -nostdlib -fuse-ld=lld"
              " -Wl,--no-rosegment " WORK_C "\"$@\"; }; build -o arm.so && build -DREBUILT -o other.so");
    write_arm_profile();
    assert_contains(top("arm.so arm.heap"), "hidden_caller");
    assert_string_equal(warnings("libarm.so", "arm.so arm.heap"), "");
    assert_contains(warnings("libarm.so", "other.so arm.heap"), "follow no call");
    assert_contains(warnings("libarm.so", "kept/app arm.heap"),
                    "it is for x86-64, and the profile is from AArch64");
}

static const struct mapped_binary *map_again(struct binaries *binaries, struct profile *profile,
                                             struct mapping mapping)
{
    return binaries_for_mapping(binaries, profile, profile_add_mapping(profile, mapping));
}

TEST(processes_share_a_file_at_their_own_addresses)
{
    need_app();
    struct profile *profile = load("id.pb.gz");
    struct binaries *binaries = binaries_create(&(struct symbolize_options){.binary_path = "kept"});
    const struct mapped_binary *first = binaries_for_mapping(binaries, profile, 0);
    require(first->binary);
    for (uint64_t shift = 4096; shift < 20000000; shift += 4096) {
        struct mapping moved = profile->mappings.items[0];
        moved.start += shift, moved.limit += shift;
        const struct mapped_binary *other = map_again(binaries, profile, moved);
        require(other->binary == first->binary && other->bias == first->bias + shift);
    }
    binaries_free(binaries);
    profile_free(profile);
}

TEST(a_namesake_on_another_machine_needs_evidence)
{
    need_app();
    struct profile *sampled = load("app.prof"), *profile = profile_create("unsampled");
    struct mapping mapping = sampled->mappings.items[0];
    mapping.file = profile_intern(profile, "kept/app");
    struct binaries *binaries = binaries_create(&(struct symbolize_options){0});
    require(map_again(binaries, profile, mapping)->binary);
    profile->is_from_elsewhere = true;
    require(!map_again(binaries, profile, mapping)->binary);
    binaries_free(binaries);
    profile_free(profile);
    profile_free(sampled);
}

TEST(a_kernel_is_placed_by_its_first_symbol)
{
    need_tools();
    write_text("kernel.s", ".text\n.skip 4096\n.globl _stext\n_stext: .skip 64\n");
    output_of("gcc -nostdlib -static -Wl,--build-id=0x" OTHER_ID
              ",-Ttext=0xffffffff81000000,-e,_stext -o vmlinux kernel.s");
    struct profile *profile = profile_create("kernel");
    struct binaries *binaries = binaries_create(&(struct symbolize_options){.binary = "vmlinux"});
    const struct mapped_binary *kernel =
        map_again(binaries, profile,
                  (struct mapping){0xffffffff9a001000, 0xffffffff9b000000, 0xffffffff9a001000,
                                   profile_intern(profile, "[kernel.kallsyms]_stext"),
                                   profile_intern(profile, OTHER_ID)});
    require(kernel->binary && kernel->bias == 0x19000000);
    binaries_free(binaries);
    profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_has_the_frames_that_llvm_finds),
        cmocka_unit_test(cxx_has_the_frames_that_llvm_finds),
        cmocka_unit_test(go_and_its_c_code_have_the_frames_that_llvm_finds),
        cmocka_unit_test(a_stripped_binary_gives_nothing_to_a_neighbour),
        cmocka_unit_test(a_rebuilt_binary_gives_no_names),
        cmocka_unit_test(a_binary_newer_than_its_profile_is_doubted),
        cmocka_unit_test(leaves_alone_can_show_a_rebuild),
        cmocka_unit_test(another_build_id_is_refused_unless_forced),
        cmocka_unit_test(signal_handlers_do_not_discredit_the_right_binary),
        cmocka_unit_test(an_unreadable_binary_gets_a_message_and_the_profile_opens),
        cmocka_unit_test(unreadable_compression_gets_a_note_and_keeps_the_names),
        cmocka_unit_test(binaries_are_found_in_each_place),
        cmocka_unit_test(modes_choose_how_much_is_read),
        cmocka_unit_test(a_saved_profile_needs_no_binary),
        cmocka_unit_test(a_base_has_its_own_build),
        cmocka_unit_test(a_lumped_profile_is_explained_and_named_anew),
        cmocka_unit_test(debuginfod_serves_what_is_missing),
        cmocka_unit_test(debuginfod_serves_a_dwz_companion),
        cmocka_unit_test(aarch64_return_addresses_are_checked_too),
        cmocka_unit_test(processes_share_a_file_at_their_own_addresses),
        cmocka_unit_test(a_namesake_on_another_machine_needs_evidence),
        cmocka_unit_test(a_kernel_is_placed_by_its_first_symbol),
        cmocka_unit_test(a_download_that_stalls_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}

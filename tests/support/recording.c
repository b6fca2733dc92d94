#include "recording.h"

#include <limits.h>
#include <unistd.h>

void need_recorded(void)
{
    char scratch[PATH_MAX];
    need_program("gcc");
    need_program("jq");
    struct buffer kept = {0};
    require(getcwd(scratch, sizeof scratch));
    buffer_format(&kept, "%s/kept", scratch);
    setenv("PPROF_TMPDIR", kept.bytes, 1);
    buffer_free(&kept);
    output_of("test -x recorded || { cp \"$PTUI_SOURCE\"/tests/programs/recorded.c . && "
              "gcc -O2 -g -fomit-frame-pointer -fno-ipa-cp -pthread -o recorded recorded.c; }");
}

void need_sampler(void)
{
    need_recorded();
    const struct outcome outcome = shell("ptui --record --recorder=native --save=probe.pb.gz --raw -- true");
    if (outcome.status != 0 && strstr(outcome.err, "cannot be recorded")) {
        print_message("%s", outcome.err);
        skip();
    }
}

void need_kernel_samples(void)
{
    need_sampler();
    if (strstr(output_of("ptui --raw probe.pb.gz"), "cpu-clock:u")) {
        print_message("the kernel may not be sampled here: see kernel.perf_event_paranoid\n");
        skip();
    }
}

const char *hottest_in(const char *arguments)
{
    return output_of("ptui --top --json %s | jq -r '.rows[0].name'", arguments);
}

/* libFuzzer's entry. PTUI_FUZZ names the target; fuzz/run gives each its own seeds, which lead it into its
 * readers through the same detection by content that a user's file meets. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exercise.h"
#include "ptui/base/hash.h"
#include "ptui/base/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const int descriptor = memfd_create("input", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size || !setlocale(LC_CTYPE, "C.UTF-8"))
        abort();
    const char *target = getenv("PTUI_FUZZ");
    const struct input input = {path, bytes, size, hash_bytes(bytes, size, 0)};
    if (text_equal(target, "binary"))
        exercise_binary(input);
    else if (text_equal(target, "replies"))
        exercise_replies(input);
    else if (text_equal(target, "text"))
        exercise_text(input);
    else
        exercise_profile(input);
    close(descriptor);
    return 0;
}

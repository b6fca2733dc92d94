/* What the fuzzer does with an input, which lies in the file at `path`. Each aborts on a fault. */
#ifndef PTUI_FUZZ_EXERCISE_H
#define PTUI_FUZZ_EXERCISE_H

#include <stddef.h>
#include <stdint.h>

struct input {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    uint64_t dice; /* follows from the bytes, so that a finding repeats */
};

/* Opens it as a profile, and if that works, writes reports and draws the panes. */
void exercise_profile(struct input input);

/* Names, disassembles and unwinds addresses in it. */
void exercise_binary(struct input input);

/* Gives it to each parser of short texts: options, settings, URLs, times, names,
 * kallsyms, JIT maps and source files. */
void exercise_text(struct input input);

#endif

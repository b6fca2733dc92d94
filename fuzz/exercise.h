/* What the fuzzer does with an input, which lies in the file at `path`. Each aborts on a fault. */
#ifndef PTUI_FUZZ_EXERCISE_H
#define PTUI_FUZZ_EXERCISE_H

#include "ptui/workspace/session/session.h"

struct input {
    const char *path;
    const uint8_t *bytes;
    size_t size;
    uint64_t dice; /* follows from the bytes, so that a finding repeats */
};

/* Loads the sources, and if that works, writes reports and draws the panes. */
void exercise_sources(const struct session_options *options, uint64_t dice);

/* Does that with the input as the profile. */
void exercise_profile(struct input input);

/* Has a server send it: as a profile and its names, a service's index, or Pyroscope's replies. */
void exercise_replies(struct input input);

/* Names, disassembles and unwinds addresses in it. */
void exercise_binary(struct input input);

/* Gives it to each parser of short texts: options, settings, lists of sources, URLs, times, names,
 * kallsyms, JIT maps and source files. */
void exercise_text(struct input input);

/* A terminal obeys controls and direction overrides, and may choke on bytes that are not UTF-8. */
void check_harmless(const char *text, size_t size, const char *where);

/* The same, and JSON must be valid. */
void check_output(const char *text, size_t size, bool is_json, const char *where);

#endif

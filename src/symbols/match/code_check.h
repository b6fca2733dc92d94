/* Checking a mapping's sampled addresses against a binary's instructions. */
#ifndef PTUI_SRC_SYMBOLS_MATCH_CODE_CHECK_H
#define PTUI_SRC_SYMBOLS_MATCH_CODE_CHECK_H

#include "address_index.h"
#include "ptui/symbols/object/binary.h"

struct code_check {
    uint32_t addresses, outside;  /* of all that were tried, those that are not in code */
    uint32_t aligned, misaligned; /* at the start of an instruction, or in the middle of one */
    uint32_t after_call;          /* return addresses that follow a call */
    uint32_t after_other;         /* those that do not, though no signal can explain it */
    uint32_t inner_after_other;
};

/* Tries a bounded selection of the mapping's addresses, with the binary loaded at `bias`. */
struct code_check code_check_run(struct address_index *index, const struct profile *profile, uint32_t mapping,
                                 struct binary *binary, uint64_t bias);

#endif

/* Whether a binary is the one that a mapping was made of, and where it was loaded. */
#ifndef PTUI_SRC_SYMBOLS_MATCH_MATCH_H
#define PTUI_SRC_SYMBOLS_MATCH_MATCH_H

#include "address_index.h"
#include "bias.h"
#include "ptui/base/buffer.h"

enum match_kind {
    MATCH_SAME_ID,
    MATCH_CONFIRMED,
    MATCH_UNVERIFIED,
    MATCH_SUSPECT,
    MATCH_OTHER_BUILD,
    MATCH_OTHER_MACHINE
};

struct match {
    enum match_kind kind;
    struct placement placement;
};

static inline bool match_is_usable(struct match match)
{
    return match.kind <= MATCH_SUSPECT;
}

/* Says how well the binary matches, and sets `reason` to a clause with the evidence. A binary that the user
 * chose needs less of it. */
struct match match_binary(struct address_index *index, const struct profile *profile, uint32_t mapping,
                          struct binary *binary, bool is_chosen, struct buffer *reason);

#endif

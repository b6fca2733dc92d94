/* Decoding the packed ids of a sample's locations, which are most of a large profile's bytes. */
#ifndef PTUI_SRC_FORMATS_PPROF_STACK_IDS_H
#define PTUI_SRC_FORMATS_PPROF_STACK_IDS_H

#include "ptui/base/vec.h"
#include "ptui/formats/pprof/wire.h"

/* Appends each id less one, and raises `*highest` to the greatest of those. False, with nothing appended, if
 * an id is cut short, is 0 or has more than four bytes. STREAM_PADDING must follow `ids`. */
bool pprof_decode_small_ids(struct wire ids, index_vec *codes, uint32_t *highest);

#endif

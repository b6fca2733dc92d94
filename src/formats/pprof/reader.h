/* What the two halves of reading a pprof file share. Decoding stores ids and string indexes as the
 * file has them, since any table may come last; linking then turns them into the profile's own. */
#ifndef PTUI_SRC_FORMATS_PPROF_READER_H
#define PTUI_SRC_FORMATS_PPROF_READER_H

#include "ptui/base/buffer.h"
#include "ptui/base/error.h"
#include "ptui/base/idmap.h"
#include "ptui/formats/pprof/wire.h"
#include "ptui/io/limits.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/bulk.h"
#include "recording.h"

/* An id is stored in 32 bits as its code: id - 1, which is the index in a table numbered from 1.
 * Ids that do not fit, and 0, get codes from here up. */
#define PPROF_FIRST_ODD_CODE 0x80000000U

enum { PPROF_LONGEST_FIELD = LIMITS_STRING_MIB << 20 };

struct pprof_reader {
    struct profile *profile;
    struct error *error;

    struct idmap odd_codes;
    VEC(uint64_t) odd_ids;
    index_vec mapping_codes, function_codes, location_codes; /* of each table's entries */
    uint32_t highest_stack_code;

    index_vec strings;        /* the file's table, as the profile's ids */
    struct intern label_sets; /* encoded; in step with the profile's sets */
    struct buffer labels;     /* of the sample being decoded */

    size_t value_count;   /* of the samples that have values */
    size_t other_count;   /* another that was seen, or 0 */
    size_t empty_samples; /* with no value at all */
    size_t start_times;
    struct pprof_recording recording;
};

/* Takes in fields of the Profile message, and moves `fields` to the first that is not whole or is too long.
 * False if it stopped at one whose body is malformed. STREAM_PADDING must follow the bytes. */
bool pprof_decode_fields(struct pprof_reader *reader, struct wire *fields);

/* Resolves every reference, and checks that the tables agree. */
bool pprof_link(struct pprof_reader *reader);

#endif

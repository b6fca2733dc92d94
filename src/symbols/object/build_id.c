#include "build_id.h"

#include <strings.h>

#include "ptui/base/text.h"

void build_id_format(struct buffer *out, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        buffer_format(out, "%02x", ((const uint8_t *)bytes)[i]);
}

bool build_id_is_hex(const char *build_id)
{
    const size_t digits = strspn(build_id, "0123456789abcdefABCDEF");
    return digits > 2 && digits <= BUILD_ID_MAX_DIGITS && !build_id[digits];
}

const char *mapping_build_id(const struct profile *profile, uint32_t mapping)
{
    const char *id = profile_text(profile, profile->mappings.items[mapping].build_id);
    return text_equal(id, "unknown") || !id[strspn(id, "0")] ? "" : id;
}

/* perf pads a short id with zeros, and cuts a long one at 20 bytes. */
static bool is_same_gnu_id(const char *recorded, const char *own)
{
    enum { PERF_DIGITS = 40 };
    const size_t length = strlen(own);
    if (strlen(recorded) == PERF_DIGITS && length > PERF_DIGITS)
        return strncasecmp(recorded, own, PERF_DIGITS) == 0;
    return length && strncasecmp(recorded, own, length) == 0 &&
           !recorded[length + strspn(recorded + length, "0")];
}

bool build_id_matches(const struct binary_facts *facts, const char *build_id)
{
    if (!*build_id)
        return false;
    if (is_same_gnu_id(build_id, facts->build_id) || text_equal(build_id, facts->go_build_id))
        return true;
    struct buffer hex = {0};
    build_id_format(&hex, facts->go_build_id, strlen(facts->go_build_id));
    const bool is_same = strcasecmp(build_id, buffer_text(&hex)) == 0;
    buffer_free(&hex);
    return is_same;
}

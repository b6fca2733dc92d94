/* The # lines that Go's debug=1 puts under each row: the labels, and each frame's function, file and line. */
#include "formats/go/labels.h"
#include "reader.h"

/* Go leaves out fewer of its own frames than this. */
enum { MAX_UNLISTED = 64 };

static bool read_labels(struct legacy *legacy, const char *at)
{
    struct profile *profile = legacy->profile;
    const uint32_t known = intern_add_text(&legacy->label_texts, at);
    if (known == legacy->label_sets.count) {
        if (!go_labels_push(legacy->builder, at))
            return legacy_refuse(legacy, "has labels that are not of the form {\"key\":\"value\"}");
        vec_push(&legacy->label_sets, builder_end_labels(legacy->builder));
    }
    vec_last(&profile->label_sets) = legacy->label_sets.items[known];
    return true;
}

static uint32_t last_stack_start(const struct profile *profile)
{
    return profile->stack_starts.items[profile_sample_count(profile) - 1];
}

/* Returns where the last sample has `address` among the frames still without a comment, or NONE. */
static uint32_t find_frame(const struct legacy *legacy, uint64_t address)
{
    const struct profile *profile = legacy->profile;
    const uint32_t first = last_stack_start(profile) + legacy->commented;
    for (uint32_t at = first; at < vec_last(&profile->stack_starts) && at - first < MAX_UNLISTED; at++)
        if (profile->locations.items[profile->stacks.items[at]].address == address)
            return at;
    return NONE;
}

/* Reads "main.work+0x1c /src/main.go:12". Both the name and the path may have spaces. */
static void read_name(struct legacy *legacy, uint32_t location, const char *name)
{
    struct profile *profile = legacy->profile;
    const char *plus = strstr(name, "+0x"), *file = plus ? plus + 1 : name;
    uint64_t offset = 0;
    if (!plus || plus == name || !field_address(&file, &offset))
        return;
    file = field_start(file);
    const char *colon = strrchr(file, ':');
    int64_t line = 0;
    if (!colon || !field_match(&(const char *){colon}, ":#", &line))
        return;
    const uint32_t name_id = intern_add(&profile->strings, name, (size_t)(plus - name));
    legacy_name_location(legacy, location, name_id,
                         intern_add(&profile->strings, file, (size_t)(colon - file)), line);
    profile->locations.items[location].provisional = PROVISIONAL_COMMENTED;
    legacy->has_comments = true;
}

static void read_frame(struct legacy *legacy, uint64_t address, const char *name)
{
    struct profile *profile = legacy->profile;
    uint32_t position = find_frame(legacy, address);
    if (position == NONE)
        position = find_frame(legacy, address - 1); /* early versions of Go repeat the row's address */
    if (position == NONE)
        return;
    const uint32_t leaf = last_stack_start(profile), location = profile->stacks.items[position];
    /* The comments start at the first frame that is not the runtime's. */
    for (uint32_t at = leaf; !legacy->commented && at < position; at++)
        legacy_mark_provisional(legacy, &profile->stacks.items[at], PROVISIONAL_UNLISTED);
    legacy->commented = position - leaf + 1;
    if (profile->frames.items[location].function == NONE)
        read_name(legacy, location, name);
}

bool legacy_read_comment(struct legacy *legacy, const char *comment)
{
    uint64_t address = 0;
    if (!profile_sample_count(legacy->profile))
        return true;
    if (field_match(&comment, "labels: {", NULL))
        return read_labels(legacy, comment);
    if (field_address(&comment, &address))
        read_frame(legacy, address, field_start(comment));
    return true;
}

void legacy_end_comments(struct legacy *legacy)
{
    const struct profile *profile = legacy->profile;
    /* The one frame that Go leaves out at the root is runtime.goexit. */
    if (legacy->commented &&
        last_stack_start(profile) + legacy->commented + 1 == vec_last(&profile->stack_starts))
        legacy_mark_provisional(legacy, &vec_last(&profile->stacks), PROVISIONAL_UNLISTED);
    legacy->commented = 0;
}

#include "ptui/profile/runs.h"

#include "ptui/profile/builder.h"
#include "ptui/profile/edit.h"

static const char run_key[] = "ptui::run";

void runs_mark(struct profile *profile, uint32_t run)
{
    profile_label_all(profile, (struct label){.key = profile_intern(profile, run_key), .number = run + 1LL});
}

void runs_settle(struct profile *profile)
{
    const uint32_t key = intern_find_text(&profile->strings, run_key),
                   sets = profile_label_set_count(profile);
    uint32_t *starts = profile->label_starts.items, kept = 0;
    for (uint32_t set = 0, at = 0; set < sets; starts[++set] = kept) {
        uint32_t run = 0;
        for (; at < starts[set + 1]; at++) {
            const struct label label = profile->labels.items[at];
            if (label.key != key)
                profile->labels.items[kept++] = label;
            else if (label.number > 0 && (uint64_t)label.number <= profile->runs.were_read.count)
                run = (uint32_t)label.number - 1;
        }
        vec_push(&profile->runs.of_set, run);
    }
    profile->labels.count = kept;
}

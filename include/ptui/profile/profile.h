/* A profile: flat arrays that refer to each other by index. It is constant once loaded.
 * Fields marked "text" are ids in `strings`, where 0 is the empty string. */
#ifndef PTUI_PROFILE_PROFILE_H
#define PTUI_PROFILE_PROFILE_H

#include <stdbool.h>

#include "ptui/base/intern.h"
#include "ptui/profile/corrections.h"
#include "ptui/profile/times.h"
#include "ptui/profile/work.h"

/* The label of a base's samples, which are negated, in a profile that holds a comparison. */
#define BASE_LABEL_KEY "pprof::base"

/* A goroutine dump's label for what each was doing, and the start of the types of all dumps but the last. */
#define GOROUTINE_STATE_KEY "state"
#define EARLIER_DUMP_PREFIX "goroutine_dump"

/* What a metric measures. Its kind in the JSON reports follows from this. */
enum meaning {
    MEANS_CPU,
    MEANS_WALL,
    MEANS_IN_USE,
    MEANS_ALLOCATED,
    MEANS_OFF_CPU,
    MEANS_MUTEX,
    MEANS_BLOCK,
    MEANS_CONTENTION, /* mutex or block, but the stacks do not say which */
    MEANS_GOROUTINES,
    MEANS_OTHER,
};

/* How to speak of a metric, where its reader knows better than its meaning says. Any text may be NULL. */
struct metric_words {
    const char *quantity;    /* "time waiting for the network" */
    const char *explanation; /* whole sentences */
    const char *item;        /* what a count is of, in the plural */
    bool is_minor;           /* the key that goes through the metrics passes over it */
    bool is_mean;            /* of a level over the whole time, so that of a part is not a part of it */
    const char *counter;     /* the type of the metric that counts its samples */
};

struct metric {
    uint32_t type, unit; /* text */
    int64_t total;       /* of the values' magnitudes */
    bool overflows;      /* that total does not fit, so no sum of this metric can be trusted */
    bool has_meaning;    /* its reader knew it. Ask metric_meaning, which guesses where that is false. */
    enum meaning meaning;
    const struct metric_words *words; /* a constant, or NULL */
    uint8_t time_tracks; /* a bit for each track of the times that says when its values arose; 0 means 1 */
    bool counts_entries; /* each entry of the times added one to it, whatever its weight */
};

struct mapping {
    uint64_t start, limit, offset;
    uint32_t file, build_id; /* text */
    bool has_functions, has_filenames, has_line_numbers, has_inline_frames;
    bool counts_from_base; /* it has no place, and addresses count from its binary's first segment */
};

struct function {
    uint32_t name, system_name, file; /* text */
    int32_t start_line;
    uint32_t home; /* text: its own file, if `file` is that of code which was inlined into it; else 0 */
};

/* What a reader leaves for profile_settle_frames to decide, once profiles are merged and named. */
enum provisional {
    PROVISIONAL_NONE,
    PROVISIONAL_MAYBE_HANDLER, /* so many samples have it above the leaf that it may be the profiler's own */
    PROVISIONAL_COMMENTED,     /* its name is from a comment, which pprof does not read */
    PROVISIONAL_UNLISTED,      /* a frame of Go's runtime that those comments leave out, or a filler */
    PROVISIONAL_ALLOCATOR,     /* in the library that took the sample */
    PROVISIONAL_COUNT,
};

struct location {
    uint64_t address;
    uint32_t mapping; /* or NONE */
    bool is_folded;
    uint8_t provisional;
};

/* One call at a location. A location has one frame, and one more for each call inlined there. */
struct frame {
    uint32_t function; /* NONE where the address has no name */
    uint32_t location;
    int32_t line, column;
};

typedef VEC(struct frame) frame_vec;

struct label {
    int64_t number;
    uint32_t key, text, unit; /* text; a label whose `text` is 0 is numeric */
};

/* The ids of the notes that say where a capture was saved, which is no fault, and where it could not be. */
#define NOTE_ID_SAVED "saved"
#define NOTE_ID_UNSAVED "unsaved"

/* A note as the layer that found its cause words it. The workspace gives it a level and a title. */
struct raw_note {
    const char *id; /* a constant */
    char *text;
};

enum naming_state {
    NAMING_SOUND,
    NAMING_BAD_DEBUG, /* it has names, but its debug information cannot be read */
    NAMING_DOUBTFUL,  /* it is used, though something speaks against it */
    NAMING_FORCED,    /* it is used, though it is another build */
    NAMING_MISMATCH,
    NAMING_UNREADABLE,
    NAMING_MISSING,
    NAMING_NO_FILE,
};

/* How it went when the binary of a mapping was sought, to name its addresses. */
struct naming {
    uint32_t mapping;
    enum naming_state state;
    enum naming_state refusal; /* of the binary that the user named; NAMING_SOUND if there was none */
    bool is_program;           /* not a library */
    char *explanation;         /* whole sentences */
};

/* What the stacks show of callers, apart from limits on depth. */
enum stack_health { HEALTH_SOUND, HEALTH_BROKEN /* some are */, HEALTH_NO_CALLERS };

/* Which stacks lost their root end. All zero if none did. */
struct truncation {
    bool *samples;      /* by sample */
    bool *lost_callers; /* by function: it is seen above where stacks were cut, so its cum may be too low */
    uint32_t limit;     /* the frames that the profiler kept; 0 if it marked the cuts itself */
    const char *remedy; /* a constant, from a reader that knows how to keep more; or NULL */
    enum stack_health health;
};

/* The runtimes that a reader can name. */
#define PROFILE_RUNTIME_GO "go"
#define PROFILE_RUNTIME_JVM "jvm"
#define PROFILE_RUNTIME_PYTHON "python"
#define PROFILE_RUNTIME_RUBY "ruby"
#define PROFILE_RUNTIME_V8 "v8"

/* Whether the profiler was set to record callers. */
enum stack_depth { STACKS_UNSTATED, STACKS_WITH_CALLERS, STACKS_LEAF_ONLY };

/* The sources of a profile that are repeated runs of one thing. Empty unless they were said to be. */
struct profile_runs {
    VEC(bool) were_read; /* by source: a URL may have failed */
    index_vec of_set;    /* by set of labels: the source that its samples are of */
};

/* How much of its run a command spent on CPUs, in nanoseconds. All zero unless the profile is known to be of
 * such a run, and not a window on a service. */
struct cpu_use {
    int64_t elapsed, on_cpu;
    bool lacks_kernel; /* the time in the kernel is not in `on_cpu` */
};

struct profile {
    char *name;               /* of its source, for messages */
    _Atomic uint32_t sharers; /* holders beyond the first */
    struct intern strings;

    VEC(struct metric) metrics;
    VEC(struct mapping) mappings;
    VEC(struct function) functions;
    VEC(struct location) locations;
    frame_vec frames;       /* by location, innermost first */
    index_vec frame_starts; /* by location, and one past the end */

    index_vec stacks;       /* the locations of every sample, leaf first */
    index_vec stack_starts; /* by sample, and one past the end */
    VEC(int64_t) values;    /* by sample, then by metric */
    index_vec label_sets;   /* by sample; set 0 is empty */
    VEC(struct label) labels;
    index_vec label_starts; /* by set, and one past the end */
    struct times times;     /* empty where the source has none */

    uint32_t default_type, period_type, period_unit, drop_frames, keep_frames, doc_url; /* text */
    index_vec comments;                                                                 /* text */
    int64_t time_nanos, duration_nanos, period;

    /* As the reader stated them. A sum keeps those on which all its parts agree. */
    const char *runtime; /* a constant, or NULL */
    enum stack_depth stack_depth;
    bool marks_cuts;        /* no stack was cut unless it says so */
    struct cpu_use cpu_use; /* a sum has none */
    bool has_pprof_names;   /* a pprof file named its functions, so its rows are pprof's: one for each name */

    size_t deepest;         /* no stack has more frames, inlined ones included */
    bool is_from_elsewhere; /* known to be of another machine, whose paths held other files */
    struct truncation truncation;
    struct call_corrections corrections;
    struct work work;
    struct profile_runs runs;
    VEC(struct raw_note) notes; /* on what loading found wrong and worked around */
    VEC(struct naming) namings;
};

static inline const char *profile_text(const struct profile *profile, uint32_t text)
{
    return intern_text(&profile->strings, text);
}

static inline uint32_t profile_sample_count(const struct profile *profile)
{
    return (uint32_t)profile->label_sets.count;
}

static inline uint32_t profile_label_set_count(const struct profile *profile)
{
    return (uint32_t)profile->label_starts.count - 1;
}

static inline int64_t profile_value(const struct profile *profile, uint32_t sample, uint32_t metric)
{
    return profile->values.items[sample * profile->metrics.count + metric];
}

static inline const char *profile_metric_type(const struct profile *profile, uint32_t metric)
{
    return profile_text(profile, profile->metrics.items[metric].type);
}

static inline const char *profile_metric_unit(const struct profile *profile, uint32_t metric)
{
    return profile_text(profile, profile->metrics.items[metric].unit);
}

static inline struct metric_words profile_metric_words(const struct profile *profile, uint32_t metric)
{
    const struct metric_words *words = profile->metrics.items[metric].words;
    return words ? *words : (struct metric_words){0};
}

/* Returns the text of the set's first label with that key, or NULL. */
const char *profile_label_text(const struct profile *profile, uint32_t set, const char *key);

static inline bool profile_is_estimated(const struct profile *profile)
{
    return intern_find_text(&profile->strings, ESTIMATED_COMMENT) != NONE;
}

/* Returns the first note with that id, or NULL. */
const struct raw_note *profile_find_note(const struct profile *profile, const char *id);

/* Returns the path of the binary that holds `location`, or "". */
const char *profile_binary(const struct profile *profile, uint32_t location);

/* Returns the first metric of that type, or NONE. */
uint32_t profile_find_metric(const struct profile *profile, const char *type);

/* Returns the metric that the profile prefers, else its last. */
uint32_t profile_default_metric(const struct profile *profile);

/* Adds a holder, who must call profile_free too. NULL passes. */
struct profile *profile_share(struct profile *profile);

/* Removes a holder, and frees the profile if that was the last. NULL passes. */
void profile_free(struct profile *profile);

#endif

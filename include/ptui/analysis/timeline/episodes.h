/* What stands out in a timeline. What merely repeats does not, so a steady program has nothing. */
#ifndef PTUI_ANALYSIS_TIMELINE_EPISODES_H
#define PTUI_ANALYSIS_TIMELINE_EPISODES_H

#include "ptui/analysis/timeline/timeline.h"

enum episode_kind {
    EPISODE_PAUSE,     /* nothing ran */
    EPISODE_BURST,     /* values came much faster */
    EPISODE_TAKEOVER,  /* a node that is rare elsewhere had much of a short time */
    EPISODE_PHASE,     /* the same of a long one */
    EPISODE_LONE_LANE, /* one lane worked where several do elsewhere */
};

struct episode {
    enum episode_kind kind;
    struct time_interval range;
    int64_t value;          /* all that the range holds */
    uint32_t node;          /* that sets it apart; or NONE */
    const char *lane;       /* the timeline's text, or NULL */
    double inside, outside; /* the node's or the lane's share there, and elsewhere */
    double pace;            /* the rate of values there, over that elsewhere */
    size_t others;          /* pauses or bursts like it */
};

typedef VEC(struct episode) episode_vec;

/* Whether the result is of one recording, and of a metric that has episodes. */
bool episodes_apply(const struct result *result);

/* Returns those within the query's range, in order of time, for the caller to free. */
episode_vec episodes_find(const struct timeline *timeline, const struct task *task);

#endif

/* A server silently moves the start of a range up to its limit on looking back, and no call tells that limit.
 * So the start of a range is asked for by itself. */
#include "parts.h"
#include "ptui/base/timestamp.h"
#include "ptui/profile/builder.h"

enum { MINUTE = 60 * 1000, USUAL_LOOK_BACK = 7 * 24 * 60 * MINUTE };

/* A loss of under a hundredth of the range is let pass. Any other limit is sought in the first twentieth. */
enum { SLIGHT_PARTS = 100, PROBED_PARTS = 20 };

const char *pyroscope_look_back_hint(const struct pyroscope *server, const struct pyroscope_query *query)
{
    return query->start < server->now - USUAL_LOOK_BACK
               ? ". A server looks back only 7 days, unless its max_query_lookback is raised"
               : "";
}

static bool probe_until(struct pyroscope_merges *merges, const struct pyroscope_query *query, int64_t end,
                        bool *has_samples, struct error *error)
{
    return pyroscope_probe(merges, &(struct pyroscope_query){query->selector, query->start, end}, has_samples,
                           error);
}

static bool check_usual_limit(struct pyroscope_merges *merges, struct pyroscope_query *query, bool may_cut,
                              struct profile *profile, struct error *error)
{
    const int64_t limit = merges->server->now - USUAL_LOOK_BACK, length = query->end - query->start,
                  beyond = limit - query->start;
    bool has_samples = true;
    /* The probe stops short of the limit, as the server's clock may be behind. */
    if (beyond > length / SLIGHT_PARTS && beyond < length &&
        !probe_until(merges, query, limit - (beyond > (int64_t)2 * MINUTE ? MINUTE : 0), &has_samples, error))
        return false;
    if (has_samples)
        return true;
    const double share = (double)beyond / (double)length;
    if (!may_cut)
        return error_set(error,
                         "has nothing of %s before %s, which is %s of the range that starts at %s, so the "
                         "comparison would show a change that is not there: start both ranges after that%s",
                         profile->name, timestamp_text(limit).text, percent_for_people(share).text,
                         timestamp_text(query->start).text, pyroscope_look_back_hint(merges->server, query));
    profile_add_note(profile, "look-back",
                     "Pyroscope has nothing of %s before %s, so the range starts there and is %s shorter%s.",
                     profile->name, timestamp_text(limit).text, percent_for_people(share).text,
                     pyroscope_look_back_hint(merges->server, query));
    query->start = limit;
    return true;
}

static bool check_start(struct pyroscope_merges *merges, const struct pyroscope_query *query,
                        struct profile *profile, struct error *error)
{
    /* Agents upload every 10 to 60 seconds, so a shorter stretch may well be empty. */
    const int64_t part = (query->end - query->start) / PROBED_PARTS,
                  end = query->start + (part > MINUTE ? part : MINUTE);
    bool has_samples = true;
    if (end < query->end && !probe_until(merges, query, end, &has_samples, error))
        return false;
    if (!has_samples)
        profile_add_note(profile, "look-back",
                         "Pyroscope has nothing of %s from %s to at least %s, the start of its range. If the "
                         "server does not look back that far, or the service was not yet profiled, that side "
                         "is too low and the change is not real. Move the range, or use --normalize.",
                         profile->name, timestamp_text(query->start).text, timestamp_text(end).text);
    return true;
}

bool pyroscope_check_coverage(struct pyroscope_merges *merges, struct pyroscope_query *query,
                              const struct pyroscope_query *other, struct profile *profile,
                              struct error *error)
{
    /* Two selectors over one range lose the same part of it. */
    const bool differ = other && (other->start != query->start || other->end != query->end);
    return check_usual_limit(merges, query, !differ, profile, error) &&
           (!differ || check_start(merges, query, profile, error));
}

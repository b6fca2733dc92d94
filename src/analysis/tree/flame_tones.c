/* What the colours and widths of a flame's boxes say. */
#include <math.h>
#include <string.h>

#include "analysis/engine/engine.h"
#include "ptui/analysis/tree/flame.h"
#include "ptui/base/hash.h"

static enum flame_tone tone_of_change(const struct summary *summary, const struct figures *figures)
{
    if (!figures->cum)
        return TONE_NEUTRAL;
    const double change = figures->before.cum ? fabs(share_of(figures->cum, figures->before.cum)) : 1;
    const bool is_noise = summary->judges_noise && !figures->cum_significant;
    const unsigned strength = is_noise || change < 0.1 ? 0 : change < 0.5 ? 1 : 2;
    return (enum flame_tone)((figures->cum > 0 ? TONE_GROWN : TONE_SHRUNK) + strength);
}

enum flame_tone flame_tone(const struct result *result, const struct flame_box *box)
{
    const struct node *node = &result->nodes[box->node];
    if (result->summary.comparing)
        return tone_of_change(&result->summary, &box->figures);
    if (box->figures.cum < 0)
        return TONE_SHRUNK + 1;
    if (node->synthetic || box->span.run)
        return TONE_NEUTRAL;
    const struct routine *routine = &result->routines[node->routine];
    if (routine->owner == OWNER_RUNTIME)
        return TONE_RUNTIME;
    const char *package = routine->package ? routine->package : "";
    const uint64_t hue = hash_bytes(package, strlen(package), 0) % (TONE_LIBRARY - TONE_OWN);
    return (enum flame_tone)((routine->owner == OWNER_USER ? TONE_OWN : TONE_LIBRARY) + hue);
}

const char *flame_width_meaning(const struct result *result)
{
    const struct summary *summary = &result->summary;
    return summary->comparing       ? "width is before + after"
           : summary->has_negatives ? "width is gains + losses"
           : summary->query.mean    ? "width is the sum, not the mean"
                                    : NULL;
}

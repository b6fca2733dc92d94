#include "ptui/analysis/engine/brief.h"

#include "analysis/catalog/rivals.h"
#include "engine.h"

const struct brief_routine *result_brief(const struct result *result, uint32_t routine)
{
    return rivals_brief(result->table->rivals, result->routines, result->routine_count, routine);
}

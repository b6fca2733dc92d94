#include "ptui/profile/cuts.h"

void profile_find_cuts(struct profile *profile)
{
    (void)profile;
}

#include "ptui/profile/naming.h"

#include "ptui/base/demangle.h"
#include "ptui/profile/builder.h"

void profile_shorten_names(struct profile *profile)
{
    struct buffer name = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.items[i];
        const char *file = profile_text(profile, function->file);
        function->name = function->name ? function->name : function->system_name;
        const char *recorded = profile_text(profile, function->name);
        const bool is_linkers = function->name == function->system_name;
        if (is_linkers ? demangle_function(recorded, file, DETAIL_SHORT, &name)
                       : demangle(recorded, DETAIL_SHORT, &name)) {
            function->system_name = function->name;
            function->name = profile_intern(profile, name.bytes);
        }
    }
    buffer_free(&name);
}

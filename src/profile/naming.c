#include "ptui/profile/naming.h"

#include "ptui/base/demangle.h"
#include "ptui/base/extras.h"
#include "ptui/profile/builder.h"

/* Then its name is no C++ signature, which takes far longer to tell from the name. */
static bool is_in_go(const struct profile *profile, const struct function *function)
{
    static const char extension[] = ".go";
    const size_t size = intern_size(&profile->strings, function->file), length = strlen(extension);
    return size >= length &&
           memcmp(profile_text(profile, function->file) + size - length, extension, length) == 0;
}

void profile_shorten_names(struct profile *profile)
{
    struct buffer name = {0};
    bool has_mangled = false;
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct function *function = &profile->functions.items[i];
        const char *file = profile_text(profile, function->file);
        function->name = function->name ? function->name : function->system_name;
        const char *recorded = profile_text(profile, function->name);
        const bool is_linkers = function->name == function->system_name;
        if ((is_in_go(profile, function) && *recorded != '_') || (!is_linkers && !demangle_applies(recorded)))
            continue;
        if (is_linkers ? demangle_function(recorded, file, DETAIL_SHORT, &name)
                       : demangle(recorded, DETAIL_SHORT, &name)) {
            /* The linker's name says more than one that is half demangled. */
            if (!demangle_applies(profile_text(profile, function->system_name)))
                function->system_name = function->name;
            function->name = profile_intern(profile, name.bytes);
        } else {
            has_mangled |= demangle_applies(recorded);
        }
    }
    buffer_free(&name);
    if (has_mangled && !extra_facts(EXTRA_LIBIBERTY)->is_built_in) {
        struct error error;
        extra_refuse(EXTRA_LIBIBERTY, "C++ and Rust names need demangling", &error);
        profile_add_note(profile, "mangled", "%s.", error.message);
    }
}

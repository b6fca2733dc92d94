/* The symbols that runtimes give perf for the code that they compile. They hold more than a name: a tier, a
 * file, inlined calls. */
#ifndef PTUI_PROFILE_JIT_NAME_H
#define PTUI_PROFILE_JIT_NAME_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"

typedef VEC(struct function) jit_functions;

/* Sets `functions` to those that `symbol` names, innermost first: each is inlined into the next. Their texts
 * are added to the profile's strings. They have no system name, and are the same in every tier.
 * Is false, and leaves `functions` empty, for a symbol in none of these forms, such as any of C++ or Rust:
 *   V8      JS:*draw /app/a.js:12:3
 *   JVM     Lshop/Cart;::add->Lshop/Tax;::rate
 *   .NET    instance void [Shop] Shop.Cart::Add(int32)[OptimizedTier1]
 *   Python  py::Cart.add:/app/cart.py */
bool jit_name_parse(struct profile *profile, const char *symbol, jit_functions *functions);

/* Whether a line of `file`, which debug information gives for the symbol's code, is in function `index`. If
 * so, and the function has no file, it gets that one. */
bool jit_name_place(struct profile *profile, jit_functions *functions, size_t index, const char *file);

/* Sets `out` to the path of a script's file:// URL. Any other stays as it is. */
void jit_name_script_path(struct buffer *out, const char *url);

/* Sets `out` to what a function without a name is called: "(anonymous:a.js:12:3)". 0 is for unknown. */
void jit_name_anonymous(struct buffer *out, const char *file, int32_t line, int32_t column);

#endif

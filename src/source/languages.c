#include "languages.h"

#include "ptui/base/path.h"
#include "ptui/base/text.h"

#define C_KEYWORDS                                                                                    \
    "break case const continue default do else enum extern false for goto if inline register return " \
    "sizeof static struct switch true typedef union volatile while NULL "
#define C_TYPES                                                                                          \
    "auto bool char double float int long short signed unsigned void size_t ssize_t intptr_t uintptr_t " \
    "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t "

static const struct language languages[] = {
    {".go",
     "break case chan const continue default defer else fallthrough false for func go goto if import "
     "interface iota map nil package range return select struct switch true type var",
     "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune "
     "string uint uint8 uint16 uint32 uint64 uintptr",
     SLASH_COMMENTS | RAW_BACKTICKS},
    {".c", C_KEYWORDS "restrict _Alignas _Atomic _Generic _Noreturn _Static_assert", C_TYPES "_Bool",
     SLASH_COMMENTS | DIRECTIVES},
    {".h .cc .cpp .cxx .c++ .C .hh .hpp .hxx .tcc .inl .ipp .cu .m .mm",
     C_KEYWORDS
     "catch class co_await co_return co_yield concept const_cast consteval constexpr decltype delete "
     "dynamic_cast explicit final friend mutable namespace new noexcept nullptr operator override private "
     "protected public reinterpret_cast requires static_assert static_cast template this throw try "
     "typename using virtual",
     C_TYPES "char8_t char16_t char32_t wchar_t", SLASH_COMMENTS | DIRECTIVES | DELIMITED_STRINGS},
    {".rs",
     "as async await break const continue crate dyn else enum extern false fn for if impl in let loop "
     "match mod move mut pub ref return self static struct super trait true type unsafe use where while",
     "Self bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize Box Option Result "
     "String Vec",
     SLASH_COMMENTS | NESTED_COMMENTS | LIFETIMES | HASHED_STRINGS},
    {".java .kt .scala .groovy .cs",
     "abstract assert break case catch class continue default do else enum extends false final finally for "
     "if implements import instanceof interface native new null package private protected public record "
     "return static super switch synchronized this throw throws transient true try var volatile while",
     "boolean byte char double float int long short void Object String", SLASH_COMMENTS | TRIPLE_QUOTES},
    {".py .pyi .pyx",
     "False None True and as assert async await break class continue def del elif else except finally for "
     "from global if import in is lambda nonlocal not or pass raise return try while with yield",
     "bool bytes dict float int list object set str tuple", HASH_COMMENTS | TRIPLE_QUOTES},
    {".js .mjs .cjs .jsx .ts .mts .cts .tsx",
     "async await break case catch class const continue default delete do else enum export extends false "
     "finally for from function if import in instanceof interface let new null of return static super "
     "switch this throw true try typeof undefined var void while yield",
     "any bigint boolean never number string unknown Array Map Object Promise Set",
     SLASH_COMMENTS | TEMPLATE_BACKTICKS | REGEX_LITERALS},
    {".php",
     "as break case catch class const continue default do echo else elseif extends false finally for "
     "foreach function if namespace new null private protected public return static switch throw true try "
     "use while",
     "array bool float int string void", SLASH_COMMENTS | HASH_COMMENTS},
    {".rb .jl",
     "begin break case class def do else elseif elsif end ensure false for function if in module nil "
     "rescue return struct then true unless until using when while yield",
     "", HASH_COMMENTS | TRIPLE_QUOTES},
    {".s .S", "TEXT DATA GLOBL CALL JMP RET", "", SLASH_COMMENTS | DIRECTIVES},
};

const struct language *language_of(const char *path)
{
    const char *extension = strrchr(path_base(path), '.');
    if (!extension && strstr(path, "/c++/"))
        extension = ".h"; /* the standard library's headers have none */
    for (size_t i = 0; extension && i < COUNT_OF(languages); i++)
        if (text_is_one_of(extension, languages[i].extensions))
            return &languages[i];
    return NULL;
}

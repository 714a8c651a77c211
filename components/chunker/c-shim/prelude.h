/* Included before every C file of the chunker: the parts of libc that the grammars' scanners
   rely on and that tree-sitter's WebAssembly headers leave out. */
#include <stddef.h>

#define static_assert _Static_assert
#define isdigit(c) ((c) >= '0' && (c) <= '9')
#define exit(code) __builtin_trap()

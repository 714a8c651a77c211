/* Some grammars compile a stdlib.c for WebAssembly. It is empty because tree-sitter supplies libc. */

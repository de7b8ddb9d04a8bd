// For the generators of builtins and bytecode handlers.
#include "base.h"
#include "src/codegen/code-stub-assembler-inl.h"

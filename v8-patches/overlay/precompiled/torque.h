// For the Torque compiler.
#include "src/torque/ast.h"
#include "src/torque/declarable.h"
#include "src/torque/types.h"
#include "src/torque/utils.h"

#pragma once

#include "tests/gpusim/program.hpp"

namespace gpusim {

class Assembly;
class Lexer;

/// Parses, decodes and links a module. Throws Error, with the text of the JIT's log.
std::unique_ptr<Module> load_ptx(std::string_view text, Memory &memory, int device);

/// Parses what follows `.global` or `.const`, and gives the variable its memory and its value.
void parse_variable(Lexer &lexer, Assembly &assembly, Space space, bool external);

/// Parses what follows `.entry` or `.func`.
void parse_function(Lexer &lexer, Assembly &assembly, bool is_kernel);

/// Resolves the driver's own functions, and works out each kernel's shared memory and stack.
void link(Module &module);

} // namespace gpusim

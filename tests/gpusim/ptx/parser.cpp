// The top level of a module.
#include "tests/gpusim/ptx/parser.hpp"

#include "tests/gpusim/ptx/assembly.hpp"

#include <algorithm>

namespace gpusim {
namespace {

std::string version_text(int version) {
  return std::to_string(version / 10) + "." + std::to_string(version % 10);
}

int first_version_for(int target) {
  constexpr std::pair<int, int> introductions[] = {{100, 86}, {89, 78}, {87, 74}, {86, 71},
                                                   {80, 70},  {75, 63}, {70, 60}};
  for (const auto &[oldest_target, version] : introductions)
    if (target >= oldest_target)
      return version;
  return 0;
}

void parse_header(Lexer &lexer, Module &module) {
  lexer.expect(".version");
  const std::string_view version = lexer.expect(Token::number);
  const std::size_t dot = version.find('.');
  module.version = static_cast<int>(parse_integer(version.substr(0, dot)) * 10 +
                                    parse_integer(version.substr(dot + 1)));
  if (module.version > settings().ptx_isa)
    fail(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "Unsupported .version " + std::string(version) +
                                                 "; current version is '" +
                                                 version_text(settings().ptx_isa) + "'");

  lexer.expect(".target");
  const std::string_view target = lexer.expect(Token::name);
  if (!target.starts_with("sm_"))
    reject_ptx("unknown target", target);
  const bool exact = target.ends_with('a');
  module.target = static_cast<int>(parse_integer(target.substr(3, target.size() - 3 - exact)));
  const int device = settings().compute_capability;
  if (exact ? module.target != device : module.target > device)
    reject_ptx("an sm_" + std::to_string(device) + " device cannot run the target", target);
  if (module.version < first_version_for(module.target))
    reject_ptx("PTX ISA " + version_text(module.version) + " does not have the target", target);
  while (lexer.accept(","))
    lexer.expect(Token::name);

  lexer.expect(".address_size");
  lexer.expect("64");
}

void parse_top_level(Lexer &lexer, Assembly &assembly) {
  if (lexer.at(".file"))
    return lexer.skip_line();
  if (lexer.accept(".section"))
    return lexer.skip_past("}");
  if (lexer.accept(".pragma"))
    return lexer.skip_past(";");
  if (lexer.accept(".alias")) {
    Function &alias = *assembly.get(lexer.expect(Token::name), Symbol::function).callee;
    lexer.expect(",");
    const Address address = alias.address;
    alias = *assembly.get(lexer.expect(Token::name), Symbol::function).callee;
    alias.address = address;
    return lexer.expect(";");
  }

  const bool external = lexer.accept(".extern");
  if (lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common"))
    lexer.next();
  const std::string_view directive = lexer.next().text;
  if (directive == ".entry" || directive == ".func")
    return parse_function(lexer, assembly, directive == ".entry");
  if (directive == ".global" || directive == ".const")
    parse_variable(lexer, assembly, directive == ".global" ? Space::global : Space::constant,
                   external);
  else if (directive == ".shared")
    assembly.declare_shared(parse_declaration(lexer));
  else
    reject_ptx("unknown directive", directive);
  lexer.expect(";");
}

} // namespace

std::unique_ptr<Module> load_ptx(std::string_view text, Memory &memory, int device) {
  auto module = std::make_unique<Module>(text, memory, device);
  Lexer lexer(module->text);
  try {
    Assembly assembly(*module);
    parse_header(lexer, *module);
    while (lexer.peek().kind != Token::end)
      parse_top_level(lexer, assembly);
  } catch (const Error &error) {
    fail(error.code, error.message + "\n  at PTX " + module->quote(lexer.position()));
  }
  link(*module);
  return module;
}

} // namespace gpusim

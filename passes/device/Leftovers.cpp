#include "passes/device/Leftovers.h"

#include "passes/device/Passes.h"
#include "passes/device/Utilities.h"
#include "passes/math/Math.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace kcc::detail {

static void addUsers(const Value &V, SmallSetVector<const Value *, 8> &Users) {
  for (const User *U : V.users())
    if (Users.insert(U) && !isa<Instruction>(U))
      addUsers(*U, Users);
}

static bool isSupplied(const GlobalObject &G) {
  const auto *F = dyn_cast<Function>(&G);
  return !G.isDeclaration() || G.getName().starts_with("kcc_device_") ||
         G.getName() == FailureMarker || (F && (F->isIntrinsic() || isLoweredPerDevice(*F)));
}

std::vector<Leftover> findLeftovers(const DeviceProgram &Program) {
  std::vector<Leftover> Found;
  const auto Add = [&](const Instruction &I, std::string What) {
    Found.push_back({std::move(What), Program.placeOf(I), innermostPlaceOf(I)});
  };
  for (const GlobalObject &G : Program.IR->global_objects()) {
    if (isSupplied(G))
      continue;
    StringRef Name = G.getName();
    Name.consume_back("__hipstdpar_unsupported");
    SmallSetVector<const Value *, 8> Users;
    addUsers(G, Users);
    for (const Value *User : Users)
      if (const auto *I = dyn_cast<Instruction>(User))
        Add(*I, "'" + demangle(Name) + "'");
  }
  for (const Function &F : *Program.IR)
    for (const Instruction &I : instructions(F))
      if (isa<CallBase>(I) && cast<CallBase>(I).isInlineAsm())
        Add(I, "inline assembly");
  return Found;
}

void removeAvoidableLeftovers(DeviceProgram &Program) {
  // A kernel that is accepted allocates nothing, so a library's clean-up has nothing to free.
  for (CallInst *Free : callsOf(*Program.IR, "free"))
    if (Free->getCalledFunction()->isDeclaration())
      Free->eraseFromParent();
  if (findLeftovers(Program).empty())
    return;
  // Some paths prove dead only once loops are understood and constants cross calls.
  Optimiser Opt;
  for (int Round = 0; Round < 2; ++Round)
    Opt.run("ipsccp,function(sroa,loop-mssa(licm,loop-rotate),loop(indvars,loop-deletion,loop-"
            "unroll-full),"
            "sroa,gvn,sccp,correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg,adce)"
            ",globaldce",
            *Program.IR);
}

} // namespace kcc::detail

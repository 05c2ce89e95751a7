#include <kcc/device.hpp>
#include <probe.hpp>

#include <dlfcn.h>

#include <cstdio>

extern "C" Probe probe_app, probe_archive, probe_shared;

int main() {
  void *Library = dlopen("./libloaded.so", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    return 1;
  auto *Loaded = reinterpret_cast<Probe *>(dlsym(Library, "probe_loaded"));
  for (Probe *Kernel : {probe_app, probe_archive, probe_shared, Loaded}) {
    Facts Seen{};
    Kernel({&Seen, 1});
    std::printf("edition %d, text %d,%s%s%s\n", Seen.Edition, Seen.TextBytes,
                Seen.IsRelease ? " release" : "", Seen.IsForLibrary ? " pic" : "",
                Seen.IsAfterCxx20 ? " c++23" : "");
  }
  std::printf("%d launches\n", static_cast<int>(kcc::stats().launches));
}

add_library(kcc_config INTERFACE)

target_sources(kcc_config PRIVATE Intrinsics.cpp IntrinsicsFormat.cpp)
kcc_embed_file(kcc_config KccIntrinsicTable "${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.toml")

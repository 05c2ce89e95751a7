// kcc -E includes this, to write a line marker whose file name is a digest of kcc and kcc.toml.
// No such file exists, so ccache leaves its direct mode, which could not notice a new kcc.toml.
#ifdef KCC_DETAIL_FINGERPRINT
#line 1 KCC_DETAIL_FINGERPRINT
#undef KCC_DETAIL_FINGERPRINT
#endif

# The files of bench/wide/kernels that have a twin in everyday_twins.cuh. They need WIDE_ON_GPU.
set(everyday_sources binary_search cholesky_solve complex_horner cross_entropy edit_distance gelu
  layer_norm matrix_inverse monte_carlo nearest_centre option_tree top_scores)
list(TRANSFORM everyday_sources REPLACE ".+" "${CMAKE_CURRENT_LIST_DIR}/../wide/kernels/\\0.cpp")

# The prelude is compiled in as strings.
file(READ cuda/prelude.cuh basics)
file(READ cuda/tensor_cores.cuh tensor_cores)
file(CONFIGURE OUTPUT prelude.inc CONTENT "R\"prelude(@basics@)prelude\", R\"prelude(@tensor_cores@)prelude\"" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cuda/prelude.cuh cuda/tensor_cores.cuh)

tegula_add_layer(tegula_codegen
  analysis/contiguity.cpp
  analysis/layout_choice.cpp
  analysis/origins.cpp
  analysis/pattern.cpp
  analysis/steering.cpp
  compile.cpp
  cuda/emitter.cpp
  cuda/expressions.cpp
  cuda/inlining.cpp
  cuda/instructions.cpp
  cuda/names.cpp
  cuda/prelude.cpp
  cuda/scope.cpp
  cuda/writer.cpp
  layout/coalescing.cpp
  layout/dot_plan.cpp
  layout/layout.cpp
  layout/linear_map.cpp
  layout/swizzle.cpp
  layout/tile.cpp
  lowering/dot.cpp
  lowering/exchange.cpp
  lowering/histogram.cpp
  lowering/multiply.cpp
  lowering/reduce.cpp
  lowering/scan.cpp
  lowering/thread_builder.cpp
  lowering/tiles.cpp
  passes/allocate_shared.cpp
  passes/assign_layouts.cpp
  passes/carry_offsets.cpp
  passes/count_trips.cpp
  passes/drop_unused.cpp
  passes/fold_dots.cpp
  passes/lower_to_threads.cpp
  passes/mark_territories.cpp
  passes/merge_fences.cpp
  passes/pipeline_loops.cpp
  passes/place_barriers.cpp
  passes/rewrite.cpp
  passes/simplify.cpp
  passes/slice_grid.cpp
  passes/specialize.cpp
  passes/split_on_signs.cpp
  passes/stage_operands.cpp
  pipelining/lookahead.cpp
  pipelining/stages.cpp
)
target_include_directories(tegula_codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tegula_codegen PUBLIC tegula_dsl)

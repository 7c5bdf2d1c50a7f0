cmake_minimum_required(VERSION 4.0)
project(lauter LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

option(LAUTER_WERROR "Treat compiler warnings in src/ as errors" OFF)
set(LAUTER_SANITIZE "" CACHE STRING "The value of -fsanitize=, if any")

# Most presets compile a dozen files as one, which takes a third of the time. Relative paths in those
# files let clones share them in ccache.
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/generated.cmake)
include(cmake/site.cmake)

function(use_precompiled_headers target)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM lauter_precompiled)
  endif()
endfunction()

function(compile_as_product target)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${LAUTER_WERROR})
  use_precompiled_headers(${target})
endfunction()

# Each folder of src/ is a static library that links the layers before it.
set(layers base jinja warehouse tables project graph context parse artifacts sql load run site commands cli)

set(lower_layers lauter_dependencies)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.cpp$")
  add_library(lauter_${layer} STATIC ${sources} ${generated_${layer}_sources} ${generated_empty})
  target_link_libraries(lauter_${layer} PUBLIC ${lower_layers})
  compile_as_product(lauter_${layer})
  set(lower_layers lauter_${layer})
endforeach()

add_executable(lauter src/cli/main.cpp)
target_link_libraries(lauter PRIVATE lauter_allocator lauter_cli)
compile_as_product(lauter)

# Each folder of tests/unit/ is a program, <layer>_test, that links that layer.
enable_testing()
add_custom_target(unit_tests)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS tests/unit/${layer}/*.cpp)
  if(sources)
    add_executable(${layer}_test EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(${layer}_test PRIVATE lauter_${layer} GTest::gtest GTest::gtest_main)
    target_compile_options(${layer}_test PRIVATE -O0)
    add_test(NAME ${layer} COMMAND ${layer}_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${layer} PROPERTIES ENVIRONMENT
      "ASAN_OPTIONS=suppressions=tests/harness/asan.supp;TSAN_OPTIONS=suppressions=tests/harness/tsan.supp")
    add_dependencies(unit_tests ${layer}_test)
  endif()
endforeach()

add_subdirectory(tests/contract)
add_subdirectory(tests/jinja)
if(LAUTER_SANITIZE MATCHES fuzzer)
  add_subdirectory(tests/fuzz)
endif()

# Tests and the fuzzing preset compile these by themselves. This target only shows them to clang-tidy.
file(GLOB lone_sources CONFIGURE_DEPENDS tests/faults/*.cpp tests/fuzz/*.cpp tests/sqlserver/*.cpp)
add_library(lone_sources OBJECT EXCLUDE_FROM_ALL ${lone_sources})
target_link_libraries(lone_sources PRIVATE lauter_dependencies)
set_target_properties(lone_sources PROPERTIES UNITY_BUILD OFF)

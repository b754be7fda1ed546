# 32-bit WebAssembly with SIMD128, by clang, lld and wasi-libc. Programs run under Node.js.
#
# Debian's wasi-libc is found by itself. For another, add -DCMAKE_SYSROOT=FOLDER.

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang CACHE STRING "")
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)
set(CMAKE_CROSSCOMPILING_EMULATOR node --no-warnings ${CMAKE_CURRENT_LIST_DIR}/run_wasi.mjs)

# Whatever runs SIMD128 has the other three. Without the last, a cast that C leaves undefined would be tested first.
set(CMAKE_C_FLAGS_INIT "-msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint")

# The stack grows down from below the data, so that overflowing it traps and damages nothing.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first,-z,stack-size=2097152")

set(ESKER_THREADS OFF CACHE BOOL "")
set(ESKER_PROGRAMS OFF CACHE BOOL "")
set(ESKER_INSTALL OFF CACHE BOOL "")

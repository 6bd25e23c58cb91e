# Most of a small source's time goes to the system's headers, so each target precompiles them once.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES ccache)
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros)
endif()

# Further headers may follow the target's name.
function(cisoid_precompile_headers target)
  target_precompile_headers(${target} PRIVATE ${ARGN} <fmt/format.h> <fmt/ranges.h> <algorithm>
    <complex> <functional> <map> <memory> <mutex> <numeric> <optional> <span> <variant> <vector>)
endfunction()

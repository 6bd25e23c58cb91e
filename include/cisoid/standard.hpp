// Every header but complex.hpp and view.hpp comes here before it uses C++20.
#pragma once

#if __cplusplus <= 201703L
#error "Cisoid needs C++20: compile with -std=c++20. Only complex.hpp and view.hpp work as C++17."
#ifndef __NVCC__
// Only nvcc stops at an #error. A missing file stops the others, before hundreds more.
#include <cisoid/stopping-here>
#endif
#endif

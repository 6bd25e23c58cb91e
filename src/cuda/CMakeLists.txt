target_sources(cisoid PRIVATE absent.cpp)

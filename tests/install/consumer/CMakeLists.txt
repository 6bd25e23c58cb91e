cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(cisoid 0.1 REQUIRED COMPONENTS io)

add_executable(core core.cpp)
target_link_libraries(core PRIVATE cisoid::cisoid)

add_executable(files files.cpp)
target_link_libraries(files PRIVATE cisoid::io)

cmake_minimum_required(VERSION 3.20)
project(SpillwayExample LANGUAGES C)

find_package(Spillway 0.1 REQUIRED)
add_executable(explain explain.c)
target_link_libraries(explain PRIVATE Spillway::spillway)

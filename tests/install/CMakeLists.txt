# A user's project, built against an installed faultline.
cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES C)
find_package(faultline 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE faultline::faultline)

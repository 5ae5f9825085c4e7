cmake_minimum_required(VERSION 4.4)
project(best_network LANGUAGES CXX)

find_package(boolfit 0.1 REQUIRED)

add_executable(best_network best_network.cpp)
target_link_libraries(best_network PRIVATE boolfit::boolfit)

cmake_minimum_required(VERSION 4.4)
project(plugin LANGUAGES CXX)

find_package(boolfit REQUIRED)

add_library(plugin MODULE plugin.cpp)
target_link_libraries(plugin PRIVATE boolfit::boolfit)

# A program that uses the installed library. .ci/packaging.sh builds it.
cmake_minimum_required(VERSION 3.22)
project(library_test LANGUAGES CUDA)

find_package(kstudy 1.0 REQUIRED)

add_executable(library_test main.cu calls.cu)
target_link_libraries(library_test PRIVATE kstudy::kstudy)
target_compile_options(library_test PRIVATE -Werror=all-warnings)

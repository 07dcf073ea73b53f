file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
cutidy_object_library(cutidy_checks cutidy_pch ${sources})

# For `clang-tidy-22 --load`, which supplies every LLVM and Clang symbol.
add_library(cutidy-plugin MODULE $<TARGET_OBJECTS:cutidy_checks>)
set_target_properties(cutidy-plugin PROPERTIES LINKER_LANGUAGE CXX)

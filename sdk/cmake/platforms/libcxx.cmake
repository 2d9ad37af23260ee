# Builds with clang and libc++, which is as near as Linux comes to macOS's compiler.
set(CMAKE_C_COMPILER clang-19)
set(CMAKE_CXX_COMPILER clang++-19)
# With these two macros an array's or a view's iterator is not a pointer, as in MSVC's library.
set(CMAKE_CXX_FLAGS_INIT
    "-stdlib=libc++ -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
# It also takes the plain loops that MSVC would, which must give the same bits as the vector code.
string(APPEND CMAKE_CXX_FLAGS_INIT " -DTUMULT_NO_VECTOR_TYPES")
# Debian's Boost is older than this libc++.
string(APPEND CMAKE_CXX_FLAGS_INIT " -DBOOST_NO_CXX98_FUNCTION_BASE -DBOOST_NO_AUTO_PTR -DBOOST_ASIO_HAS_STD_INVOKE_RESULT -Wno-enum-constexpr-conversion")
include(${CMAKE_CURRENT_LIST_DIR}/own_libraries.cmake)

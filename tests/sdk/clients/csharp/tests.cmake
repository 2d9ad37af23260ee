# .ci/dotnet.sh checks and times the C# tutorial's loop against this.
add_executable(horde ${folder}/horde.cpp)
target_link_libraries(horde PRIVATE Tumult::tumult)
tumult_exact_floats(horde)

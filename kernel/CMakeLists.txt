add_library(tumult_kernel INTERFACE)
add_library(Tumult::tumult ALIAS tumult_kernel)
target_link_libraries(tumult_kernel INTERFACE Tumult::sdk)

// For a toolkit that is only headers, and that Clang's driver therefore does not accept. The driver
// reads this line to choose its launch API; an #include finds the toolkit's cuda.h first.
#define CUDA_VERSION 12000

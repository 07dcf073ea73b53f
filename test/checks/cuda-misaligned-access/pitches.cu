// A pitch that is not known is judged only if it is chosen outside the code in sight.
// RUN: %exits 1 cutidy --checks=-*,cuda-misaligned-access --strict %s -- \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: cutidy --checks=-*,cuda-misaligned-access %s --

__global__ void byWidth(const float *in, float4 *out, int width) {
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(in + threadIdx.x * width);
  // CHECK: :[[@LINE-1]]:3: warning: 'byWidth' reads 'in' at an address that is no multiple of 16
}
void offered(const float *in, float4 *out, int width) { byWidth<<<1, 32>>>(in, out, width); }

__global__ void byPitch(const char *in, float4 *out, int pitch) {
  out[threadIdx.x] = *reinterpret_cast<const float4 *>(in + threadIdx.x * pitch);
}
struct Image {
  char *bytes;
  int pitch;
};
void kept(const Image &image, float4 *out) { byPitch<<<1, 32>>>(image.bytes, out, image.pitch); }

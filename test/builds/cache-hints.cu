// Clang finds no error at all in a kernel that uses cache hints.
// RUN: cutidy --print-clang-args %s | xargs clang++ -fsyntax-only

__global__ void stream(float *out, const float4 *in) {
  __stcs(out, __ldca(in).x + __ldlu(in).y + __ldcs(out));
  __stcg(out, 0);
}

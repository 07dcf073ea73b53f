// A thread that stands for an item in one access may stand for something else in another.
// RUN: %check cuda-kernel-bounds

__global__ void rowsThenColumns(const int *order, const float *scale, float *out, int rows,
                                int columns, int group) {
  __shared__ int picked[128];
  const int first = blockIdx.y * 128;
  if (first + threadIdx.x < rows)
    picked[threadIdx.x] = order[first + threadIdx.x];
  __syncthreads();
  const int column = blockIdx.x * 512 + threadIdx.x * 4;
  if (column >= columns)
    return;
  const float factor = scale[first / group * columns + column];
  out[first * columns + column] = factor * picked[0];
}

__global__ void rowsThenFixedColumns(const float *weights, float *out, int rows) {
  __shared__ float staged[128];
  const int first = blockIdx.x * 128;
  staged[threadIdx.x] = first + threadIdx.x < rows ? weights[first + threadIdx.x] : 0;
  __syncthreads();
  out[first * 128 + threadIdx.x] = staged[0];
}

__global__ void spread(const float *in, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  // FIXED: if (i >= n) return;
  const float value = in[3 * i + 1];
  // CHECK: :[[@LINE-1]]:23: warning: 'spread' reads past the end of 'in'
  if (i < n)
    out[i] = value;
}

__global__ void packed(const unsigned *bits, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned word = bits[i / 32];
  // CHECK: :[[@LINE-1]]:25: warning: 'packed' reads past the end of 'bits'
  if (i < n)
    out[i] = word;
}

void launch(int *order, unsigned *bits, float *in, float *out, int rows, int columns, int group) {
  rowsThenColumns<<<dim3((columns + 511) / 512, (rows + 127) / 128), 128>>>(order, in, out, rows,
                                                                            columns, group);
  rowsThenFixedColumns<<<(rows + 127) / 128, 128>>>(in, out, rows);
  spread<<<(rows + 255) / 256, 256>>>(in, out, rows);
  packed<<<(rows + 255) / 256, 256>>>(bits, out, rows);
}

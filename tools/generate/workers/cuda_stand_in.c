// Stands in for the CUDA runtime, cuBLAS and cuDNN, so that ONNX Runtime's CUDA provider loads models with no
// GPU. It reports one device, whose memory is the heap, and computes nothing. Each function returns 0 for
// success.
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

// The prototypes are in NVIDIA's headers, which building this does not need.
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { OUT_OF_MEMORY = 2, CUDA_VERSION = 12090, CUDNN_VERSION = 91002 };

// The layout of CUDA 12's cudaDeviceProp.
typedef struct {
  char name[256];
  char identifiers[32];
  size_t memory, shared_memory_per_block;
  int registers_per_block, warp_size;
  size_t pitch;
  int threads_per_block, block_size[3], grid_size[3], clock_rate;
  size_t constant_memory;
  int major, minor;
  size_t texture_alignment, texture_pitch_alignment;
  int overlaps, multiprocessors;
  char rest[640];
} DeviceProperties;

static const DeviceProperties device = {
    .name = "stand-in",
    .memory = (size_t)16 << 30,
    .shared_memory_per_block = 48 << 10,
    .registers_per_block = 64 << 10,
    .warp_size = 32,
    .threads_per_block = 1024,
    .block_size = {1024, 1024, 64},
    .grid_size = {0x7fffffff, 0xffff, 0xffff},
    .major = 8,
    .multiprocessors = 108,
};

static char handle_target;

// On x86-64 a function may ignore the arguments after those that it declares.
#define SUCCEEDS(name) \
  int name(void) {     \
    return 0;          \
  }
#define REPORTS(name, value) \
  int name(int *result) {    \
    *result = (value);       \
    return 0;                \
  }
#define CREATES(name)         \
  int name(void **handle) {   \
    *handle = &handle_target; \
    return 0;                 \
  }
#define ALLOCATES(name)                             \
  int name(void **memory, size_t size) {            \
    *memory = aligned_alloc(256, (size | 255) + 1); \
    return *memory ? 0 : OUT_OF_MEMORY;             \
  }
#define FREES(name)        \
  int name(void *memory) { \
    free(memory);          \
    return 0;              \
  }
#define COPIES(name)                                  \
  int name(void *to, const void *from, size_t size) { \
    memmove(to, from, size);                          \
    return 0;                                         \
  }

int cudaGetDeviceProperties_v2(DeviceProperties *properties) {
  *properties = device;
  return 0;
}

int cudaDeviceGetAttribute(int *value, int attribute) {
  enum { THREADS_PER_BLOCK = 1, MULTIPROCESSORS = 16, MAJOR = 75 };
  *value = attribute == THREADS_PER_BLOCK ? device.threads_per_block
           : attribute == MULTIPROCESSORS ? device.multiprocessors
           : attribute == MAJOR           ? device.major
                                          : 0;
  return 0;
}

int cudaMemGetInfo(size_t *available, size_t *total) {
  *available = *total = device.memory;
  return 0;
}

size_t cudnnGetVersion(void) {
  return CUDNN_VERSION;
}

int cudnnDropoutGetStatesSize(void *handle, size_t *size) {
  (void)handle;
  *size = 1;
  return 0;
}

// Recurrent kernels copy their weights as they load. Every tensor is empty here, so nothing is copied.
int cudnnGetTensorNdDescriptor(void *tensor, int most, int *type, int *rank, int *sizes, int *strides) {
  (void)tensor;
  *type = 0;
  *rank = most;
  memset(sizes, 0, (size_t)most * sizeof *sizes);
  memset(strides, 0, (size_t)most * sizeof *strides);
  return 0;
}

REPORTS(cudaGetDeviceCount, 1)
REPORTS(cudaGetDevice, 0)
REPORTS(cudaDriverGetVersion, CUDA_VERSION)
REPORTS(cudaRuntimeGetVersion, CUDA_VERSION)

ALLOCATES(cudaMalloc)
ALLOCATES(cudaMallocHost)
ALLOCATES(cudaHostAlloc)

FREES(cudaFree)
FREES(cudaFreeHost)

COPIES(cudaMemcpy)
COPIES(cudaMemcpyAsync)

CREATES(cudaStreamCreate)
CREATES(cudaStreamCreateWithFlags)
CREATES(cudaEventCreate)
CREATES(cudaEventCreateWithFlags)
CREATES(cublasCreate_v2)
CREATES(cublasLtCreate)
CREATES(cudnnCreate)
CREATES(cudnnCreateActivationDescriptor)
CREATES(cudnnCreateConvolutionDescriptor)
CREATES(cudnnCreateDropoutDescriptor)
CREATES(cudnnCreateFilterDescriptor)
CREATES(cudnnCreateLRNDescriptor)
CREATES(cudnnCreatePoolingDescriptor)
CREATES(cudnnCreateRNNDescriptor)
CREATES(cudnnCreateRNNDataDescriptor)
CREATES(cudnnCreateReduceTensorDescriptor)
CREATES(cudnnCreateTensorDescriptor)

SUCCEEDS(cudaSetDevice)
SUCCEEDS(cudaDeviceSynchronize)
SUCCEEDS(cudaGetLastError)
SUCCEEDS(cudaPeekAtLastError)
SUCCEEDS(cudaStreamSynchronize)
SUCCEEDS(cudaStreamDestroy)
SUCCEEDS(cudaEventRecord)
SUCCEEDS(cudaEventSynchronize)
SUCCEEDS(cudaEventDestroy)
SUCCEEDS(cudaMemset)
SUCCEEDS(cudaMemsetAsync)
SUCCEEDS(cudaMemcpy2DAsync)
SUCCEEDS(cudaFuncSetAttribute)
SUCCEEDS(cudaLaunchKernel)
SUCCEEDS(cudaLaunchKernelExC)
SUCCEEDS(cublasDestroy_v2)
SUCCEEDS(cublasLtDestroy)
SUCCEEDS(cublasSetStream_v2)
SUCCEEDS(cublasSetMathMode)
SUCCEEDS(cudnnDestroy)
SUCCEEDS(cudnnSetStream)
SUCCEEDS(cudnnDestroyActivationDescriptor)
SUCCEEDS(cudnnDestroyConvolutionDescriptor)
SUCCEEDS(cudnnDestroyDropoutDescriptor)
SUCCEEDS(cudnnDestroyFilterDescriptor)
SUCCEEDS(cudnnDestroyLRNDescriptor)
SUCCEEDS(cudnnDestroyPoolingDescriptor)
SUCCEEDS(cudnnDestroyRNNDescriptor)
SUCCEEDS(cudnnDestroyRNNDataDescriptor)
SUCCEEDS(cudnnDestroyReduceTensorDescriptor)
SUCCEEDS(cudnnDestroyTensorDescriptor)
SUCCEEDS(cudnnSetActivationDescriptor)
SUCCEEDS(cudnnSetDropoutDescriptor)
SUCCEEDS(cudnnSetFilterNdDescriptor)
SUCCEEDS(cudnnSetLRNDescriptor)
SUCCEEDS(cudnnSetRNNDescriptor_v8)
SUCCEEDS(cudnnSetTensorNdDescriptor)
SUCCEEDS(cudnnGetRNNWeightParams)

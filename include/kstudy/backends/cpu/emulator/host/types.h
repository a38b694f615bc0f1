// The types and constants of the host calls.
#pragma once

#include <stddef.h>
#include <vector_types.h>

enum hipError_t {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are names
#define KSTUDY_ERROR(hip, cuda, number) hip = (number), cuda = (number),
#include <emulator/host/errors.def>
  HIP_SUCCESS = hipSuccess,
  hipErrorMemoryAllocation = hipErrorOutOfMemory,
  hipErrorInitializationError = hipErrorNotInitialized,
  hipErrorInvalidResourceHandle = hipErrorInvalidHandle,
  // Thrust names these. No call returns them.
  // clang-format off
  cudaErrorProfilerDisabled = 5, cudaErrorInvalidHostPointer = 16, cudaErrorInvalidTexture = 18,
  cudaErrorInvalidTextureBinding = 19, cudaErrorInvalidChannelDescriptor = 20,
  cudaErrorAddressOfConstant = 22, cudaErrorTextureFetchFailed = 23, cudaErrorTextureNotBound = 24,
  cudaErrorSynchronizationError = 25, cudaErrorInvalidFilterSetting = 26,
  cudaErrorInvalidNormSetting = 27, cudaErrorMixedDeviceExecution = 28,
  cudaErrorNotYetImplemented = 31, cudaErrorMemoryValueTooLarge = 32,
  cudaErrorDuplicateVariableName = 43, cudaErrorDuplicateTextureName = 44,
  cudaErrorDuplicateSurfaceName = 45, cudaErrorDevicesUnavailable = 46,
  cudaErrorIncompatibleDriverContext = 49, cudaErrorMissingConfiguration = 52,
  cudaErrorPriorLaunchFailure = 53, cudaErrorLaunchMaxDepthExceeded = 65,
  cudaErrorLaunchFileScopedTex = 66, cudaErrorLaunchFileScopedSurf = 67,
  cudaErrorSyncDepthExceeded = 68, cudaErrorStartupFailure = 127, cudaErrorInvalidKernelImage = 200,
  cudaErrorMapBufferObjectFailed = 205, cudaErrorUnmapBufferObjectFailed = 206,
  cudaErrorAlreadyMapped = 208, cudaErrorECCUncorrectable = 214, cudaErrorDeviceAlreadyInUse = 216,
  cudaErrorPeerAccessUnsupported = 217, cudaErrorSharedObjectSymbolNotFound = 302,
  cudaErrorSharedObjectInitFailed = 303, cudaErrorOperatingSystem = 304,
  cudaErrorTooManyPeers = 711, cudaErrorNotPermitted = 800,
  cudaErrorApiFailureBase = 10000,
  // The error tables of NVIDIA's older samples name these.
  cudaErrorProfilerNotInitialized = 6, cudaErrorProfilerAlreadyStarted = 7,
  cudaErrorProfilerAlreadyStopped = 8, cudaErrorInvalidSurface = 37,
  // clang-format on
};

enum hipDeviceAttribute_t {
#define KSTUDY_ATTRIBUTE(hip, cuda, field) \
  hipDeviceAttribute##hip, cudaDevAttr##cuda = hipDeviceAttribute##hip,
#include <emulator/host/attributes.def>
};

// clang-format off
enum hipMemcpyKind {
  hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice,
  hipMemcpyDefault,
};
enum hipMemoryType {
  hipMemoryTypeUnregistered, hipMemoryTypeHost, hipMemoryTypeDevice, hipMemoryTypeManaged,
};
enum hipMemoryAdvise {
  hipMemAdviseSetReadMostly = 1, hipMemAdviseUnsetReadMostly, hipMemAdviseSetPreferredLocation,
  hipMemAdviseUnsetPreferredLocation, hipMemAdviseSetAccessedBy, hipMemAdviseUnsetAccessedBy,
};
enum hipMemLocationType { hipMemLocationTypeInvalid, hipMemLocationTypeDevice, hipMemLocationTypeHost };
enum hipMemPoolAttr { hipMemPoolAttrReleaseThreshold = 4 };
enum hipFuncAttribute {
  hipFuncAttributeMaxDynamicSharedMemorySize, hipFuncAttributePreferredSharedMemoryCarveout,
};
enum hipFuncCache_t {
  hipFuncCachePreferNone, hipFuncCachePreferShared, hipFuncCachePreferL1, hipFuncCachePreferEqual,
};
enum hipSharedMemConfig {
  hipSharedMemBankSizeDefault, hipSharedMemBankSizeFourByte, hipSharedMemBankSizeEightByte,
};
enum hipComputeMode {
  hipComputeModeDefault, hipComputeModeExclusive, hipComputeModeProhibited,
  hipComputeModeExclusiveProcess,
};
enum hipLimit_t { hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize, cudaLimitPersistingL2CacheSize };
enum hipStreamCaptureStatus {
  hipStreamCaptureStatusNone, hipStreamCaptureStatusActive, hipStreamCaptureStatusInvalidated,
};
enum hipStreamCaptureMode {
  hipStreamCaptureModeGlobal, hipStreamCaptureModeThreadLocal, hipStreamCaptureModeRelaxed,
};

inline constexpr unsigned
    hipStreamNonBlocking = 1,
    hipEventDefault = 0, hipEventBlockingSync = 1, hipEventDisableTiming = 2,
    hipEventInterprocess = 4, hipEventDisableSystemFence = 0x20000000,
    hipHostMallocDefault = 0, hipHostMallocPortable = 1, hipHostMallocMapped = 2,
    hipHostMallocWriteCombined = 4, hipHostMallocCoherent = 0x40000000,
    hipHostMallocNonCoherent = 0x80000000,
    hipHostRegisterDefault = 0, hipHostRegisterPortable = 1, hipHostRegisterMapped = 2,
    hipHostRegisterReadOnly = 8,
    hipMemAttachGlobal = 1, hipMemAttachHost = 2, hipMemAttachSingle = 4,
    hipDeviceScheduleAuto = 0, hipDeviceScheduleSpin = 1, hipDeviceScheduleYield = 2,
    hipDeviceScheduleBlockingSync = 4, hipDeviceMapHost = 8, hipDeviceLmemResizeToMax = 16,
    hipDeviceMallocDefault = 0, hipDeviceMallocFinegrained = 1,
    hipOccupancyDefault = 0;
// clang-format on
inline constexpr int hipCpuDeviceId = -1;
inline constexpr int hipSharedmemCarveoutMaxShared = 100;

using hipStream_t = struct ihipStream_t*;
using hipEvent_t = struct ihipEvent_t*;
using hipMemPool_t = struct ihipMemPoolHandle_t*;
using hipDeviceptr_t = void*;
using hipDevice_t = int;
using hipHostFn_t = void (*)(void* data);
using hipStreamCallback_t = void (*)(hipStream_t stream, hipError_t status, void* data);

// A literal, since programs give it both as flags and as a stream.
#define hipStreamDefault 0
#define hipStreamLegacy ((hipStream_t)1)
#define hipStreamPerThread ((hipStream_t)2)

struct hipUUID {
  char bytes[16];
};

struct hipDeviceProp_t {
  char name[256], gcnArchName[256];
  hipUUID uuid;
  size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, texturePitchAlignment;
  size_t surfaceAlignment;
  size_t sharedMemPerBlock, sharedMemPerBlockOptin, reservedSharedMemPerBlock;
  size_t sharedMemPerMultiprocessor, maxSharedMemoryPerMultiProcessor;
  int major, minor, warpSize, multiProcessorCount, regsPerBlock, regsPerMultiprocessor;
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor;
  int maxThreadsDim[3], maxGridSize[3];
  int l2CacheSize, clockRate, clockInstructionRate, memoryClockRate, memoryBusWidth;
  int concurrentKernels, asyncEngineCount, deviceOverlap, streamPrioritiesSupported;
  int cooperativeLaunch, canMapHostMemory, hostRegisterSupported, unifiedAddressing;
  int managedMemory, concurrentManagedAccess, memoryPoolsSupported;
  // All of these are 0.
  int computeMode, integrated, isMultiGpuBoard, isLargeBar, gcnArch, asicRevision, ECCEnabled,
      tccDriver;
  int kernelExecTimeoutEnabled, cooperativeMultiDeviceLaunch, computePreemptionSupported;
  int pageableMemoryAccess, directManagedMemAccessFromHost, hostNativeAtomicSupported;
  int pageableMemoryAccessUsesHostPageTables, canUseHostPointerForRegisteredMem;
  int globalL1CacheSupported, localL1CacheSupported, singleToDoublePrecisionPerfRatio;
  int multiGpuBoardGroupID, clusterLaunch;
  int persistingL2CacheMaxSize, accessPolicyMaxWindowSize, pciBusID, pciDeviceID, pciDomainID;
  int maxTexture1D, maxTexture1DLinear, maxTexture2D[2], maxTexture3D[3];
  int maxTexture1DLayered[2], maxTexture2DLayered[3];
  // HIP's list of what kernels may use.
  struct {
    bool hasGlobalInt32Atomics = true, hasGlobalFloatAtomicExch = true;
    bool hasSharedInt32Atomics = true, hasSharedFloatAtomicExch = true, hasFloatAtomicAdd = true;
    bool hasGlobalInt64Atomics = true, hasSharedInt64Atomics = true, hasDoubles = true;
    bool hasWarpVote = true, hasWarpBallot = true, hasWarpShuffle = true, hasFunnelShift = true;
    bool hasThreadFenceSystem = true, hasSyncThreadsExt = true, has3dGrid = true;
    bool hasSurfaceFuncs = false, hasDynamicParallelism = false;
  } arch;
};

struct hipFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
};

struct hipPointerAttribute_t {
  hipMemoryType type;
  int device;
  void* devicePointer;
  void* hostPointer;
  int isManaged;
};

struct hipMemLocation {
  hipMemLocationType type;
  int id;
};

struct hipExtent {
  size_t width, height, depth;
};

struct hipPos {
  size_t x, y, z;
};

struct hipPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
};

struct hipMemcpy3DParms {
  struct hipArray* srcArray;
  hipPos srcPos;
  hipPitchedPtr srcPtr;
  struct hipArray* dstArray;
  hipPos dstPos;
  hipPitchedPtr dstPtr;
  hipExtent extent;
  hipMemcpyKind kind;
};

inline hipExtent make_hipExtent(size_t width, size_t height, size_t depth) {
  return {width, height, depth};
}
inline hipPos make_hipPos(size_t x, size_t y, size_t z) { return {x, y, z}; }
inline hipPitchedPtr make_hipPitchedPtr(void* ptr, size_t pitch, size_t xsize, size_t ysize) {
  return {ptr, pitch, xsize, ysize};
}

// What to keep in NVIDIA's L2 cache, which affects only speed.
// clang-format off
enum cudaAccessProperty { cudaAccessPropertyNormal, cudaAccessPropertyStreaming, cudaAccessPropertyPersisting };
enum cudaStreamAttrID { cudaStreamAttributeAccessPolicyWindow };
struct cudaAccessPolicyWindow { void* base_ptr; size_t num_bytes; float hitRatio; cudaAccessProperty hitProp, missProp; };
union cudaStreamAttrValue { cudaAccessPolicyWindow accessPolicyWindow; };
inline hipError_t cudaStreamSetAttribute(hipStream_t, cudaStreamAttrID, const cudaStreamAttrValue*) { return hipSuccess; }
inline hipError_t cudaCtxResetPersistingL2Cache() { return hipSuccess; }
// clang-format on

// CUDA's cudaLaunchKernelEx. The emulator runs kernels in order, which the second attribute allows.
enum cudaLaunchAttributeID {
  cudaLaunchAttributeCooperative,
  cudaLaunchAttributeProgrammaticStreamSerialization,
};

struct cudaLaunchAttribute {
  cudaLaunchAttributeID id;
  union {
    int cooperative;
    int programmaticStreamSerializationAllowed;
  } val;
};

struct cudaLaunchConfig_t {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  hipStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
};

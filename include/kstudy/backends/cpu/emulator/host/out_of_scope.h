// Calls that the emulator lacks. A program that holds one still builds, and ends if it reaches it.
#pragma once

#include <emulator/host/calls.h>

#define KSTUDY_OUT_OF_SCOPE(Status, name, subject) \
  template <class = void, class... Argument>       \
  Status name(Argument&&...) {                     \
    __kstudy_out_of_scope(#name, subject);         \
  }
#define KSTUDY_BOTH_OUT_OF_SCOPE(name, subject)       \
  KSTUDY_OUT_OF_SCOPE(hipError_t, hip##name, subject) \
  KSTUDY_OUT_OF_SCOPE(hipError_t, cuda##name, subject)

using hipGraph_t = struct ihipGraph*;
using hipGraphExec_t = struct hipGraphExec*;
using hipGraphNode_t = struct hipGraphNode*;
KSTUDY_BOTH_OUT_OF_SCOPE(StreamBeginCapture, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(StreamEndCapture, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphCreate, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphInstantiate, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphInstantiateWithFlags, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphLaunch, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphExecDestroy, "graphs")
KSTUDY_BOTH_OUT_OF_SCOPE(GraphDestroy, "graphs")

KSTUDY_BOTH_OUT_OF_SCOPE(DeviceEnablePeerAccess, "several devices")
KSTUDY_BOTH_OUT_OF_SCOPE(DeviceDisablePeerAccess, "several devices")
KSTUDY_BOTH_OUT_OF_SCOPE(MemcpyPeer, "several devices")
KSTUDY_BOTH_OUT_OF_SCOPE(MemcpyPeerAsync, "several devices")

// As much of textures as the headers of CUB and rocPRIM name.
// clang-format off
enum hipChannelFormatKind { hipChannelFormatKindSigned, hipChannelFormatKindUnsigned, hipChannelFormatKindFloat };
enum hipResourceType { hipResourceTypeArray, hipResourceTypeLinear, hipResourceTypePitch2D };
enum hipTextureReadMode { hipReadModeElementType, hipReadModeNormalizedFloat };
enum hipTextureFilterMode { hipFilterModePoint, hipFilterModeLinear };
enum hipTextureAddressMode { hipAddressModeWrap, hipAddressModeClamp, hipAddressModeMirror, hipAddressModeBorder };
using hipArray_t = struct hipArray*;
using hipTextureObject_t = unsigned long long;
using hipSurfaceObject_t = unsigned long long;
struct hipChannelFormatDesc { int x, y, z, w; hipChannelFormatKind f; };
struct hipResourceDesc {
  hipResourceType resType;
  union {
    struct { hipArray_t array; } array;
    struct { void* devPtr; hipChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void* devPtr; hipChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct hipTextureDesc {
  hipTextureAddressMode addressMode[3];
  hipTextureFilterMode filterMode;
  hipTextureReadMode readMode;
  int normalizedCoords;
};
// clang-format on
KSTUDY_OUT_OF_SCOPE(hipChannelFormatDesc, hipCreateChannelDesc, "textures")
KSTUDY_OUT_OF_SCOPE(hipChannelFormatDesc, cudaCreateChannelDesc, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(CreateTextureObject, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(DestroyTextureObject, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(MallocArray, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(Malloc3DArray, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(CreateSurfaceObject, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(DestroySurfaceObject, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(FreeArray, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(MemcpyToArray, "textures")
KSTUDY_BOTH_OUT_OF_SCOPE(Memcpy2DToArray, "textures")

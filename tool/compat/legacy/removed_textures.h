// Texture and surface references, which CUDA 12 removed.

#pragma once
#pragma clang system_header

// Projects now use `texture` and `surface` as names of their own, so these are not in the global
// namespace. The parser looks here for a name that it finds nowhere else.
namespace __cutidy_removed {

struct textureReference {
  int normalized, sRGB;
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
};
struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};

template <class T, int Type = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {};
template <class T, int Type = cudaSurfaceType1D> struct surface : surfaceReference {};

// The C and C++ forms differ in almost every parameter, and no check reads any of them.
template <class... Rest> cudaError_t cudaBindTexture(size_t *offset, const Rest &...);
template <class... Rest> cudaError_t cudaBindTexture2D(size_t *offset, const Rest &...);
template <class... Rest> cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const Rest &...);
template <class... All> cudaError_t cudaBindTextureToArray(const All &...);
template <class... All> cudaError_t cudaBindTextureToMipmappedArray(const All &...);
template <class... All> cudaError_t cudaBindSurfaceToArray(const All &...);
template <class... All> cudaError_t cudaUnbindTexture(const All &...);
template <class... All> cudaError_t cudaGetTextureReference(const All &...);
template <class... All> cudaError_t cudaGetSurfaceReference(const All &...);

#ifdef __CUDA__
template <class T, cudaTextureReadMode Mode> struct __fetched {
  typedef T type;
};
template <class T> struct __fetched<T, cudaReadModeNormalizedFloat> {
  template <class U> static char (&__components(decltype(U::w) *, int, int))[4];
  template <class U> static char (&__components(decltype(U::y) *, int, ...))[2];
  template <class U> static char (&__components(...))[1];
  static float __floats(char (&)[1]);
  static float2 __floats(char (&)[2]);
  static float4 __floats(char (&)[4]);
  typedef decltype(__floats(__components<T>(nullptr, 0, 0))) type;
};

// Argument-dependent lookup finds these beside the functions for texture objects.
#define __CUTIDY_FETCH(Name)                                                                       \
  template <class T, int Type, cudaTextureReadMode Mode, class... Position>                        \
  __attribute__((device)) typename __fetched<T, Mode>::type Name(texture<T, Type, Mode>,           \
                                                                 Position...);
__CUTIDY_FETCH(tex1Dfetch)
__CUTIDY_FETCH(tex1D)
__CUTIDY_FETCH(tex2D)
__CUTIDY_FETCH(tex3D)
__CUTIDY_FETCH(tex1DLayered)
__CUTIDY_FETCH(tex2DLayered)
__CUTIDY_FETCH(tex1DLod)
__CUTIDY_FETCH(tex2DLod)
__CUTIDY_FETCH(tex3DLod)
__CUTIDY_FETCH(texCubemap)
#undef __CUTIDY_FETCH

#define __CUTIDY_SURFACE(Shape)                                                                    \
  template <class T, int Type, class... Position>                                                  \
  __attribute__((device)) void surf##Shape##write(T, surface<void, Type>, Position...);            \
  template <class T, int Type, class... Position>                                                  \
  __attribute__((device)) void surf##Shape##read(T *, surface<void, Type>, Position...);           \
  template <class T, int Type, class... Position>                                                  \
  __attribute__((device)) T surf##Shape##read(surface<void, Type>, Position...);
__CUTIDY_SURFACE(1D)
__CUTIDY_SURFACE(2D)
__CUTIDY_SURFACE(3D)
__CUTIDY_SURFACE(2DLayered)
#undef __CUTIDY_SURFACE
#endif

} // namespace __cutidy_removed

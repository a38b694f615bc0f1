// Runs the kernel that its argument names. The comment after each says what the error must hold.
#include <map>
#include <string>

// clang-format off
#ifdef __HIP_PLATFORM_AMD__
#define KERNELS {"instruction", instruction}, {"exec", exec}, {"modifier", modifier}, {"built_in", built_in}
__global__ void instruction(int* p) { asm("v_lerp_u8 %0, 1, 2, 3" : "=v"(*p)); }  // 64: v_lerp_u8
__global__ void exec(int*) { asm volatile("s_mov_b64 exec, 1"); }  // 64: s_mov_b64 on exec
__global__ void modifier(int* p) { asm("v_add_f32 %0, 1.0, 1.0 mul:2" : "=v"(*p)); }  // 64: v_add_f32
__global__ void built_in(int* p) { *p = __builtin_amdgcn_s_getreg(4); }  // 64: amdgcn.s.getreg
#else
#define KERNELS {"instruction", instruction}, {"modifier", modifier}, {"operand", operand}, \
  {"count", count}, {"label", label}, {"misaligned", misaligned}, {"unset", unset}, {"early", early}
__global__ void instruction(int* p) { asm("vabsdiff4.u32.u32.u32 %0, 1, 2, 3;" : "=r"(*p)); }  // 32: vabsdiff4
__global__ void modifier(int* p) { asm("max.xorsign.abs.f16x2 %0, %0, %0;" : "+r"(*p)); }  // 32: max.xorsign
__global__ void operand(int* p) { asm("mov.u32 %0, %%pm0;" : "=r"(*p)); }  // 32: %pm0
__global__ void count(int*) { asm volatile("bar.sync 1, 64;"); }  // 32: error: timeout
__global__ void label(int*) { asm volatile("bra elsewhere;"); }  // 32: elsewhere
__global__ void misaligned(int* p) { asm volatile("st.v2.u32 [%0+4], {1, 2};" ::"l"(p)); }  // 32: error: misaligned
__global__ void unset(int* p) { asm volatile("{.reg .u32 t; mov.u32 %0, t;}" : "=r"(p[0])); p[p[0]] = 0; }  // 32: error: uninitialized_read
__global__ void early(int* p) {
  __shared__ int cell;
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"l"(__cvta_generic_to_shared(&cell)), "l"(p) : "memory");
  p[1] = cell; }  // 32 early: error: race
#endif
// clang-format on

int main(int, char** arguments) {
  const std::map<std::string, void (*)(int*)> kernels{KERNELS};
  int* cells = nullptr;
  cudaMalloc(&cells, 16);
  cudaMemset(cells, 0, 16);
  kernels.at(arguments[1])<<<1, 1>>>(cells);
  cudaFree(cells);
}

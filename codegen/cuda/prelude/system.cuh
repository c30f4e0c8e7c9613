// Printing, stopping, and the GPU's own clocks and switches.

/// print
template <class... A> __device__ __noinline__ void print(const char* format, A... values) { printf(format, values...); }

/// stop
// The first thread to fail explains, and the others give it time to.
__device__ u32 failures;
template <class... A> __device__ __noinline__ void stop(const char* file, int line, const char* format, A... values) {
  if (atomicAdd(&failures, 1) == 0) {
    printf(format, values...);
    printf("\n");
    __assertfail("a check of debug mode", file, line, "", 1);
  }
  for (int i = 0; i < 1000; ++i) __nanosleep(1000000);
  __trap();
}

/// globaltimer
TL_DEVICE u64 globaltimer() { u64 now; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now) :: "memory"); return now; }

/// smid
TL_DEVICE u32 smid() { u32 id; asm("mov.u32 %0, %%smid;" : "=r"(id)); return id; }

/// gdc_wait
TL_DEVICE void gdc_wait() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// gdc_launch_dependents
TL_DEVICE void gdc_launch_dependents() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

# Source: torch, libtorch_python.so and as reported in idiap/ESLAM; NCCL, misc/shmutils.cc, as its troubleshooting guide quotes it; CPython's multiprocessing, which keeps its locks there; older NCCL's warning, as public reports quote it.
- reason: SharedMemoryExhausted
  class: bug
  message: /dev/shm is full, so it ran out of shared memory
  fix: raise trainyard.dev/shared-memory and the memory limit, or use fewer data loader workers
  patterns:
    - "out of shared memory"
    - "allocate shared memory"
    - "creating shared memory segment"
    - "write to file </torch_"
    - "/dev/shm*no space left on device"
    - "no space left on device*/dev/shm"
    - "</torch_*no space left on device"
    - "call to posix_fallocate failed : no space left"
  errorPatterns:
    - "multiprocessing/synchronize.py*no space left on device"
    - "multiprocessing/shared_memory.py*no space left on device"
    - "multiprocessing/heap.py*no space left on device"
  warningPatterns:
    - "creating shared memory segment"
    - "failed to extend /dev/shm/nccl"
    - "nccl warn call to posix_fallocate failed : no space left"
  explains: [NcclError]
  unless:
    - "too many open files"

# Source: torch, libtorch_python.so.
- reason: SharedMemoryExhausted
  class: bug
  message: a data loader worker died of SIGBUS, probably because /dev/shm is full
  fix: raise trainyard.dev/shared-memory and the memory limit, or use fewer data loader workers
  errorPatterns:
    - "is killed by signal: bus error"
  fatalPatterns:
    - "unexpected bus error encountered in worker"

# Source: the strings of CPython, libgomp, rayon, jaxlib and bash; OpenBLAS and libstdc++, as reported in vllm-project/vllm; a failed fork, as reported in facebookresearch/detectron2.
- reason: TooManyThreads
  class: bug
  message: it could not start a thread or process, probably because of the pod's limit on process IDs
  fix: set OMP_NUM_THREADS, OPENBLAS_NUM_THREADS and RAYON_NUM_THREADS to the CPUs of one rank, and use fewer data loader workers; or have the kubelet's podPidsLimit raised
  errorPatterns:
    - "can't start new thread"
    - "threadpoolbuilderror*resource temporarily unavailable"
    - "thread *creation via pthread_create() failed"
    - "std::system_error*resource temporarily unavailable"
    - "multiprocessing/popen_fork.py*resource temporarily unavailable"
  patterns:
    - "fork: resource temporarily unavailable"
    - "blas_thread_init: pthread_create*resource temporarily unavailable"
  fatalPatterns:
    - "libgomp: thread creation failed"
    - "blas_thread_init: pthread_create*resource temporarily unavailable"
  unless:
    - "at interpreter shutdown"

# Source: Ray's memory monitor, as reported in ray-project/ray.
- reason: OutOfMemory
  class: bug
  message: Ray killed a worker, as the host's memory was nearly full
  fix: raise the container's memory limit, or use a smaller batch or fewer workers; Ray's object store in /dev/shm counts too
  errorPatterns:
    - "killed due to the node running low on memory"

# Source: the C library's strerror; the strings of torch's libc10.so and of libarrow; libstdc++'s and CPython's exceptions; XLA's status.
- reason: OutOfMemory
  class: bug
  message: it could not allocate memory on the host
  fix: raise the container's memory limit, or use a smaller batch or fewer data loader workers; what is in /dev/shm counts too
  patterns:
    - "can't allocate memory"
    - "cannot allocate memory"
    - "resource_exhausted: out of memory"
    - "std::bad_alloc"
  errorPatterns:
    - "memoryerror"
    - "defaultcpuallocator: not enough memory"
    - "malloc of size * failed"
    - "realloc of size * failed"
  fatalPatterns:
    - "an instance of 'std::bad_alloc'"
  unless:
    - "ibv_reg"
    - "ibv_create"
    - "ibv_alloc"
    - "ibv_modify"
    - "call to ibv_"
    - "in static tls block"
    - "torch.outofmemoryerror"
    - "cuda*outofmemoryerror"
    - "cuda out of memory"
    - "hip out of memory"
    - "out of memory while trying to allocate"
    - "cudaerrormemoryallocation"

# Source: torch, libtorch_python.so.
- reason: ProcessKilled
  class: bug
  message: a data loader worker was killed by SIGKILL, probably for lack of memory
  fix: raise the container's memory limit, or lower num_workers and prefetch_factor; each worker comes to hold its own copy of the dataset's Python objects
  errorPatterns:
    - "is killed by signal: killed"

# Source: torch, multiprocessing/spawn.py; CPython, subprocess.py; joblib, externals/loky/process_executor.py; bash's report of a dead job.
- reason: ProcessKilled
  class: bug
  message: a process was killed by SIGKILL (signal 9), probably for lack of memory
  fix: raise the container's memory limit, or run fewer processes in a pod, since each rank that loads the whole model needs room for it; a failed liveness probe also ends in this signal
  signals: [SIGKILL]
  errorPatterns:
    - "terminated with signal sigkill"
    - "died with <signals.sigkill"
    - "the exit codes of the workers are {sigkill"
  patterns:
    - ": line * killed  "

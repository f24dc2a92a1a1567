# Source: TensorFlow's check of the CPU, as public reports quote it.
- reason: IllegalInstruction
  class: node
  message: TensorFlow was built for instructions that the node's CPU lacks
  fix: use a build of TensorFlow for that CPU, or choose newer nodes with a nodeSelector
  patterns: ["library was compiled to use*instructions, but these aren't available"]

# Source: the strings of CPython's faulthandler; torch, libtorch_python.so and multiprocessing/spawn.py; UCX, as public logs quote it; Open MPI 5, libopen-pal.so; bash's report of a dead job.
- reason: IllegalInstruction
  class: node
  message: a process died of SIGILL, probably because a library uses instructions that the node's CPU lacks
  fix: use a build for that CPU (no -march=native, AVX2 or AVX-512), or choose newer nodes with a nodeSelector; rebuild extensions that were cached on another node
  signals: [SIGILL]
  errorPatterns:
    - "is killed by signal: illegal instruction"
    - "terminated with signal sigill"
    - "died with <signals.sigill"
  patterns:
    - "illegal instruction (core dumped)"
    - ": line * illegal instruction  "
  fatalPatterns:
    - "fatal python error: illegal instruction"
    - "caught signal 4 (illegal instruction"
    - "signal: illegal instruction (4)"

# Source: the strings of CPython's faulthandler; torch, multiprocessing/spawn.py; UCX, as public logs quote it; Open MPI 5, libopen-pal.so; bash's report of a dead job.
- reason: BusError
  class: bug
  message: a process died of a bus error (SIGBUS), probably because /dev/shm is full
  fix: raise trainyard.dev/shared-memory and the memory limit; if /dev/shm has room, look for a memory-mapped file that was truncated, or whose volume failed
  signals: [SIGBUS]
  errorPatterns:
    - "terminated with signal sigbus"
    - "died with <signals.sigbus"
  patterns:
    - "bus error (core dumped)"
    - ": line * bus error  "
  fatalPatterns:
    - "fatal python error: bus error"
    - "caught signal 7 (bus error"
    - "signal: bus error (7)"

# Source: glibc, libc.so.6, and gperftools, tcmalloc.cc.
- reason: NativeCrash
  class: bug
  message: native code corrupted its memory, and the C library aborted it (SIGABRT)
  fix: set PYTHONFAULTHANDLER=1 to see which call it was, and check that compiled extensions are built for the image's PyTorch, CUDA and MPI
  fatalPatterns:
    - "double free or corruption ("
    - "free(): double free detected"
    - "free(): invalid "
    - "free(): corrupted"
    - "malloc(): corrupted"
    - "malloc(): invalid "
    - "malloc(): unaligned"
    - "malloc(): memory corruption"
    - "malloc(): unsorted double linked list"
    - "malloc(): smallbin double linked list"
    - "malloc_consolidate(): "
    - "realloc(): invalid "
    - "munmap_chunk(): invalid pointer"
    - "corrupted size vs. prev_size"
    - "corrupted double-linked list"
    - "stack smashing detected"
    - "attempt to free invalid pointer"
    - "buffer overflow detected *terminated"

# Source: torch, libtorch_python.so.
- reason: NativeCrash
  class: bug
  message: a data loader worker crashed in native code (SIGSEGV or SIGFPE)
  fix: run with num_workers=0 and PYTHONFAULTHANDLER=1 to find the sample or decoder; open files and clients inside each worker, or set multiprocessing_context="spawn"
  errorPatterns:
    - "is killed by signal: segmentation fault"
    - "is killed by signal: floating point exception"
  fatalPatterns:
    - "unexpected segmentation fault encountered in worker"
    - "unexpected floating-point exception encountered in worker"

# Source: the strings of CPython's faulthandler; torch, multiprocessing/spawn.py; UCX, as public logs quote it; Open MPI 5, libopen-pal.so; bash's report of a dead job; the signal handlers of Abseil and TVM FFI, as public reports quote them.
- reason: NativeCrash
  class: bug
  message: a process died of a segmentation fault (SIGSEGV) in native code
  fix: set PYTHONFAULTHANDLER=1 to see which call it was, and check that compiled extensions and NCCL plugins are built for the image's PyTorch, CUDA and MPI
  signals: [SIGSEGV]
  errorPatterns:
    - "terminated with signal sigsegv"
    - "died with <signals.sigsegv"
    - "the exit codes of the workers are {sigsegv"
  patterns:
    - "segmentation fault (core dumped)"
    - ": line * segmentation fault  "
  fatalPatterns:
    - "fatal python error: segmentation fault"
    - "caught signal 11 (segmentation fault"
    - "signal: segmentation fault (11)"
    - "sigsegv received at time="
    - "!!! segfault encountered !!!"

# Source: the strings of CPython's faulthandler; torch, multiprocessing/spawn.py; UCX, as public logs quote it; Open MPI 5, libopen-pal.so; bash's report of a dead job.
- reason: NativeCrash
  class: bug
  message: a process died of SIGFPE, probably an integer division by zero in native code
  fix: set PYTHONFAULTHANDLER=1 to see which call it was; look for an empty batch or a dimension of size 0, and for a cuBLAS that does not fit the GPU
  signals: [SIGFPE]
  errorPatterns:
    - "terminated with signal sigfpe"
    - "died with <signals.sigfpe"
  patterns:
    - "floating point exception*(core dumped)"
  fatalPatterns:
    - "fatal python error: floating point exception"
    - "fatal python error: floating-point exception"
    - "caught signal 8 (floating point exception"
    - "signal: floating point exception (8)"

# Source: the strings of CPython's faulthandler; torch, libtorch_python.so and multiprocessing/spawn.py.
- reason: NativeCrash
  class: bug
  message: native code aborted one of its processes (SIGABRT)
  fix: see what it printed before the abort with `trainyard logs`; PYTHONFAULTHANDLER=1 and TORCH_SHOW_CPP_STACKTRACES=1 show where it was
  signals: [SIGABRT]
  errorPatterns:
    - "is killed by signal: aborted"
    - "terminated with signal sigabrt"
  patterns:
    - "fatal python error: aborted"
    - "aborted*(core dumped)"
  mayBeSymptom: true

# Source: torch, utils/data/dataloader.py; datasets, utils/py_utils.py; CPython, concurrent/futures/process.py.
- reason: ProcessKilled
  class: bug
  message: a data loader worker or another child process died without a word, probably killed for lack of memory
  fix: raise the container's memory limit, or lower num_workers or num_proc; with no workers, any other error shows in the traceback
  errorPatterns:
    - "dataloader worker (pid(s) *) exited unexpectedly"
    - "one of the subprocesses has abruptly died during map"
    - "process pool was terminated abruptly"
  unless:
    - "exited unexpectedly with exit code"
    - "is killed by signal:"
  mayBeSymptom: true

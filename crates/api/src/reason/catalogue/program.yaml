# Source: glibc's ld.so, as reported in Dao-AILab/flash-attention.
- reason: IncompatibleLibrary
  class: bug
  message: a library needs a newer glibc or libstdc++ than the image has
  fix: use an image with a newer base system, or a build of that package for this one; with conda, check which libstdc++.so.6 is first on LD_LIBRARY_PATH
  patterns:
    - "version `glibc_*' not found"
    - "version `glibcxx_*' not found"
    - "version `cxxabi_*' not found"

# Source: glibc, ld.so; torch, as public logs quote it; torchvision, extension.py; torchaudio, _extension/utils.py.
- reason: IncompatibleLibrary
  class: bug
  message: a compiled extension does not fit the installed PyTorch or CUDA libraries (undefined symbol or operator)
  fix: install builds of flash-attn, torchvision and other extensions for exactly this torch and CUDA version; a pip install at start-up may have replaced torch
  errorPatterns:
    - "undefined symbol:"
    - "operator torchvision::nms does not exist"
    - "couldn't load custom c++ ops"
    - "were compiled with different cuda"
  patterns:
    - ": symbol lookup error:"

# Source: torch, backends/cudnn/__init__.py; XLA's cuda_dnn.cc and cuDNN's loader, as public logs quote them; JAX's check, as public reports quote it.
- reason: IncompatibleLibrary
  class: bug
  message: the cuDNN that it loaded is missing a part, or is not the version that the framework was built for
  fix: take other copies of cuDNN off LD_LIBRARY_PATH, or install the nvidia-cudnn package that the framework asks for
  errorPatterns:
    - "cudnn version incompatibility"
    - "outdated cudnn installation found"
  patterns:
    - "could not load library libcudnn"
    - "unable to load any of {libcudnn"
  warningPatterns:
    - "loaded runtime cudnn library: *but source was compiled with"
  explains: [GpuKernelFailed, GpuUnavailable]

# Source: glibc, ld.so.
- reason: NoGpu
  class: bug
  message: the NVIDIA driver's library is not in the container, probably because the pod has no GPU
  fix: request nvidia.com/gpu in resourcesPerNode; if the pod has one, check its runtimeClassName, and that LD_LIBRARY_PATH keeps the driver's directory
  errorPatterns:
    - "libcuda.so.1: cannot open shared object file"
  patterns:
    - "error while loading shared libraries: libcuda.so.1"

# Source: glibc, ld.so.
- reason: IncompatibleLibrary
  class: bug
  message: a shared library that it needs is missing or cannot be loaded
  messageWithName: the shared library {library} is missing
  fix: install that library in the image, or add its directory to LD_LIBRARY_PATH; a missing libcudart or libcublas means a package built for another CUDA version
  errorPatterns:
    - "cannot open shared object file"
    - "cannot allocate memory in static tls block"
    - ".so*: invalid elf header"
  patterns:
    - "error while loading shared libraries:"
  unless:
    - "nccl info"
    - "libnccl-net"

# Source: the errors of bitsandbytes, JAX and XLA, as public reports quote them.
- reason: IncompatibleLibrary
  class: bug
  message: bitsandbytes or JAX did not find CUDA libraries of the version that it was built for
  fix: install the build of that package for the image's CUDA version, and take other copies of CUDA's libraries off LD_LIBRARY_PATH
  errorPatterns:
    - "cuda setup failed despite gpu being available"
    - "but jax was built against version"
    - "unable to load nccl library"

# Source: NumPy, core/_multiarray_umath.py and Cython's type check in its extensions; torch, libtorch_python.so.
- reason: IncompatibleLibrary
  class: bug
  message: a package was built for another version of NumPy
  fix: pin numpy<2, or upgrade the packages that were built for NumPy 1
  errorPatterns:
    - "numpy.dtype size changed"
    - "numpy.ndarray size changed"
    - "multiarray failed to import"
    - "compiled using numpy 1.x cannot be run"
    - "runtimeerror: numpy is not available"

# Source: torch, utils/cpp_extension.py; DeepSpeed, op_builder/builder.py, in public copies; apex's and XLA's errors, as public reports quote them.
- reason: IncompatibleLibrary
  class: bug
  message: the image's CUDA toolkit is missing or does not match PyTorch's, so an extension cannot be compiled
  fix: use a devel image whose nvcc has the version of torch.version.cuda, and set CUDA_HOME; or build the extension into the image
  errorPatterns:
    - "mismatches the version that was used to compile"
    - "does not match the version torch was compiled with"
    - "cuda_home environment variable is not set"
    - "cuda_home does not exist, unable to compile"
    - "no such file or directory: '*/bin/nvcc'"
    - "cuda extensions are being compiled with a version of cuda that does"
    - "libdevice not found at"

# Source: transformers, utils/versions.py, utils/import_utils.py and models/auto/configuration_auto.py; JAX, _src/lib/__init__.py; protobuf, runtime_version.py and as public logs quote it; datasets, load.py.
- reason: IncompatibleLibrary
  class: bug
  message: the version of an installed package does not fit another package, or the model or dataset
  fix: install the version that the error asks for, and pin versions that work together in the image
  errorPatterns:
    - "is required for a normal functioning of this module, but found"
    - "but transformers does not recognize this architecture"
    - "to upgrade torch to at least v2.6"
    - "but this version of jax requires version"
    - "is newer than and incompatible with jax version"
    - "descriptors cannot be created directly"
    - "descriptors cannot not be created directly"
    - "protobuf gencode/runtime"
    - "dataset scripts are no longer supported"

# Source: the strings of CPython.
- reason: IncompatibleLibrary
  class: bug
  message: an installed package lacks a name that is imported from it, probably because its version does not fit
  fix: pin versions that work together in the image; a pip install at start-up may have upgraded one of them
  errorPatterns:
    - "importerror: cannot import name '*' from '*-packages/"
  unless:
    - "partially initialized module"

# Source: CPython, argparse.py, with the flag of torch, distributed/launch.py.
- reason: InvalidArguments
  class: bug
  message: its program does not accept the --local-rank argument that the launcher adds
  fix: start it with torchrun and read LOCAL_RANK from the environment, or accept both --local-rank and --local_rank
  fatalPatterns:
    - ": error: unrecognized arguments: --local-rank"
    - ": error: unrecognized arguments: --local_rank"

# Source: CPython, argparse.py; transformers, hf_argparser.py; absl-py, app.py; click, exceptions.py.
- reason: InvalidArguments
  class: bug
  message: its program rejected its command-line arguments
  fix: correct spec.trainer.command and args, with each flag and value as an item of its own; a newer library may have renamed the flag
  fatalPatterns:
    - ": error: unrecognized arguments:"
    - ": error: the following arguments are required:"
    - ": error: ambiguous option:"
    - ": error: argument -*: invalid "
    - ": error: argument -*: expected "
    - "fatal flags parsing error:"
  patterns:
    - ": error: argument "
    - ": error: one of the arguments * is required"
    - "error: no such option"
    - "error: missing option '"
  errorPatterns:
    - "are not used by the hfargumentparser"
    - "trainingarguments.__init__() got an unexpected keyword argument"

# Source: Hydra, _internal/config_loader_impl.py, _internal/defaults_list.py and core/override_parser/overrides_parser.py; OmegaConf, basecontainer.py.
- reason: InvalidArguments
  class: bug
  message: Hydra or OmegaConf rejected its configuration or an override
  fix: "correct the override in spec.trainer.args: a new key needs a + in front, and a value with commas or an = needs quotes; check --config-name and --config-path"
  patterns:
    - "could not override '*'."
    - "could not append to config. an item is already at"
    - "cannot find primary config '"
    - "error parsing override '"
    - "see https://hydra.cc/docs/*/override_grammar"
    - "missing mandatory value:"
    - "to append to your config use +"
  errorPatterns:
    - "hydra.errors.missingconfigexception"
    - "hydra.errors.overrideparseexception"
    - "hydra.errors.configcompositionexception"

# Source: CPython's importlib and runpy; transformers 4.44.
- reason: MissingPythonModule
  class: bug
  message: Python lacks a module
  messageWithName: Python has no module "{module}"
  fix: use an image that has it, or add it to --requirements of `trainyard submit` or to packages_to_install in the Kubeflow SDK; your own modules must be on PYTHONPATH
  errorPatterns:
    - "no module named "
    - "library but it was not found in your environment"
    - "requires the following packages that were not found in your environment"
  # Unless the interpreter itself says so, a missing module is one that the program does without.
  patterns: ["python: no module named ", "python3*: no module named "]

# Source: the C library's strerror.
- reason: ArgumentListTooLong
  class: bug
  message: its arguments and variables are too large for the kernel
  fix: pass large data in a file, from a ConfigMap or another volume; one argument or variable must stay under 128 KiB
  patterns: [argument list too long]

# Source: Triton's and PyTorch's errors, as public reports quote them.
- reason: CommandNotFound
  class: bug
  message: the image has no C compiler or no ninja, which it needs to build a kernel
  fix: install gcc, g++ and ninja in spec.trainer.image, or use a devel image
  errorPatterns: ["failed to find c compiler. please specify", "ninja is required to load c++ extensions"]

# Source: the messages of bash, dash, runc and CPython, and Open MPI's help-prun.txt.
- reason: CommandNotFound
  class: bug
  message: a command or script was not found
  messageWithName: there is no command "{program}"
  fix: correct spec.trainer.command, or use an image that has it
  patterns:
    - ": command not found$"
    - "sh: *: not found$"
    - "exec /*: no such file or directory$"
    - "exec ./*: no such file or directory$"
    - ": can't open file *no such file or directory$"
  fatalPatterns: [was unable to find the specified executable file]

# Source: the C library's strerror. The container runtime's other refusals have this reason too.
- reason: StartFailed
  class: bug
  message: its process could not be started
  fix: see the container runtime's message with `trainyard why`, and check that the image is built for the node's architecture
  patterns: [exec format error$]

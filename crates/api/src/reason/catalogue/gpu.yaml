# Source: the CUDA 12.9 runtime's error strings in libcudart, and the driver API's names for them in cuda.h.
- reason: GpuHardwareError
  class: node
  message: a GPU had an uncorrectable ECC error, which is a fault of the GPU hardware
  fix: have the node drained and its GPU reset or replaced; nvidia-smi -q -d ECC,ROW_REMAPPER and the Xid lines in dmesg name the GPU
  errorPatterns: [cuda_error_ecc_uncorrectable, cudaerroreccuncorrectable]
  fatalPatterns: [uncorrectable ecc error encountered]

# Source: the CUDA 12.9 runtime's error strings in libcudart, and the driver API's names for them in cuda.h.
- reason: GpuHardwareError
  class: node
  message: a GPU had an uncorrectable NVLink error, which is a fault of the GPU hardware
  fix: have the node drained and its NVLinks and NVSwitches checked; nvidia-smi nvlink -e and the Xid lines in dmesg name the link
  errorPatterns: [cuda_error_nvlink_uncorrectable, cudaerrornvlinkuncorrectable]
  fatalPatterns: [uncorrectable nvlink error detected]

# Source: NVML's error strings in pynvml.py, and nvidia-smi's output in rwth-i6/returnn.
- reason: GpuHardwareError
  class: node
  message: the NVIDIA driver lost a GPU, probably because the GPU hardware fell off the bus
  fix: have the node drained and rebooted, and its GPU checked; dmesg shows Xid 79 for a GPU that fell off the bus
  errorPatterns: [nvmlerror_gpuislost]
  patterns: [gpu is lost, gpu has fallen off the bus, unable to determine the device handle for gpu]
  warningPatterns: [gpu is lost, gpu has fallen off the bus, unable to determine the device handle for gpu]
  explains: [NoGpu, GpuUnavailable, GpuKernelFailed, NcclError]

# Source: NCCL 2.18 and 2.28, the strings of libnccl.so (src/graph/paths.cc).
- reason: GpuHardwareError
  class: node
  message: NCCL found peer access off between two GPUs that NVLink connects, probably a fault of the GPU hardware
  fix: have the node's NVLinks and its fabric manager checked (nvidia-smi nvlink -s); NCCL_IGNORE_DISABLED_P2P=1 runs on without the link, more slowly
  errorPatterns: [p2p is disabled between nvlink connected gpus]

# Source: the CUDA 12.9 runtime's error strings in libcudart (cudaErrorContained).
- reason: GpuHardwareError
  class: node
  message: a GPU could not reach another GPU's memory over NVLink, because of a fault of the GPU hardware or because the rank that owned the memory had died
  fix: if no other rank failed first, have the node's GPUs and NVLinks checked; the Xid lines in dmesg name the GPU
  errorPatterns: [invalid access of peer gpu memory over nvlink, cuda_error_contained]
  mayBeSymptom: true

# Source: the ROCm runtime's line before it aborts, in ROCm/ROCm.
- reason: GpuHardwareError
  class: node
  message: an AMD GPU hung or raised a hardware exception, probably a fault of the GPU hardware or its driver
  fix: have the node's amdgpu lines in dmesg checked; if it happens on every node, try another version of ROCm in spec.trainer.image
  fatalPatterns: [hw exception by gpu node]

# Source: PyTorch 2.2 and 2.16, libc10_cuda.so (c10/cuda/CUDAFunctions.cpp), where it is an error or only a warning.
- reason: GpuDriverTooOld
  class: node
  message: the node's NVIDIA driver is too old for the CUDA version in the image
  fix: set spec.trainer.image to a build for an older CUDA (nvidia-smi shows the newest that the driver supports), or have the driver upgraded
  errorPatterns: [nvidia driver on your system is too old]
  warningPatterns: [nvidia driver on your system is too old]
  explains: [NoGpu, GpuNotSupported]

# Source: the CUDA 12.9 runtime's error strings in libcudart (error 804).
- reason: GpuDriverTooOld
  class: node
  message: the node's NVIDIA driver is too old for the image's CUDA compatibility libraries, which this GPU cannot use (CUDA error 804)
  fix: have the driver upgraded, or the node rebooted if it just was; or use an image for an older CUDA, or take /usr/local/cuda/compat out of its library path
  errorPatterns: [forward compatibility was attempted on non supported hw, cuda_error_compat_not_supported_on_device]
  warningPatterns: [forward compatibility was attempted on non supported hw, cuda_error_compat_not_supported_on_device]
  explains: [NoGpu, GpuNotSupported, NcclError]

# Source: the CUDA 12.9 runtime's error strings in libcudart (errors 36 and 222).
- reason: GpuDriverTooOld
  class: node
  message: the node's NVIDIA driver is too old for the CUDA version that the program was built with
  fix: set spec.trainer.image to a build for an older CUDA (nvidia-smi shows the newest that the driver supports), or have the driver upgraded
  errorPatterns:
    - ptx was compiled with an unsupported toolchain
    - cuda_error_unsupported_ptx_version
    - api call is not supported in the installed cuda driver

# Source: the CUDA 12.9 runtime's error strings in libcudart (error 35), which it also gives where there is no driver; XLA's cuda_dnn.cc, as public reports quote it.
- reason: GpuDriverTooOld
  class: node
  message: the NVIDIA driver is too old for the image's CUDA runtime, or the pod has no driver because it has no GPU
  fix: check that spec.trainer.resourcesPerNode asks for nvidia.com/gpu; if so, use an image for an older CUDA, or have the driver upgraded
  errorPatterns: [cuda driver version is insufficient for cuda runtime version, cudaerrorinsufficientdriver]
  warningPatterns:
    - "nccl warn cuda failure*driver version is insufficient"
    - "before creating cudnn handle*driver version is insufficient"
  explains: [NcclError, GpuKernelFailed]

# Source: the CUDA 12.9 runtime's error strings in libcudart (error 802).
- reason: GpuUnavailable
  class: node
  message: the node's GPUs are not ready (CUDA error 802), probably because the NVIDIA fabric manager is not running
  fix: have nvidia-fabricmanager started on the node, in the same version as the NVIDIA driver
  errorPatterns: ["802*system not yet initialized", "cuda*system not yet initialized", cuda_error_system_not_ready, cudaerrorsystemnotready]
  warningPatterns: ["cuda*system not yet initialized", cuda_error_system_not_ready]
  explains: [NoGpu, GpuNotSupported, NcclError]

# Source: the CUDA 12.9 runtime's error strings in libcudart (error 803).
- reason: GpuUnavailable
  class: node
  message: the libcuda that it loaded does not match the node's NVIDIA driver (CUDA error 803)
  fix: take /usr/local/cuda/compat and any other copy of libcuda out of the image's LD_LIBRARY_PATH; if the driver was just upgraded, have the node rebooted
  errorPatterns: [unsupported display driver / cuda driver combination, cuda_error_system_driver_mismatch]
  warningPatterns: [unsupported display driver / cuda driver combination, cuda_error_system_driver_mismatch]
  explains: [NoGpu, GpuNotSupported, NcclError]

# Source: NVML's error strings in pynvml.py, and nvidia-smi's output in mozilla/translations.
- reason: GpuUnavailable
  class: node
  message: the NVIDIA driver's kernel module and its libraries differ in version, probably after an upgrade without a reboot
  fix: have the node drained and rebooted, or its NVIDIA kernel modules reloaded
  errorPatterns: [nvmlerror_librmversionmismatch]
  patterns: [driver/library version mismatch]
  warningPatterns: [driver/library version mismatch]
  explains: [NoGpu, GpuNotSupported, NcclError]

# Source: NCCL 2.18 and 2.28, the strings of libnccl.so (src/misc/nvmlwrap.cc), and nvidia-smi's output in public reports; PyTorch's assertion in pytorch/pytorch.
- reason: GpuUnavailable
  class: node
  message: the NVIDIA driver's NVML library could not reach the pod's GPUs
  fix: have the node's NVIDIA driver and container toolkit checked; a running container can lose its GPUs when systemd reloads, and a new pod gets them back
  errorPatterns:
    - "nvmlinit*() failed: "
    - "nvmldevicegethandlebyindex(*) failed: "
    - "nvmldevicegethandlebypcibusid() failed: "
    - "nvmlinit_v2_() internal assert failed"
  patterns: ["failed to initialize nvml: unknown error"]
  warningPatterns: ["failed to initialize nvml: unknown error", "nccl warn nvmlinit*() failed: ", "nccl warn nvmldevicegethandleby*) failed: "]
  explains: [NoGpu, NcclError]

# Source: the CUDA 12.9 runtime's error strings in libcudart, and CUDA 11's form in pytorch/pytorch.
- reason: GpuUnavailable
  class: node
  message: its GPU is busy or unavailable, probably because another process holds it in exclusive mode or it needs a reset
  fix: have the GPU's processes and compute mode checked with nvidia-smi; in exclusive mode, each rank must call torch.cuda.set_device(LOCAL_RANK) before any other use of CUDA
  errorPatterns: ["cuda-capable device*busy or unavailable", cuda_error_device_unavailable, cudaerrordevicesunavailable]

# Source: the CUDA 12.9 runtime's error strings in libcudart.
- reason: GpuUnavailable
  class: node
  message: it could not use the node's MPS server, through which it shares a GPU
  fix: have the node's NVIDIA MPS control daemon checked, and the number of clients that share the GPU
  errorPatterns: &mps
    - mps client failed to connect to the mps control daemon
    - between the mps server and the mps client failed
    - mps server is not ready to accept
    - required to create mps client have been exhausted
    - mps client has been terminated by the server
  warningPatterns: *mps
  explains: [NoGpu]

# Source: PyTorch 2.2 and 2.16, libc10_cuda.so (c10/cuda/CUDAFunctions.cpp and CUDAException.cpp); PyTorch 1's form in public reports.
- reason: GpuUnavailable
  class: node
  message: CUDA failed with an unknown error, probably because of the node's NVIDIA driver or GPU
  fix: have the node checked with nvidia-smi and for Xid lines in dmesg, and its nvidia_uvm module reloaded; do not change CUDA_VISIBLE_DEVICES after the program starts
  errorPatterns:
    - "cuda unknown error - this may be due to"
    - "cuda error: unknown error"
    - "cuinit*cuda_error_unknown"
    - "cuda driver initialization failed"
    - "cuda runtime error (999)"
  warningPatterns: [cuda unknown error - this may be due to, "cuinit*cuda_error_unknown"]
  explains: [NoGpu, GpuNotSupported]

# Source: libtpu's error as JAX raises it, in AI-Hypercomputer/jetstream-pytorch.
- reason: MoreRanksThanGpus
  class: bug
  message: another process already holds its TPU
  fix: run one process for each TPU host (spec.trainer.numProcPerNode), and do not touch JAX's devices in a parent process or a data loader's worker
  errorPatterns: [tpu is already in use by]

# Source: PyTorch 2.2 and 2.16, libc10_cuda.so; libcudart; and the forms of XLA, TensorFlow, Triton and ROCm in public reports, such as jax-ml/jax; PyTorch 1's and XGBoost's forms in public reports.
- reason: GpuOutOfMemory
  class: bug
  message: its GPU ran out of memory
  fix: lower the batch size or the sequence length, turn on gradient checkpointing, shard the model (FSDP or ZeRO), or use GPUs with more memory
  errorPatterns:
    - torch.outofmemoryerror
    - torch.cuda.outofmemoryerror
    - cuda.memory.outofmemoryerror
    - cuda_error_out_of_memory
    - "cuda driver error: out of memory"
    - "triton error [cuda]: out of memory"
    - "hip error: out of memory"
    - "oom when allocating tensor*device:gpu:"
    - "cuda runtime error (2) : out of memory"
    - "device_helpers.cuh*memory allocation error on worker"
    - "device_helpers.cuh(*): out of memory"
  patterns:
    - cuda out of memory
    - "cuda error: out of memory"
    - hip out of memory
    - xpu out of memory
    - cublas_status_alloc_failed
    - out of memory while trying to allocate
    - cudaerrormemoryallocation
    - "outofmemoryerror: allocation on device"
  unless: [tried to allocate more than 1eb]

# Source: vLLM, v1/core/kv_cache_utils.py and its GPU worker, as public reports quote them.
- reason: GpuOutOfMemory
  class: bug
  message: vLLM has too little GPU memory for the model and its KV cache
  fix: set gpu_memory_utilization to the share of the GPU that training leaves free, lower max_model_len, or raise tensor_parallel_size
  errorPatterns:
    - "no available memory for the cache blocks"
    - "larger than the available kv cache memory"
    - "is less than desired gpu memory utilization"

# Source: TensorFlow's and XLA's errors, as public reports quote them.
- reason: GpuOutOfMemory
  class: bug
  message: TensorFlow or XLA could not allocate a tensor, probably because its GPU or TPU ran out of memory
  fix: lower the batch size, feed large arrays in batches through tf.data, and give each process a GPU of its own
  errorPatterns:
    - "dst tensor is not initialized"
    - "resourceexhaustederror: failed to allocate memory"
    - "oom when allocating tensor of shape"
    - "failed to allocate request for*on device ordinal"
  unless: ["device:cpu:0 by allocator"]

# Source: NCCL's src/include/alloc.h, as public reports quote it.
- reason: GpuOutOfMemory
  class: bug
  message: NCCL could not allocate a buffer on its GPU, probably because the GPU ran out of memory
  fix: "leave NCCL some GPU memory: lower the batch size, use fewer process groups, or call torch.cuda.empty_cache() before a group's first collective"
  errorPatterns: ["failed to cuda calloc"]
  unless: ["failed to cuda calloc async", "illegal memory access", "device-side assert"]

# Source: NCCL 2.18 and 2.28, the strings of libnccl.so (src/include/alloc.h and checks.h).
- reason: GpuOutOfMemory
  class: bug
  message: it ran out of GPU memory when NCCL allocated its buffers
  fix: "leave NCCL some GPU memory: lower the batch size, use fewer process groups, or call torch.cuda.empty_cache() before a group's first collective"
  errorPatterns: ["cuda failure 'out of memory'", "cuda failure 2 'out of memory'"]
  warningPatterns: ["cuda failure 'out of memory'", "cuda failure 2 'out of memory'"]
  explains: [NcclError, PeerLost]

# Source: libtpu's errors, in pytorch/xla and in logs quoted in public repositories.
- reason: GpuOutOfMemory
  class: bug
  message: it ran out of TPU memory
  fix: lower the batch size or the sequence length, rematerialise more activations, or shard the model over more chips
  errorPatterns:
    - "ran out of memory in memory space hbm"
    - "attempting to reserve*at the bottom of memory. that was not possible"
    - "error allocating device buffer: attempting to allocate*that was not possible"
    - "ran out of memory in memory space vmem"

# Source: NCCL 2.18 and 2.28, the strings of libnccl.so (src/init.cc).
- reason: MoreRanksThanGpus
  class: bug
  message: NCCL found a duplicate GPU, so two ranks were given the same one
  fix: set spec.trainer.numProcPerNode to at most the GPUs in resourcesPerNode, and have each rank call torch.cuda.set_device(LOCAL_RANK)
  errorPatterns: [duplicate gpu detected]
  warningPatterns: [duplicate gpu detected]
  explains: [NcclError, PeerLost]

# Source: libcudart's error strings; PyTorch 2.16, torch/distributed/distributed_c10d.py; Lightning, lightning_fabric/utilities/device_parser.py; PyTorch 2.8, torch/cuda/__init__.py; DeepSpeed's launcher, as public reports quote it.
- reason: MoreRanksThanGpus
  class: bug
  message: a rank asked for a GPU that the pod does not have, probably because there are more ranks than GPUs
  fix: set spec.trainer.numProcPerNode to at most the GPUs in resourcesPerNode, and choose the GPU by LOCAL_RANK, not RANK
  errorPatterns:
    - invalid device ordinal
    - "device_id*is out of range. please use a device index less than"
    - "you requested gpu:*but your machine only has: [0"
    - "assertionerror: invalid device id$"
    - "valueerror: no slot '*' specified on host"
  # PyTorch's symmetric memory says this of GPUs that have no path between them.
  unless: ["cuda driver error: invalid device ordinal"]

# Source: PyTorch 2.2 and 2.16, torch/cuda/__init__.py and torch/distributed/distributed_c10d.py.
- reason: NoGpu
  class: bug
  message: it needs a GPU, but the image's PyTorch was built without CUDA or NCCL
  fix: set spec.trainer.image to one with a CUDA build of PyTorch, or run on the CPU with the gloo backend
  errorPatterns: [torch not compiled with cuda enabled, "distributed package doesn't have nccl built in"]

# Source: JAX 0.10, jax/_src/xla_bridge.py.
- reason: NoGpu
  class: bug
  message: it needs a GPU, but the image's JAX was installed without CUDA
  fix: install jax[cuda12] or jax[cuda13] in spec.trainer.image
  warningPatterns: [but a cuda-enabled jaxlib is not installed]
  explains: [NoGpu]

# Source: PyTorch 2.2 and 2.16 (libc10_cuda.so, libtorch_cuda.so, serialization.py, distributed/run.py), libcudart, JAX's xla_bridge.py, XLA's GPU client and Lightning's accelerator_connector.py; the checks of transformers, accelerate, DeepSpeed and ROCm, as public reports quote them.
- reason: NoGpu
  class: bug
  message: it needs a GPU and found none
  fix: ask for nvidia.com/gpu (or amd.com/gpu) in spec.trainer.resourcesPerNode, and check CUDA_VISIBLE_DEVICES and the pod's runtimeClassName
  errorPatterns:
    - found no nvidia driver on your system
    - no cuda gpus are available
    - no hip gpus are available
    - "only supported with gpus, no gpus found"
    - no cuda-capable device is detected
    - cuda_error_no_device
    - attempting to deserialize object on a cuda device but
    - "valueerror: cuda is not available."
    - no supported gpu backend found
    - cudaaccelerator*can not run on your system
    - "you requested gpu:*but your machine only has: []"
    - "unknown backend: 'gpu' requested, but no platforms"
    - no visible gpu devices
    - "torch.cuda.device_count() is 0."
    - "hiperrornodevice"
    - "mixed precision training with amp or apex*can only be used on cuda"
    - "fp16 mixed precision requires a gpu"
    - "a gpu is needed for quantization"
    - "unable to proceed, no gpu resources available"
    - "unknown backend cuda. available backends are"

# Source: the CUDA 12.9 runtime's error strings in libcudart, and PyTorch's warning in torch/cuda/__init__.py; HIP's and rocBLAS's errors, as public reports quote them.
- reason: GpuNotSupported
  class: bug
  message: the image has no kernels for this model of GPU
  fix: set spec.trainer.image to a build for this GPU's compute capability, rebuild extensions with it in TORCH_CUDA_ARCH_LIST, or select nodes with another GPU
  errorPatterns:
    - "no kernel image is available for execution"
    - "cuda_error_no_binary_for_gpu"
    - "cudaerrornokernelimagefordevice"
    - "hip error: invalid device function"
    - "cuda error: invalid device function"
  warningPatterns: [is not compatible with the current pytorch installation]
  explains: [GpuKernelFailed]
  patterns: ["hiperrornobinaryforgpu: unable to find code object", "hiperrornobinaryforgpu: coudn't find binary"]
  fatalPatterns: ["rocblas error: cannot read*tensilelibrary*for gpu arch"]

# Source: FlashAttention's flash_api.cpp, as built into PyTorch's libtorch_cuda.so.
- reason: GpuNotSupported
  class: bug
  message: FlashAttention does not support this model of GPU
  fix: select nodes with Ampere or newer GPUs, or use another attention, such as attn_implementation="sdpa"
  errorPatterns: [flashattention only supports ampere gpus or newer]

# Source: transformers, training_args.py.
- reason: GpuNotSupported
  class: bug
  message: it asked for bf16 or tf32, but has no GPU or one that is older than Ampere
  fix: check that spec.trainer.resourcesPerNode asks for a GPU; on an older one, turn off bf16 and tf32 and use fp16
  errorPatterns: ["your setup doesn't support bf16/gpu", tf32 requires ampere or a newer gpu]

# Source: the errors of Triton, ptxas, vLLM and Transformer Engine, as public reports quote them.
- reason: GpuNotSupported
  class: bug
  message: a kernel needs a feature that this model of GPU lacks, such as bf16 or FP8
  fix: select nodes with newer GPUs, or use fp16 and turn off FP8 and fused kernels
  errorPatterns:
    - "requires .target sm_* or higher"
    - "bfloat16 is only supported on gpus with compute capability"
    - "or higher required for fp8 execution"

# Source: Triton's OutOfResources, in triton-lang/triton.
- reason: GpuNotSupported
  class: bug
  message: a Triton kernel needs more on-chip memory than this model of GPU has
  fix: lower the kernel's block sizes or num_stages, use another implementation of that layer, or select nodes with another GPU
  errorPatterns: ["out of resource: shared memory*hardware limit"]

# Source: nvcc's error, as public reports quote it.
- reason: GpuNotSupported
  class: bug
  message: the image's CUDA toolkit cannot compile an extension for the GPU architecture asked for
  fix: use an image whose nvcc supports this GPU, or set TORCH_CUDA_ARCH_LIST in spec.trainer.env to architectures that it supports
  errorPatterns: ["nvcc fatal*unsupported gpu architecture"]

# Source: PyTorch 2.2 and 2.16, torch/amp/autocast_mode.py and torch/_inductor/exc.py.
- reason: GpuNotSupported
  class: bug
  message: its GPU is too old for bf16 or for torch.compile
  fix: select nodes with newer GPUs, or use fp16 and turn off torch.compile
  errorPatterns: [current cuda device does not support bfloat16, too old to be supported by the triton gpu compiler]

# Source: NCCL 2.28, the strings of libnccl.so (src/transport/nvls.cc), and NCCL 2.26's form in NVIDIA/nccl.
- reason: GpuPeerAccessFailed
  class: node
  message: NCCL could not set up NVLink SHARP (NVLS), probably because of the node's fabric manager or NVSwitches
  fix: set NCCL_NVLS_ENABLE=0 in spec.trainer.env to run without it, and have the node's fabric manager restarted and its GPUs reset
  errorPatterns: [failed to bind nvlink sharp]
  warningPatterns: [nccl warn failed to bind nvlink sharp, "nvls.cc:*nccl warn cuda failure"]
  explains: [NcclError]
  unless: [proceeding without nvls, out of memory]

# Source: NCCL 2.28, the strings of libnccl.so (src/mnnvl.cc).
- reason: GpuPeerAccessFailed
  class: node
  message: NCCL could not use NVLink between nodes (MNNVL), probably because the pod has no working IMEX channel
  fix: give the pods an IMEX channel (a ComputeDomain's resource claim), or set NCCL_MNNVL_ENABLE=0 in spec.trainer.env
  errorPatterns: ["mnnvl*is available but not working on this system"]
  warningPatterns: ["mnnvl*is available but not working on this system"]
  explains: [NcclError]

# Source: libcudart's error strings, the strings of libnccl.so 2.18 and 2.28 (src/transport/p2p.cc), and ray-project/ray_lightning.
- reason: GpuPeerAccessFailed
  class: node
  message: two GPUs could not reach each other's memory (P2P or CUDA IPC)
  fix: set NCCL_P2P_DISABLE=1 in spec.trainer.env to run without it, and have the node's IOMMU, ACS and nvidia-smi topo -p2p r checked
  errorPatterns:
    - peer access is not supported between these two devices
    - peer mapping resources exhausted
    - cuda_error_peer_access_unsupported
    - failed to peer with device
    - cudaipcgetmemhandle failed
    - failed to open cuda ipc handle
  warningPatterns:
    - nccl warn*peer access is not supported between these two devices
    - nccl warn failed to peer with device
    - nccl warn cudaipcgetmemhandle failed
    - nccl warn failed to open cuda ipc handle
  explains: [NcclError]

# Source: PyTorch's kernels in aten/src/ATen/native/cuda (Indexing.cu, Loss.cu), as in OptimalScale/LMFlow and other public logs.
- reason: GpuKernelFailed
  class: bug
  message: a GPU kernel was given an index out of range, such as a token beyond the embedding or a label beyond the classes
  fix: check token ids against the embedding's size, sequence lengths against the model's positions, and labels against the classes; CUDA_LAUNCH_BLOCKING=1 shows the line
  warningPatterns:
    - "assertion `srcindex < srcselectdimsize` failed"
    - "assertion `t >= 0 && t < n_classes` failed"
    - "thread: [*assertion*index out of bounds"
  explains: [GpuKernelFailed, NcclError]

# Source: the CUDA 12.9 runtime's error strings in libcudart.
- reason: GpuKernelFailed
  class: bug
  message: a device-side assert failed in a GPU kernel, probably on an index or a value out of range
  fix: check token ids, labels and probabilities; set CUDA_LAUNCH_BLOCKING=1 in spec.trainer.env to make the traceback show the line
  errorPatterns: [device-side assert triggered, cuda_error_assert]

# Source: libcudart's error strings, and the ROCm runtime's line before it aborts, in ROCm/ROCm; ROCm's queue error, as public reports quote it.
- reason: GpuKernelFailed
  class: bug
  message: a GPU kernel made an illegal memory access
  fix: set CUDA_LAUNCH_BLOCKING=1 (AMD_SERIALIZE_KERNEL=3 on AMD) in spec.trainer.env to find the kernel; if it happens on one node only, have that node's GPUs checked
  errorPatterns:
    - an illegal memory access was encountered
    - cuda_error_illegal_address
    - cudaerrorillegaladdress
    - cuda*misaligned address
    - operation not supported on global/shared address space
  fatalPatterns: ["memory access fault by gpu node", "aborting with error*hsa_status_error_memory_aperture_violation"]
  warningPatterns: [nccl warn cuda failure*an illegal memory access]
  explains: [NcclError]

# Source: the CUDA 12.9 runtime's error strings in libcudart.
- reason: GpuKernelFailed
  class: bug
  message: a GPU kernel crashed, which a bug in the kernel or a faulty GPU can cause
  fix: set CUDA_LAUNCH_BLOCKING=1 in spec.trainer.env to find the kernel; if it happens on one node only, have that node's dmesg checked for Xid lines
  errorPatterns:
    - unspecified launch failure
    - cuda_error_launch_failed
    - an illegal instruction was encountered
    - cuda_error_illegal_instruction
    - cuda*hardware stack error
    - cuda*invalid program counter
    - the launch timed out and was terminated

# Source: the CUDA 12.9 runtime's error strings in libcudart.
- reason: GpuKernelFailed
  class: bug
  message: CUDA refused to launch a GPU kernel, probably because a tensor is empty or too large for it
  fix: set CUDA_LAUNCH_BLOCKING=1 in spec.trainer.env to find the kernel, and check the shapes that it is given
  errorPatterns: ["cuda*invalid configuration argument", too many resources requested for launch, too many blocks in cooperative launch]

# Source: PyTorch 2.2 and 2.16, libtorch_cuda.so (aten/src/ATen/cuda/Exceptions.h); the forms of PyTorch 1, TensorFlow, XLA, MIOpen and bitsandbytes in public reports.
- reason: GpuKernelFailed
  class: bug
  message: a call to cuBLAS, cuDNN or another CUDA library failed, which often hides a bad index, full GPU memory or mixed library versions
  fix: set CUDA_LAUNCH_BLOCKING=1 in spec.trainer.env to see the first error, try a smaller batch, and check that LD_LIBRARY_PATH has no second copy of the library
  errorPatterns:
    - "cuda error: cublas_status_"
    - "cudnn error: cudnn_status_"
    - "cufft error: cufft_"
    - unable to find a valid cudnn algorithm
    - was unable to find an engine to execute this computation
    - "cublas runtime error : "
    - "cusolver error: cusolver_status_internal_error"
    - "cusolver error: cusolver_status_execution_failed"
    - "blas *gemm launch failed"
    - "failed to get convolution algorithm"
    - "dnn library initialization failed"
    - "runtimeerror: miopenstatus"
    - "cublaslt ran into an error"
  unless: [version_mismatch, sublibrary_loading_failed]

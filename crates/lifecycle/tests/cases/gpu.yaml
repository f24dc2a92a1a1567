- name: nvlink-error-on-one-node
  report: https://github.com/MIC-DKFZ/nnUNet/issues/1519
  reason: GpuHardwareError
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        [rank0]:[E314 10:42:15.410190892 ProcessGroupNCCL.cpp:1895] [PG ID 0 PG GUID 0(default_pg) Rank 0] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.21.5
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<47861>
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG ID 0 PG GUID 0(default_pg) Rank 0] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.21.5
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<47861>
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 2}
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        [rank2]: Traceback (most recent call last):
        [rank2]:   File "/workspace/train.py", line 88, in <module>
        [rank2]:     loss.backward()
        [rank2]: RuntimeError: CUDA error: uncorrectable NVLink error detected during the execution
        [rank2]: CUDA kernel errors might be asynchronously reported at some other API call, so the stacktrace below might be incorrect.
        [rank2]: For debugging consider passing CUDA_LAUNCH_BLOCKING=1
        [rank2]: Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

- name: gpu-lost-before-start
  report: https://github.com/JosephKJ/OWOD/issues/81
  reason: GpuHardwareError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Unable to determine the device handle for GPU 0000:3B:00.0: GPU is lost.  Reboot the system to recover this GPU
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            torch.cuda.set_device(local_rank)
          File "/opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py", line 478, in set_device
            torch._C._cuda_setDevice(device)
        RuntimeError: No CUDA GPUs are available

- name: amd-gpu-hang
  report: https://github.com/ROCm/legacy-rocm-build/issues/4021
  reason: GpuHardwareError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        HW Exception by GPU node-4 (Agent handle: 0x55d1c3a04e10) reason :GPU Hang

- name: fabric-manager-802-only-in-a-warning
  report: https://github.com/hiyouga/LlamaFactory/issues/7888
  reason: GpuUnavailable
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        /opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py:174: UserWarning: CUDA initialization: Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 802: system not yet initialized (Triggered internally at /pytorch/c10/cuda/CUDAFunctions.cpp:109.)
          return torch._C._cuda_getDeviceCount() > 0
        [2026-03-14 10:02:05,039] [WARNING] [real_accelerator.py:194:get_accelerator] Setting accelerator to CPU. If you have GPU or other accelerator, we were unable to detect it.
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            args = TrainingArguments(output_dir="/workspace/out", bf16=True)
        ValueError: Your setup doesn't support bf16/gpu.

- name: libcuda-mismatch-803
  report: https://github.com/llm-d/llm-d/issues/706
  reason: GpuUnavailable
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            torch.cuda.set_device(local_rank)
          File "/opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py", line 478, in set_device
            torch._C._cuda_setDevice(device)
        RuntimeError: Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 803: system has unsupported display driver / cuda driver combination

- name: nvidia-smi-version-mismatch
  report: https://github.com/mozilla/translations/issues/1167
  reason: GpuUnavailable
  pods:
    - exit: 18
      after: 5
      log: |
        + nvidia-smi
        Failed to initialize NVML: Driver/library version mismatch
        NVML library version: 550.144

- name: no-kernel-image-for-sm120
  report: https://github.com/HybridRobotics/berkeley-humanoid-lite/issues/49
  reason: GpuNotSupported
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        /opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py:235: UserWarning:
        NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current PyTorch installation.
        The current PyTorch install supports CUDA capabilities sm_50 sm_60 sm_70 sm_75 sm_80 sm_86 sm_90.
          warnings.warn(
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     mask = torch.zeros(8, device="cuda")
        [rank0]: RuntimeError: CUDA error: no kernel image is available for execution on the device
        [rank0]: CUDA kernel errors might be asynchronously reported at some other API call, so the stacktrace below might be incorrect.
        [rank0]: For debugging consider passing CUDA_LAUNCH_BLOCKING=1
        [rank0]: Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

- name: flash-attention-on-v100
  report: https://github.com/microsoft/MInference/issues/51
  reason: GpuNotSupported
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     loss = model(**batch).loss
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/flash_attn/flash_attn_interface.py", line 51, in _flash_attn_forward
        [rank0]:     out, q, k, v, out_padded, softmax_lse, S_dmask, rng_state = flash_attn_cuda.fwd(
        [rank0]: RuntimeError: FlashAttention only supports Ampere GPUs or newer.

- name: invalid-device-ordinal
  report: https://github.com/tatsu-lab/stanford_alpaca/issues/67
  reason: MoreRanksThanGpus
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 88, in <module>
        [rank1]:     torch.cuda.set_device(local_rank)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py", line 478, in set_device
        [rank1]:     torch._C._cuda_setDevice(device)
        [rank1]: RuntimeError: CUDA error: invalid device ordinal
        [rank1]: CUDA kernel errors might be asynchronously reported at some other API call, so the stacktrace below might be incorrect.
        [rank1]: For debugging consider passing CUDA_LAUNCH_BLOCKING=1
        [rank1]: Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

- name: bad-token-behind-a-cublas-error
  report: https://github.com/OptimalScale/LMFlow/issues/114
  reason: GpuKernelFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        ../aten/src/ATen/native/cuda/Indexing.cu:1146: indexSelectLargeIndex: block: [12,0,0], thread: [0,0,0] Assertion `srcIndex < srcSelectDimSize` failed.
        ../aten/src/ATen/native/cuda/Indexing.cu:1146: indexSelectLargeIndex: block: [12,0,0], thread: [1,0,0] Assertion `srcIndex < srcSelectDimSize` failed.
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            loss = model(**batch).loss
        RuntimeError: CUDA error: CUBLAS_STATUS_NOT_INITIALIZED when calling `cublasCreate(handle)`

- name: amd-memory-access-fault
  report: https://github.com/tinygrad/tinygrad/issues/3343
  reason: GpuKernelFailed
  pods:
    - exit: 134
      after: 5
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        Memory access fault by GPU node-2 (Agent handle: 0x55d1c3a04e10) on address 0x7f3a1c400000. Reason: Page not present or supervisor privilege.

- name: nvls-bind-fails
  report: https://github.com/pytorch/pytorch/pull/177472
  reason: GpuPeerAccessFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.29.3
        [rank0]: ncclUnhandledCudaError: Call to CUDA function failed.
        [rank0]: Last error:
        [rank0]: Failed to bind NVLink SHARP (NVLS) Multicast memory of size 2097152 : CUDA error 401 'the operation cannot be performed in the present state'.
        [rank0]: This is usually caused by a system or configuration error in the Fabric Manager or NVSwitches.
        [rank0]: Disable NVLS (NCCL_NVLS_ENABLE=0) if you wish to avoid this error in the future.

- name: nvls-named-only-by-its-file
  report: https://github.com/NVIDIA/nccl/issues/1788
  reason: GpuPeerAccessFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] transport/nvls.cc:254 NCCL WARN Cuda failure 401 'the operation cannot be performed in the present state'
        job-node-0-0:71:118 [0] NCCL INFO transport/nvls.cc:409 -> 1
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.26.2
        [rank0]: ncclUnhandledCudaError: Call to CUDA function failed.
        [rank0]: Last error:
        [rank0]: Cuda failure 401 'the operation cannot be performed in the present state'

- name: nccl-out-of-gpu-memory-behind-a-closed-socket
  report: https://github.com/NVIDIA/nccl/issues/962
  reason: GpuOutOfMemory
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] include/alloc.h:178 NCCL WARN Cuda failure 'out of memory'
        job-node-0-0:71:118 [0] include/alloc.h:185 NCCL WARN Failed to CUDA calloc 6291456 bytes
        job-node-0-0:71:118 [0] misc/socket.cc:49 NCCL WARN socketProgress: Connection closed by remote peer job-node-0-0.job<40031>
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.barrier()
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
            work = group.barrier(opts=opts)
        torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, internal error - please report this issue to the NCCL developers, NCCL version 2.18.1
        ncclInternalError: Internal check failed.
        Last error:
        Socket recv failed while polling for opId=0x7f3a1c4b9440

- name: jax-out-of-gpu-memory
  report: https://github.com/jax-ml/jax/issues/13428
  reason: GpuOutOfMemory
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            state = train_step(state, batch)
        jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 6291456 bytes.
        BufferAssignment OOM Debugging.
        BufferAssignment stats:
                     parameter allocation:    6.00MiB

- name: ecc-error-in-the-watchdog
  report: https://github.com/pytorch/pytorch/issues/113128
  reason: GpuHardwareError
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank0]:[E611 09:14:07.133820755 ProcessGroupNCCL.cpp:541] [Rank 0] found async exception when checking for NCCL errors: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        [rank0]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 0] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 0] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
    - exit: 1
      after: 11
      torchrun: {exit: -6, rank: 12}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank12]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 12] Process group watchdog thread terminated with exception: CUDA error: uncorrectable ECC error encountered
        Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

        Exception raised from c10_cuda_check_implementation at ../c10/cuda/CUDAException.cpp:43 (most recent call first):
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 12] Process group watchdog thread terminated with exception: CUDA error: uncorrectable ECC error encountered
        Compile with `TORCH_USE_CUDA_DSA` to enable device-side assertions.

        Exception raised from c10_cuda_check_implementation at ../c10/cuda/CUDAException.cpp:43 (most recent call first):
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
    - log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s

- name: forward-compatibility-804
  report: https://github.com/friedrichor/NLP-HuggingFace-Tutorial/issues/1
  reason: GpuDriverTooOld
  pods:
    - exit: 1
      after: 5
      log: |
        /opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py:88: UserWarning: CUDA initialization: Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 804: forward compatibility was attempted on non supported HW (Triggered internally at ../c10/cuda/CUDAFunctions.cpp:109.)
          return torch._C._cuda_getDeviceCount() > 0
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 106, in main
            net = net.cuda()
          File "/opt/conda/lib/python3.11/site-packages/torch/cuda/__init__.py", line 229, in _lazy_init
            torch._C._cuda_init()
        RuntimeError: Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 804: forward compatibility was attempted on non supported HW

- name: nccl-cuda-failure-802
  report: https://github.com/hiyouga/LlamaFactory/issues/8968
  reason: GpuUnavailable
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 3}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank3]: Traceback (most recent call last):
        [rank3]:   File "/workspace/train.py", line 214, in <module>
        [rank3]:     main()
        [rank3]:   File "/workspace/train.py", line 104, in main
        [rank3]:     dist.barrier()
        [rank3]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank3]:     work = group.barrier(opts=opts)
        [rank3]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.26.2
        [rank3]: ncclUnhandledCudaError: Call to CUDA function failed.
        [rank3]: Last error:
        [rank3]: Cuda failure 802 'system not yet initialized'

- name: ib-port-flaps
  report: https://github.com/Lightning-AI/lit-llama/issues/380
  reason: RdmaError
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank0]:[E611 09:14:06.901 ProcessGroupNCCL.cpp:607] [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8412, OpType=ALLREDUCE, NumelIn=6553600, NumelOut=6553600, Timeout(ms)=600000) ran for 600041 milliseconds before timing out.
        [rank0]:[E611 09:14:07.101 ProcessGroupNCCL.cpp:621] [Rank 0] Some NCCL operations have failed or timed out. Due to the asynchronous nature of CUDA kernels, subsequent GPU operations might run on corrupted/incomplete data.
        [rank0]:[E611 09:14:07.101 ProcessGroupNCCL.cpp:627] [Rank 0] To avoid data inconsistency, we are taking the entire process down.
        [rank0]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 0] Process group watchdog thread terminated with exception: [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8412, OpType=ALLREDUCE, NumelIn=6553600, NumelOut=6553600, Timeout(ms)=600000) ran for 600041 milliseconds before timing out.
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 0] Process group watchdog thread terminated with exception: [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=8412, OpType=ALLREDUCE, NumelIn=6553600, NumelOut=6553600, Timeout(ms)=600000) ran for 600041 milliseconds before timing out.
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
    - exit: 1
      after: 7
      torchrun: {exit: -6, rank: 8}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        job-node-0-1:71:130 [0] transport/net_ib.cc:93 NCCL WARN NET/IB : Got async event : port error
        job-node-0-1:72:131 [0] transport/net_ib.cc:93 NCCL WARN NET/IB : Got async event : port error
        job-node-0-1:73:132 [0] transport/net_ib.cc:93 NCCL WARN NET/IB : Got async event : port error
        job-node-0-1:74:133 [0] transport/net_ib.cc:93 NCCL WARN NET/IB : Got async event : port error
        job-node-0-1:71:152 [0] transport/net_ib.cc:1238 NCCL WARN NET/IB : Got completion from peer job-node-0-0<37948> with error 12, opcode 2, len 1, vendor err 129
        [rank8]:[E611 09:14:07.133820755 ProcessGroupNCCL.cpp:541] [Rank 8] found async exception when checking for NCCL errors: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        NET/IB : Got completion from peer job-node-0-0<37948> with error 12, opcode 2, len 1, vendor err 129
        [rank8]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 8] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        NET/IB : Got completion from peer job-node-0-0<37948> with error 12, opcode 2, len 1, vendor err 129
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 8] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        NET/IB : Got completion from peer job-node-0-0<37948> with error 12, opcode 2, len 1, vendor err 129
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)

- name: nvls-invalid-argument
  report: https://github.com/NVIDIA/nccl/issues/976
  reason: GpuPeerAccessFailed
  culprit: 2
  pods:
    - exit: 1
      after: 8
      torchrun: {exit: 1, rank: 0}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 104, in main
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, remote process exited or there was a network error, NCCL version 2.22.3
        [rank0]: ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        [rank0]: Last error:
        [rank0]: socketProgress: Connection closed by remote peer job-node-0-2.job<48122>
    - exit: 1
      after: 12
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        W0611 09:14:09.402000 1 torch/distributed/elastic/agent/server/api.py:704] Received 15 death signal, shutting down workers
        W0611 09:14:09.403000 1 torch/distributed/elastic/multiprocessing/api.py:897] Sending process 71 closing signal SIGTERM
        Traceback (most recent call last):
          File "/opt/conda/bin/torchrun", line 8, in <module>
            sys.exit(main())
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/elastic/multiprocessing/api.py", line 84, in _terminate_process_handler
            raise SignalException(f"Process {os.getpid()} got signal: {sigval}", sigval=sigval)
        torch.distributed.elastic.multiprocessing.api.SignalException: Process 1 got signal: 15
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 16}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        NCCL version 2.18.5+cuda12.2
        job-node-0-2:71:140 [0] transport/nvls.cc:165 NCCL WARN Cuda failure 'invalid argument'
        job-node-0-2:71:140 [0] NCCL INFO transport/nvls.cc:324 -> 1
        job-node-0-2:71:140 [0] NCCL INFO init.cc:1093 -> 1
        job-node-0-2:71:140 [0] NCCL INFO init.cc:1358 -> 1
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 104, in main
            dist.barrier()
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
            work = group.barrier(opts=opts)
        torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled cuda error (run with NCCL_DEBUG=INFO for details), NCCL version 2.18.5
        ncclUnhandledCudaError: Call to CUDA function failed.
        Last error:
        Cuda failure 'invalid argument'

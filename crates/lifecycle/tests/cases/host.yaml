- name: model-path-not-mounted
  report: https://github.com/microsoft/LMOps/issues/71
  reason: FileNotFound
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 31, in <module>
            model = AutoModelForCausalLM.from_pretrained(name)
          File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/utils/_validators.py", line 154, in validate_repo_id
            raise HFValidationError(
        huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/mnt/models/base'. Use `repo_type` argument if needed.

- name: triton-cache-on-nfs
  report: https://github.com/ServiceNow/Fast-LLM/issues/45
  reason: StorageError
  culprit: 1
  pods:
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank0]:     work.wait()
        [rank0]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.1.7]:41822
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 70, in <module>
        [rank1]:     loss = model(batch)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/triton/compiler/compiler.py", line 341, in <dictcomp>
        [rank1]:     file.suffix[1:]: file.read_bytes() if file.suffix[1:] == binary_ext else file.read_text()
        [rank1]:   File "/opt/conda/lib/python3.11/pathlib.py", line 1059, in read_text
        [rank1]:     return f.read()
        [rank1]: OSError: [Errno 116] Stale file handle

- name: triton-cache-race-reads-as-missing-file
  report: https://github.com/triton-lang/triton/issues/2688
  reason: StorageError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 70, in <module>
            loss = model(batch)
          File "/opt/conda/lib/python3.11/site-packages/triton/runtime/cache.py", line 109, in put
            os.replace(temp_path, filepath)
        FileNotFoundError: [Errno 2] No such file or directory: '/shared/.triton/cache/0a1b/kernel.ttir.tmp.pid_71_1234' -> '/shared/.triton/cache/0a1b/kernel.ttir'

- name: fuse-mount-gone
  report: https://github.com/yandex-cloud/k8s-csi-s3/issues/124
  reason: StorageError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        step 410 loss 1.92
        Traceback (most recent call last):
          File "/workspace/train.py", line 93, in <module>
            writer.flush()
          File "/opt/conda/lib/python3.11/site-packages/tensorboard/compat/tensorflow_stub/io/gfile.py", line 208, in _write
            with io.open(filename, mode, encoding=encoding) as f:
        OSError: [Errno 107] Transport endpoint is not connected: b'/mnt/bucket/logs/events.out.tfevents.1741948935.job-node-0-0.71.0'

- name: truncated-safetensors
  report: https://github.com/lyogavin/airllm/issues/137
  reason: CorruptFile
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Loading checkpoint shards:  50%|█████     | 2/4 [00:03<00:03,  1.61s/it]
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 31, in <module>
        [rank0]:     model = AutoModelForCausalLM.from_pretrained(name)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/transformers/modeling_utils.py", line 549, in load_state_dict
        [rank0]:     with safe_open(checkpoint_file, framework="pt") as f:
        [rank0]: safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer

- name: ancdata-is-the-open-file-limit
  report: https://github.com/Project-MONAI/MONAI/issues/701
  reason: TooManyOpenFiles
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 61, in <module>
            for batch in loader:
          File "/opt/conda/lib/python3.11/site-packages/torch/multiprocessing/reductions.py", line 541, in rebuild_storage_fd
            fd = df.detach()
          File "/opt/conda/lib/python3.11/multiprocessing/reduction.py", line 164, in recvfds
            raise RuntimeError('received %d items of ancdata' %
        RuntimeError: received 0 items of ancdata

- name: no-space-left-is-shm
  report: https://github.com/idiap/ESLAM/issues/20
  reason: SharedMemoryExhausted
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 44, in <module>
            frames.share_memory_()
          File "/opt/conda/lib/python3.11/site-packages/torch/storage.py", line 526, in _share_fd_cpu_
            return super()._share_fd_cpu_(*args, **kwargs)
        RuntimeError: unable to write to file </torch_71_1000000001_4>: No space left on device (28)

- name: loader-worker-segfault
  report: https://github.com/hpcaitech/Open-Sora/issues/370
  reason: NativeCrash
  culprit: 1
  pods:
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank0]:     work.wait()
        [rank0]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.1.7]:41822
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        Epoch 0:   3%|▎         | 31/1000 [01:02<32:18,  2.00s/it]ERROR: Unexpected segmentation fault encountered in worker.
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/_utils/signal_handling.py", line 73, in handler
        [rank1]:     _error_if_any_worker_fails()
        [rank1]: RuntimeError: DataLoader worker (pid 412) is killed by signal: Segmentation fault.
        [rank1]:
        [rank1]: The above exception was the direct cause of the following exception:
        [rank1]:
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 61, in <module>
        [rank1]:     for batch in loader:
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 1256, in _try_get_data
        [rank1]:     raise RuntimeError(
        [rank1]: RuntimeError: DataLoader worker (pid(s) 412) exited unexpectedly

- name: spawned-rank-killed
  report: https://github.com/resistzzz/Prompt4NR/issues/3
  reason: ProcessKilled
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 120, in <module>
            mp.spawn(main, nprocs=4, join=True)
          File "/opt/conda/lib/python3.11/site-packages/torch/multiprocessing/spawn.py", line 184, in join
            raise ProcessExitedException(
        torch.multiprocessing.spawn.ProcessExitedException: process 0 terminated with signal SIGKILL
        /opt/conda/lib/python3.11/multiprocessing/resource_tracker.py:254: UserWarning: resource_tracker: There appear to be 12 leaked semaphore objects to clean up at shutdown
          warnings.warn('resource_tracker: There appear to be %d '

- name: ray-memory-monitor
  report: https://github.com/real-stanford/flingbot/issues/11
  reason: OutOfMemory
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 52, in <module>
            results = ray.get(futures)
          File "/opt/conda/lib/python3.11/site-packages/ray/_private/worker.py", line 2523, in get
            raise value
        ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.
        Memory on the node (IP: 10.244.1.7, ID: 0a1b) where the task (actor ID: 0c2d, name=Worker.__init__, pid=412, memory used=7.10GB) was running was 30.61GB / 32.00GB (0.956562), which exceeds the memory usage threshold of 0.95.

- name: thread-creation-aborts
  report: https://github.com/vllm-project/vllm/issues/5645
  reason: TooManyThreads
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        step 900 loss 1.41
        terminate called after throwing an instance of 'std::system_error'
          what():  Resource temporarily unavailable

- name: sigfpe-in-cublas
  report: https://github.com/om-ai-lab/VLM-R1/issues/71
  reason: NativeCrash
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -8, rank: 0}
      log: |
        [job-node-0-0:71   :0:71] Caught signal 8 (Floating point exception: integer divide by zero)
        ==== backtrace (tid:     71) ====
         0 0x0000000000042520 __sigaction()  ???:0
         1 0x0000000000aff921 cublasLt_for_cublas_ZZZ()  ???:0
        =================================

- name: flash-attn-built-for-another-torch
  report: https://github.com/Dao-AILab/flash-attention/issues/1612
  reason: IncompatibleLibrary
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 31, in <module>
            model = AutoModelForCausalLM.from_pretrained(name)
          File "/opt/conda/lib/python3.11/site-packages/transformers/utils/import_utils.py", line 1969, in _get_module
            raise RuntimeError(
        RuntimeError: Failed to import transformers.models.llama.modeling_llama because of the following error (look up to see its traceback):
        /opt/conda/lib/python3.11/site-packages/flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEi

- name: local-rank-flag-rejected
  report: https://github.com/megvii-research/NAFNet/issues/134
  reason: InvalidArguments
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 2, rank: 0}
      log: |
        /opt/conda/lib/python3.11/site-packages/torch/distributed/launch.py:181: FutureWarning: The module torch.distributed.launch is deprecated
        and will be removed in future. Use torchrun.
          warnings.warn(
        usage: train.py [-h] [--config CONFIG] [--local_rank LOCAL_RANK]
        train.py: error: unrecognized arguments: --local-rank=0

- name: safetensors-storage-full
  report: https://github.com/hiyouga/LlamaFactory/issues/5155
  reason: DiskFull
  culprit: 0
  pods:
    - exit: 1
      after: 9
      torchrun: {exit: 1, rank: 0}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
        Saving model checkpoint to /ckpt/run/checkpoint-500
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 105, in main
        [rank0]:     trainer.train()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/safetensors/torch.py", line 286, in save_file
        [rank0]:     serialize_file(_flatten(tensors), filename, metadata=metadata)
        [rank0]: safetensors_rust.SafetensorError: Error while serializing: IoError(Os { code: 28, kind: StorageFull, message: "No space left on device" })
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 2}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
        [rank2]:[E611 09:14:07.133820755 ProcessGroupNCCL.cpp:541] [Rank 2] found async exception when checking for NCCL errors: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-0.job<48122>
        [rank2]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 2] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-0.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 2] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-0.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)

- name: safetensors-invalid-argument
  report: https://github.com/modelscope/ms-swift/issues/6493
  reason: StorageError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        saving to /mnt/bucket/run/step-420
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 116, in main
        [rank0]:     save_file(weights, target)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/safetensors/torch.py", line 286, in save_file
        [rank0]:     serialize_file(_flatten(tensors), filename, metadata=metadata)
        [rank0]: safetensors_rust.SafetensorError: Error while serializing: I/O error: Invalid argument (os error 22)

- name: empty-checkpoint
  report: https://github.com/StrongResearch/isc-demos/issues/3
  reason: CorruptFile
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        resuming from /ckpt/run/last.pt
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 140, in main
            state = torch.load(cfg.resume, map_location="cpu")
          File "/opt/conda/lib/python3.11/site-packages/torch/serialization.py", line 815, in load
            return _legacy_load(opened_file, map_location, pickle_module, **pickle_load_args)
          File "/opt/conda/lib/python3.11/site-packages/torch/serialization.py", line 1033, in _legacy_load
            magic_number = pickle_module.load(f, **pickle_load_args)
        EOFError: Ran out of input

- name: truncated-checkpoint-then-abort
  report: https://github.com/yuweijiang/HGL-pytorch/issues/2
  reason: CorruptFile
  pods:
    - exit: 134
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 120, in main
            state = torch.load(cfg.resume)
          File "/opt/conda/lib/python3.11/site-packages/torch/serialization.py", line 549, in _load
            deserialized_objects[key]._set_from_file(f, offset, f_should_read_directly)
        RuntimeError: unexpected EOF, expected 4859355 more bytes. The file might be corrupted.
        terminate called after throwing an instance of 'c10::Error'
          what():  owning_ptr == NullType::singleton() || owning_ptr->refcount_.load() > 0 ASSERT FAILED at /opt/conda/conda-bld/pytorch_1549628766161/work/c10/util/intrusive_ptr.h:350, please report a bug to PyTorch. intrusive_ptr: Can only intrusive_ptr::reclaim() owning pointers that were created using intrusive_ptr::release(). (reclaim at /opt/conda/conda-bld/pytorch_1549628766161/work/c10/util/intrusive_ptr.h:350)
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)

- name: tensorboard-io-error
  report: https://github.com/victorchall/EveryDream2trainer/issues/100
  reason: StorageError
  culprit: 0
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 126, in main
        [rank0]:     board.add_scalar("loss", loss, step)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/tensorboard/summary/writer/event_file_writer.py", line 171, in write
        [rank0]:     self._check_worker_status()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/tensorboard/summary/writer/event_file_writer.py", line 212, in _check_worker_status
        [rank0]:     raise exception
        [rank0]: OSError: [Errno 5] Input/output error
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 214, in <module>
        [rank1]:     main()
        [rank1]:   File "/workspace/train.py", line 119, in main
        [rank1]:     dist.barrier(group=cpu_group)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank1]:     work.wait()
        [rank1]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:525] Read error [10.244.0.9]:31877: Connection reset by peer
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 2}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank2]: Traceback (most recent call last):
        [rank2]:   File "/workspace/train.py", line 214, in <module>
        [rank2]:     main()
        [rank2]:   File "/workspace/train.py", line 119, in main
        [rank2]:     dist.barrier(group=cpu_group)
        [rank2]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank2]:     work.wait()
        [rank2]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.1.9]:31877

- name: loader-bus-error
  report: https://github.com/open-mmlab/mmdetection/issues/1997
  reason: SharedMemoryExhausted
  culprit: 1
  pods:
    - exit: 1
      after: 9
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
      after: 5
      torchrun: {exit: 1, rank: 5}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).
        [rank5]: Traceback (most recent call last):
        [rank5]:   File "/workspace/train.py", line 214, in <module>
        [rank5]:     main()
        [rank5]:   File "/workspace/train.py", line 110, in main
        [rank5]:     for batch in loader:
        [rank5]:   File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 701, in __next__
        [rank5]:     data = self._next_data()
        [rank5]:   File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/_utils/signal_handling.py", line 73, in handler
        [rank5]:     _error_if_any_worker_fails()
        [rank5]: RuntimeError: DataLoader worker (pid 37) is killed by signal: Bus error. It is possible that dataloader's workers are out of shared memory. Please try to raise your shared memory limit.

- name: deepspeed-offload-killed
  report: https://github.com/deepspeedai/DeepSpeed/issues/3160
  reason: ProcessKilled
  pods:
    - exit: 247
      after: 5
      log: |
        [2025-06-11 09:13:55,468] [INFO] [utils.py:829:see_memory_usage] Before initializing optimizer states
        [2025-06-11 09:13:55,469] [INFO] [utils.py:838:see_memory_usage] CPU Virtual Memory:  used = 28.43 GB, percent = 22.6%
        [2025-06-11 09:14:08,201] [INFO] [launch.py:318:sigkill_handler] Killing subprocess 80
        [2025-06-11 09:14:08,220] [ERROR] [launch.py:324:sigkill_handler] ['/opt/conda/bin/python', '-u', '/workspace/train.py', '--local_rank=0', '--deepspeed', '/workspace/ds.json'] exits with return code = -9

- name: nccl-shm-segment
  report: https://github.com/WangRongsheng/XrayGLM/issues/83
  reason: SharedMemoryExhausted
  pods:
    - exit: 1
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 149, in main
            engine, *_ = deepspeed.initialize(model=net, config=cfg.ds)
          File "/opt/conda/lib/python3.11/site-packages/deepspeed/runtime/engine.py", line 1157, in _configure_distributed_model
            self._broadcast_model()
        torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled system error (run with NCCL_DEBUG=INFO for details), NCCL version 2.21.5
        ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
        Last error:
        Error while creating shared memory segment /dev/shm/nccl-Qx7TbL (size 9637888)
        [2025-06-11 09:14:08,201] [INFO] [launch.py:318:sigkill_handler] Killing subprocess 80
        [2025-06-11 09:14:08,220] [ERROR] [launch.py:324:sigkill_handler] ['/opt/conda/bin/python', '-u', '/workspace/train.py', '--local_rank=0', '--deepspeed', '/workspace/ds.json'] exits with return code = 1

- name: cpu-allocator
  report: https://github.com/wuyifan18/DeepLog/issues/50
  reason: OutOfMemory
  culprit: 2
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 119, in main
        [rank0]:     dist.barrier(group=cpu_group)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank0]:     work.wait()
        [rank0]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.2.9]:31877
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 1}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 214, in <module>
        [rank1]:     main()
        [rank1]:   File "/workspace/train.py", line 119, in main
        [rank1]:     dist.barrier(group=cpu_group)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank1]:     work.wait()
        [rank1]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:525] Read error [10.244.0.9]:31877: Connection reset by peer
    - exit: 1
      after: 7
      torchrun: {exit: 1, rank: 2}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 105, in main
            loss.backward()
          File "/opt/conda/lib/python3.11/site-packages/torch/autograd/graph.py", line 825, in _engine_run_backward
            return Variable._execution_engine.run_backward(  # Calls into the C++ engine to run the backward pass
        RuntimeError: [enforce fail at CPUAllocator.cpp:64] . DefaultCPUAllocator: can't allocate memory: you tried to allocate 278528000 bytes. Error code 12 (Cannot allocate memory)

- name: loader-exited-for-lack-of-shm
  report: https://github.com/facebookresearch/detectron2/issues/384
  reason: ProcessKilled
  pods:
    - exit: 1
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 110, in main
            for batch in loader:
          File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 701, in __next__
            data = self._next_data()
          File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 737, in _try_get_data
            raise RuntimeError('DataLoader worker (pid(s) {}) exited unexpectedly'.format(pids_str))
        RuntimeError: DataLoader worker (pid(s) 25) exited unexpectedly

- name: loader-segfault
  report: https://github.com/huggingface/pytorch-image-models/issues/1269
  reason: NativeCrash
  pods:
    - exit: 1
      after: 5
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        ERROR: Unexpected segmentation fault encountered in worker.
        Traceback (most recent call last):
          File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 1011, in _try_get_data
            data = self._data_queue.get(timeout=timeout)
          File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/_utils/signal_handling.py", line 66, in handler
            _error_if_any_worker_fails()
        RuntimeError: DataLoader worker (pid 1907) is killed by signal: Segmentation fault.

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 110, in main
            for batch in loader:
          File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 701, in __next__
            data = self._next_data()
        RuntimeError: DataLoader worker (pid(s) 1907) exited unexpectedly

- name: silent-sigfpe
  report: https://github.com/InternRobotics/StreamVLN/issues/66
  reason: NativeCrash
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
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
      after: 6
      torchrun: {exit: -8, rank: 5}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
        job-node-0-1:71:182 [0] NCCL INFO [Service thread] Connection closed by localRank 1
        [2025-06-11 09:14:03,184] torch.distributed.elastic.multiprocessing.api: [WARNING] Sending process 71 closing signal SIGTERM
        [2025-06-11 09:14:03,184] torch.distributed.elastic.multiprocessing.api: [WARNING] Sending process 73 closing signal SIGTERM
        [2025-06-11 09:14:03,184] torch.distributed.elastic.multiprocessing.api: [WARNING] Sending process 74 closing signal SIGTERM

- name: spawn-sigbus
  report: https://github.com/KdaiP/StableTTS/issues/11
  reason: BusError
  pods:
    - exit: 1
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        I0611 09:14:03.758841    66 ProcessGroupNCCL.cpp:686] [Rank 0] ProcessGroupNCCL initialization options:NCCL_ASYNC_ERROR_HANDLING: 1, NCCL_DESYNC_DEBUG: 0, NCCL_ENABLE_TIMING: 0, NCCL_BLOCKING_WAIT: 0, TIMEOUT(ms): 1800000, USE_HIGH_PRIORITY_STREAM: 0, TORCH_DISTRIBUTED_DEBUG: OFF, NCCL_DEBUG: OFF, ID=187465152
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 116, in main
            mp.spawn(worker, nprocs=4)
          File "/opt/conda/lib/python3.11/site-packages/torch/multiprocessing/spawn.py", line 145, in join
            raise ProcessExitedException(
        torch.multiprocessing.spawn.ProcessExitedException: process 0 terminated with signal SIGBUS

- name: free-invalid-pointer
  report: https://github.com/NVlabs/denoising-diffusion-gan/issues/10
  reason: NativeCrash
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 119, in main
        [rank0]:     dist.barrier(group=cpu_group)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank0]:     work.wait()
        [rank0]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.1.9]:31877
    - exit: 134
      after: 5
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        free(): invalid pointer
        Aborted (core dumped)
    - log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s

- name: mpi-illegal-instruction
  report: https://github.com/horovod/horovod/issues/298
  reason: IllegalInstruction
  mpi: true
  pods:
    - exit: 132
      after: 5
      log: |
        -------------------------------------------------------
        Primary job  terminated normally, but 1 process returned
        a non-zero exit code. Per user-direction, the job has been aborted.
        -------------------------------------------------------
        --------------------------------------------------------------------------
        mpirun noticed that process rank 1 with PID 0 on node job-node-0-1 exited on signal 4 (Illegal instruction: 4).
        --------------------------------------------------------------------------
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.

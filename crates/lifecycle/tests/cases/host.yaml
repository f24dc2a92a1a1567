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

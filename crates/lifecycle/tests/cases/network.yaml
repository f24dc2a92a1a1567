- name: nccl-interface-does-not-exist
  report: https://github.com/EvolvingLMMs-Lab/open-r1-multimodal/issues/7
  reason: NcclNetworkError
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
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, internal error - please report this issue to the NCCL developers, NCCL version 2.21.5
        [rank0]: ncclInternalError: Internal check failed.
        [rank0]: Last error:
        [rank0]: Bootstrap : no socket interface found

- name: nccl-2-27-interface-does-not-exist
  report: https://github.com/NVIDIA/nccl/issues/1837
  reason: NcclNetworkError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] NCCL INFO NCCL_SOCKET_IFNAME set by environment to net1
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, internal error - please report this issue to the NCCL developers, NCCL version 2.27.7
        [rank0]: ncclInternalError: Internal check failed.
        [rank0]: Last error:
        [rank0]: ncclSocketInit: connecting to address  with family 59936 is neither AF_INET(2) nor AF_INET6(10)

- name: nccl-no-route-to-host
  report: https://github.com/sgl-project/sglang/issues/3820
  reason: NcclNetworkError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] NCCL INFO NET/IB : No device found.
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled system error (run with NCCL_DEBUG=INFO for details), NCCL version 2.21.5
        [rank0]: ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
        [rank0]: Last error:
        [rank0]: socketPollConnect: Connect to 10.244.1.7<41873> returned 113(No route to host) errno 115(Operation now in progress)

- name: memlock-limit
  report: https://github.com/NVIDIA/nccl-tests/issues/206
  reason: RdmaSetupFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] misc/ibvwrap.cc:278 NCCL WARN Call to ibv_reg_mr_iova2 failed with error Cannot allocate memory
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled system error (run with NCCL_DEBUG=INFO for details), NCCL version 2.21.5
        [rank0]: ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
        [rank0]: Last error:
        [rank0]: Call to ibv_reg_mr_iova2 failed with error Cannot allocate memory

- name: roce-rails-do-not-meet
  report: https://github.com/NVIDIA/nccl/issues/2013
  reason: RdmaSetupFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        job-node-0-0:71:118 [0] ibvwrap.c:262 NCCL WARN Call to ibv_modify_qp failed with 110 Connection timed out, on dev mlx5_1:1, curr state INIT, next state RTR, local GID index 3, local GID ::ffff:10.244.0.7, remote GID ::ffff:10.244.1.7
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dcp.save(state, checkpoint_id=path)
        [rank0]: RuntimeError: NCCL Error 2: unhandled system error (run with NCCL_DEBUG=INFO for details)

- name: efa-cannot-register-memory
  report: https://github.com/aws/aws-ofi-nccl/issues/584
  reason: RdmaSetupFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] register_mr_buffers:544 NCCL WARN NET/OFI Unable to register memory (type = 2) for device 0. RC: -22, Error: Invalid argument
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     dist.barrier()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank0]:     work = group.barrier(opts=opts)
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled system error (run with NCCL_DEBUG=INFO for details), NCCL version 2.21.5
        [rank0]: ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
        [rank0]: Last error:
        [rank0]: NET/OFI Unable to register memory (type = 2) for device 0. RC: -22, Error: Invalid argument

- name: roce-error-12-in-an-old-nccl
  report: https://github.com/NVIDIA/nccl/issues/426
  reason: RdmaError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        job-node-0-0:71:118 [0] transport/net_ib.cc:839 NCCL WARN NET/IB : Got completion with error 12, opcode 0, len 0, vendor err 129
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.barrier()
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
            work = group.barrier(opts=opts)
        RuntimeError: NCCL error in: /pytorch/torch/lib/c10d/ProcessGroupNCCL.cpp:784, unhandled system error, NCCL version 2.7.8

- name: ucx-retry-count-exceeded
  report: https://github.com/openucx/ucx/issues/9590
  reason: RdmaError
  pods:
    - exit: 134
      after: 5
      log: |
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        [job-node-0-1:71:0:71] ib_mlx5_log.c:177  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)
        [job-node-0-1:71:0:71] ib_mlx5_log.c:177  DCI QP 0xa12 wqe[614]: SEND s-e [rqpn 0x1b20 rlid 12] [inl len 61]
        ==== backtrace (tid:     71) ====
         0  /usr/lib/libucs.so.0(ucs_handle_error+0x294) [0x7f3a1c4b9446]
         1  /usr/lib/libucs.so.0(ucs_fatal_error_message+0xb0) [0x7f3a1c4bae77]
        =================================
        [job-node-0-1:00071] *** Process received signal ***
        [job-node-0-1:00071] Signal: Aborted (6)
        --------------------------------------------------------------------------
        mpirun noticed that process rank 1 with PID 71 on node job-node-0-1 exited on signal 6 (Aborted).
        --------------------------------------------------------------------------

- name: gloo-advertises-loopback
  report: https://github.com/aws-samples/aws-do-eks/pull/69
  reason: GlooNetworkError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.init_process_group("gloo")
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 1721, in init_process_group
            default_pg, _ = _new_process_group_helper(
        RuntimeError: Gloo connectFullMesh failed with [/pytorch/third_party/gloo/gloo/transport/tcp/pair.cc:152] timed out connecting: SO_ERROR: Connection refused, remote=[127.0.0.1]:31872

- name: gloo-interface-does-not-exist
  report: https://github.com/NVIDIA/Megatron-LM/issues/436
  reason: GlooNetworkError
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.init_process_group("gloo")
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 1721, in init_process_group
            default_pg, _ = _new_process_group_helper(
        RuntimeError: [enforce fail at /pytorch/third_party/gloo/gloo/transport/tcp/device.cc:83] ifa != nullptr. Unable to find address for: net1

- name: rendezvous-port-in-use
  report: https://github.com/vllm-project/vllm/issues/39015
  reason: AddressInUse
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/opt/conda/bin/torchrun", line 8, in <module>
            sys.exit(main())
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/elastic/rendezvous/static_tcp_rendezvous.py", line 67, in next_rendezvous
            self._store = TCPStore(  # type: ignore[call-arg]
        torch.distributed.DistNetworkError: The server socket has failed to listen on any local network address. port: 29500, useIpv6: false, code: -98, name: EADDRINUSE, message: address already in use

- name: master-name-never-resolves
  report: https://github.com/pytorch/pytorch/issues/131691
  reason: CollectiveTimeout
  pods:
    - exit: 1
      after: 5
      log: |
        [W314 10:02:04.118000000 socket.cpp:697] [c10d] The IPv6 network addresses of (job-node-0-0.job, 29500) cannot be retrieved (gai error: -2 - Name or service not known).
        [W314 10:02:04.118000000 socket.cpp:697] [c10d] The IPv6 network addresses of (job-node-0-0.job, 29500) cannot be retrieved (gai error: -2 - Name or service not known).
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.init_process_group("nccl")
        torch.distributed.DistNetworkError: The client socket has timed out after 1800s while trying to connect to (job-node-0-0.job, 29500).

- name: timeout-after-harmless-start-up-warnings
  report: https://github.com/huggingface/open-r1/issues/620
  reason: CollectiveTimeout
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        [W314 10:02:04.118000000 socket.cpp:697] [c10d] The IPv6 network addresses of (job-node-0-0.job, 29500) cannot be retrieved (gai error: -2 - Name or service not known).
        job-node-0-0:71:118 [0] NCCL INFO NET/IB : No device found.
        job-node-0-0:71:118 [0] NCCL INFO socketPollConnect: connect returned Connection timed out, retrying (1/34) after sleep for 100 msec
        {'loss': 1.92, 'learning_rate': 2e-05, 'epoch': 0.31}
        [rank0]:[E314 10:42:15.410190892 ProcessGroupNCCL.cpp:1895] [PG ID 0 PG GUID 0(default_pg) Rank 0] Process group watchdog thread terminated with exception: [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=4, OpType=BROADCAST, NumelIn=112, NumelOut=112, Timeout(ms)=1800000) ran for 1800010 milliseconds before timing out.
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG ID 0 PG GUID 0(default_pg) Rank 0] Process group watchdog thread terminated with exception: [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=4, OpType=BROADCAST, NumelIn=112, NumelOut=112, Timeout(ms)=1800000) ran for 1800010 milliseconds before timing out.

- name: store-times-out-while-rank-0-works
  report: https://github.com/hiyouga/LlamaFactory/issues/3698
  reason: CollectiveTimeout
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.barrier()
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
            work = group.barrier(opts=opts)
        torch.distributed.DistBackendError: [1] is setting up NCCL communicator and retrieving ncclUniqueId from [0] via c10d key-value store by key '0', but store->get('0') got error: Socket Timeout

- name: jax-processes-never-join
  report: https://github.com/ayaka14732/llama-2-jax/issues/20
  reason: CollectiveTimeout
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            jax.distributed.initialize(address, num_processes=3, process_id=index)
          File "/opt/conda/lib/python3.11/site-packages/jax/_src/distributed.py", line 95, in initialize
            self.client.connect()
        jaxlib.xla_extension.XlaRuntimeError: DEADLINE_EXCEEDED: Barrier timed out. Barrier_id: PjRT_Client_Connect. Timed out task names:
        /job:jax_worker/replica:0/task:2

        Additional GRPC error information from remote target unknown_target_for_coordination_leader while calling /tensorflow.CoordinationService/Barrier:

- name: xgboost-tracker-unreachable
  report: https://github.com/dmlc/xgboost/issues/9603
  reason: CoordinatorUnreachable
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            collective.init(**args)
        xgboost.core.XGBoostError: [10:02:31] /workspace/rabit/src/allreduce_base.cc:127:
        - Failed to connect to the tracker.
        - Failed to recieve the verification number.
        Stack trace:
          [bt] (0) /opt/conda/lib/python3.11/site-packages/xgboost/lib/libxgboost.so(+0x4f1c29) [0x7f3a1c4b9446]

- name: ddp-unused-parameters
  report: https://github.com/buxiangzhiren/DDCap/issues/35
  reason: CollectiveMismatch
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     loss = model(batch)
        [rank0]: RuntimeError: Expected to have finished reduction in the prior iteration before starting a new one. This error indicates that your module has parameters that were not used in producing loss. You can enable unused parameter detection by passing the keyword argument `find_unused_parameters=True` to `torch.nn.parallel.DistributedDataParallel`, and by
        [rank0]: making sure all `forward` function outputs participate in calculating loss.
        [rank0]: Parameter indices which did not receive grad for rank 0: 14 15

- name: started-without-torchrun
  report: https://github.com/HRNet/HRNet-Semantic-Segmentation/issues/35
  reason: DistributedSetupInvalid
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 88, in <module>
            dist.init_process_group("nccl")
        ValueError: Error initializing torch.distributed using env:// rendezvous: environment variable RANK expected, but not set

- name: deepspeed-batch-does-not-fit-ranks
  report: https://github.com/OpenRLHF/OpenRLHF/issues/346
  reason: DistributedSetupInvalid
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 88, in <module>
        [rank0]:     engine, *_ = deepspeed.initialize(model=model, config=config)
        [rank0]: AssertionError: Check batch related parameters. train_batch_size is not equal to micro_batch_per_gpu * gradient_acc_step * world_size 128 != 2 * 10 * 6

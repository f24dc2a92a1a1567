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

- name: gloo-full-mesh-no-error
  report: https://github.com/RobinWu218/SimDINO/issues/15
  reason: GlooNetworkError
  culprit: 1
  pods:
    - log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 4}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [E314 16:42:10.528865173 ProcessGroupGloo.cpp:143] Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error
        [rank4]: Traceback (most recent call last):
        [rank4]:   File "/workspace/train.py", line 214, in <module>
        [rank4]:     main()
        [rank4]:   File "/workspace/train.py", line 132, in main
        [rank4]:     cpu_group = dist.new_group(backend="gloo")
        [rank4]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 1744, in _new_process_group_helper
        [rank4]:     backend_class = ProcessGroupGloo(
        [rank4]: RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error

- name: nccl-connection-abort
  report: https://github.com/TaiMingLu/Della-Manual/issues/2
  reason: NcclNetworkError
  culprit: 0
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 124, in main
        [rank0]:     trainer.fit(module, datamodule=dm)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/pytorch_lightning/trainer/trainer.py", line 608, in fit
        [rank0]:     call._call_and_handle_interrupt(
        [rank0]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, unhandled system error (run with NCCL_DEBUG=INFO for details), NCCL version 2.21.5
        [rank0]: ncclSystemError: System call (e.g. socket, malloc) or external library call failed or device error.
        [rank0]: Last error:
        [rank0]: socketStartConnect: Connect to 10.244.1.9<45763> failed : Software caused connection abort
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 4}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank4]: Traceback (most recent call last):
        [rank4]:   File "/workspace/train.py", line 214, in <module>
        [rank4]:     main()
        [rank4]:   File "/workspace/train.py", line 124, in main
        [rank4]:     trainer.fit(module, datamodule=dm)
        [rank4]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank4]:     work = group.barrier(opts=opts)
        [rank4]: torch.distributed.DistBackendError: [4] is setting up NCCL communicator and retrieving ncclUniqueId from [0] via c10d key-value store by key '0', but store->get('0') got error: Connection reset by peer
        [rank4]: . This may indicate a possible application crash on rank 0 or a network set up issue.

- name: jax-register-task-deadline
  report: https://github.com/google/paxml/issues/77
  reason: CoordinatorUnreachable
  pods:
    - exit: 134
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        2025-06-11 09:19:41.656900: E external/xla/xla/pjrt/distributed/client.cc:96] Coordination service agent in error status: DEADLINE_EXCEEDED: Deadline Exceeded
        Additional GRPC error information from remote target unknown_target_for_coordination_leader while calling /tensorflow.CoordinationService/RegisterTask:
        :{"created":"@1749633581.656280441","description":"Deadline Exceeded","file":"external/com_github_grpc_grpc/src/core/ext/filters/deadline/deadline_filter.cc","file_line":69,"grpc_status":4}
        2025-06-11 09:19:41.656951: F external/xla/xla/pjrt/distributed/client.h:80] Terminating process because the coordinator detected missing heartbeats. This most likely indicates that another task died; see the other task logs for more details. Status: DEADLINE_EXCEEDED: Deadline Exceeded
        Additional GRPC error information from remote target unknown_target_for_coordination_leader while calling /tensorflow.CoordinationService/RegisterTask:
        :{"created":"@1749633581.656280441","description":"Deadline Exceeded","file":"external/com_github_grpc_grpc/src/core/ext/filters/deadline/deadline_filter.cc","file_line":69,"grpc_status":4}

- name: mpirun-cannot-resolve-worker
  report: https://github.com/volcano-sh/volcano/issues/2745
  reason: MpiLaunchFailed
  mpi: true
  pods:
    - exit: 255
      after: 5
      log: |
        ssh: Could not resolve hostname job-node-0-1.job: Temporary failure in name resolution
        --------------------------------------------------------------------------
        ORTE was unable to reliably start one or more daemons.
        This usually is caused by:

        * not finding the required libraries and/or binaries on
          one or more nodes. Please check your PATH and LD_LIBRARY_PATH
          settings, or configure OMPI with --enable-orterun-prefix-by-default

        * lack of authority to execute on one or more specified nodes.
          Please verify your allocation and authorities.

        * the inability to write startup files into /tmp (--tmpdir/orte_tmpdir_base).
          Please check with your sys admin to determine the correct location to use.

        *  compilation of the orted with dynamic libraries when static are required
          (e.g., on Cray). Please check your configure cmd line and consider using
          one of the contrib/platform definitions for your system type.

        * an inability to create a connection back to mpirun due to a
          lack of common network interfaces and/or no route found between
          them. Please check network connectivity (including firewalls
          and network routing requirements).
        --------------------------------------------------------------------------
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.

- name: mpi-unexpected-process-identifier
  report: https://github.com/horovod/horovod/issues/1516
  reason: MpiNetworkError
  mpi: true
  pods:
    - exit: 110
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [job-node-0-1][[22157,1],4][btl_tcp_endpoint.c:626:mca_btl_tcp_endpoint_recv_connect_ack] received unexpected process identifier [[22157,1],7]
        --------------------------------------------------------------------------
        The user-provided time limit for job execution has been reached:

          Timeout: 1800 seconds

        The job will now be aborted.  Please check your code and/or
        adjust/remove the job execution time limit (as specified by --timeout
        command line option or MPIEXEC_TIMEOUT environment variable).
        --------------------------------------------------------------------------
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.
    - log: |
        Server listening on 0.0.0.0 port 22.
        Server listening on :: port 22.

- name: zero3-mixed-modalities
  report: https://github.com/2U1/Phi3-Vision-Finetune/issues/41
  reason: CollectiveMismatch
  pods:
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 0}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 105, in main
        [rank0]:     trainer.train()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 3435, in all_gather_into_tensor
        [rank0]:     work = group._allgather_base(output_tensor, input_tensor, opts)
        [rank0]: RuntimeError: Detected mismatch between collectives on ranks. Rank 0 is running collective: CollectiveFingerPrint(SequenceNumber=2373, OpType=_ALLGATHER_BASE, TensorShape=[256], TensorDtypes=BFloat16, TensorDeviceTypes=TensorOptions(dtype=float (default), device=cuda, layout=Strided (default), requires_grad=false (default), pinned_memory=false (default), memory_format=(nullopt))), but Rank 1 is running collective: CollectiveFingerPrint(SequenceNumber=2373, OpType=_ALLGATHER_BASE, TensorShape=[2048], TensorDtypes=BFloat16, TensorDeviceTypes=TensorOptions(dtype=float (default), device=cuda, layout=Strided (default), requires_grad=false (default), pinned_memory=false (default), memory_format=(nullopt))).Collectives differ in the following aspects:   Tensor Tensor shapes: 256vs 2048
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 1}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 214, in <module>
        [rank1]:     main()
        [rank1]:   File "/workspace/train.py", line 105, in main
        [rank1]:     trainer.train()
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 3435, in all_gather_into_tensor
        [rank1]:     work = group._allgather_base(output_tensor, input_tensor, opts)
        [rank1]: RuntimeError: Detected mismatch between collectives on ranks. Rank 1 is running collective: CollectiveFingerPrint(SequenceNumber=2373, OpType=_ALLGATHER_BASE, TensorShape=[2048], TensorDtypes=BFloat16, TensorDeviceTypes=TensorOptions(dtype=float (default), device=cuda, layout=Strided (default), requires_grad=false (default), pinned_memory=false (default), memory_format=(nullopt))), but Rank 0 is running collective: CollectiveFingerPrint(SequenceNumber=2373, OpType=_ALLGATHER_BASE, TensorShape=[256], TensorDtypes=BFloat16, TensorDeviceTypes=TensorOptions(dtype=float (default), device=cuda, layout=Strided (default), requires_grad=false (default), pinned_memory=false (default), memory_format=(nullopt))).Collectives differ in the following aspects:   Tensor Tensor shapes: 2048vs 256

- name: zero3-disagreement
  report: https://github.com/deepspeedai/DeepSpeed/issues/5799
  reason: CollectiveMismatch
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 0}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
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
      after: 9
      torchrun: {exit: 1, rank: 1}
      log: |
        {'loss': 1.3127, 'grad_norm': 0.84, 'learning_rate': 1.8e-05, 'epoch': 0.41}
         14%|█▍        | 500/3600 [21:40<2:14:20,  2.60s/it]
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 108, in main
            out = net(**batch)
          File "/opt/conda/lib/python3.11/site-packages/deepspeed/runtime/zero/partitioned_param_coordinator.py", line 205, in reset_step
            assert_ints_same_as_other_ranks([m.id for m in self.__submodule_order])
        RuntimeError: disagreement between rank0 and rank1: rank0: [0, 1, 2, 3, 5, 6, 8], rank1: [0, 1, 2, 3, 5, 7, 8]

- name: accelerate-gather-shapes
  report: https://github.com/huggingface/trl/issues/2882
  reason: CollectiveMismatch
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
        [rank3]:   File "/workspace/train.py", line 105, in main
        [rank3]:     trainer.train()
        [rank3]:   File "/opt/conda/lib/python3.11/site-packages/accelerate/accelerator.py", line 2539, in gather
        [rank3]:     return gather(tensor)
        [rank3]:   File "/opt/conda/lib/python3.11/site-packages/accelerate/utils/operations.py", line 389, in wrapper
        [rank3]:     raise DistributedOperationException(
        [rank3]: accelerate.utils.operations.DistributedOperationException: Cannot apply desired operation due to shape mismatches. All shapes across devices must be valid.
        [rank3]: 
        [rank3]: Operation: `accelerate.utils.operations.gather`
        [rank3]: Input shapes:
        [rank3]:   - Process 0: [2, 350, 32256]
        [rank3]:   - Process 1: [2, 658, 32256]
        [rank3]:   - Process 2: [2, 617, 32256]
        [rank3]:   - Process 3: [2, 594, 32256]

- name: ddp-parameter-sizes-differ
  report: https://github.com/liangyn22/MCUFormer/issues/2
  reason: CollectiveMismatch
  culprit: 2
  pods:
    - exit: 1
      after: 7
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
    - log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 2}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 124, in main
            net = DDP(net, device_ids=[local])
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/utils.py", line 118, in _verify_param_shape_across_processes
            return dist._verify_params_across_processes(process_group, tensors, logger)
        RuntimeError: [2]: params[4] in this process with sizes [243, 256] appears not to match sizes of the same param in process 0.
        trainable parameters: 16.8M

- name: ddp-inconsistent-params
  report: https://github.com/guoqincode/Open-AnimateAnyone/issues/88
  reason: CollectiveMismatch
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 124, in main
            net = DDP(net, device_ids=[local])
          File "/opt/conda/lib/python3.11/site-packages/torch/distributed/utils.py", line 118, in _verify_param_shape_across_processes
            return dist._verify_params_across_processes(process_group, tensors, logger)
        RuntimeError: DDP expects same model across all ranks, but Rank 0 has 686 params, while rank 1 has inconsistent 0 params.

# Source: PyTorch 2.2 and 2.16, libtorch_cuda.so (c10d/ProcessGroupNCCL.cpp).
- reason: CollectiveTimeout
  class: symptom
  message: an NCCL collective timed out, because another rank was slow, stuck or in a different collective
  fix: find the rank that did not arrive (TORCH_NCCL_TRACE_BUFFER_SIZE=2000 records it); if one rank does long work alone, raise timeout in init_process_group
  errorPatterns: [timed out in blocking wait, "nccl timeout in: ", nccl operation timed out]
  fatalPatterns: [watchdog caught collective operation timeout]

# Source: PyTorch 2.2, libtorch_cuda.so, and later forms in c10d/ProcessGroupNCCL.cpp (the heartbeat monitor).
- reason: CollectiveTimeout
  class: symptom
  message: PyTorch ended it because NCCL's watchdog was stuck, or because a collective timed out on another rank
  fix: find the rank that stopped first (TORCH_NCCL_TRACE_BUFFER_SIZE=2000 records it); if the wait is expected, raise TORCH_NCCL_HEARTBEAT_TIMEOUT_SEC
  errorPatterns: ["watchdog got stuck for*seconds without making progress", nccl monitor thread timeout]
  fatalPatterns: [terminating the process after attempting to dump debug info]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/socket.cpp); PyTorch 1.10's form in pytorch/pytorch.
- reason: CollectiveTimeout
  class: symptom
  message: it timed out connecting to the first pod, which hosts the rendezvous (MASTER_ADDR)
  fix: check that the first pod runs, that the cluster's DNS resolves its name, and that no NetworkPolicy or sidecar blocks MASTER_PORT
  errorPatterns: ["client socket has timed out", "runtimeerror: connect() timed out.", "runtimeerror: connect() timed out$"]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/TCPStore.cpp), distributed_c10d.py and elastic/rendezvous/api.py.
- reason: CollectiveTimeout
  class: symptom
  message: it timed out waiting for the other ranks to join
  fix: check that every pod started and that the launcher expects spec.trainer.numNodes nodes; if pods start slowly, raise the timeout of the rendezvous or of init_process_group
  errorPatterns: [clients joined, rendezvoustimeouterror, timed out initializing process group]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (gloo's unbound_buffer.cc and pair.cc, c10d/TCPStore.cpp and ProcessGroupGloo.cpp).
- reason: CollectiveTimeout
  class: symptom
  message: it timed out waiting for another rank, which was slow, stuck or in a different collective
  fix: find the rank that did not arrive; if one rank does long work alone, raise timeout in init_process_group
  errorPatterns:
    - ms for recv operation
    - ms for send operation
    - wait timeout after
    - failed to pass monitoredbarrier
    - timed out in monitoredbarrier after
    - application timeout caused pair closure
    - "barrier timeout after*ms, key:"
    - "torch.distributed.dist*: socket timeout"
    - "timeout waiting for key: "
    - "runtimeerror: socket timeout"
    - "store->get(*got error: socket timeout"

# Source: jaxlib 0.10, the strings of its coordination service and of XLA's rendezvous, and ayaka14732/llama-2-jax; its key-value store's error, as public reports quote it.
- reason: CollectiveTimeout
  class: symptom
  message: JAX timed out waiting for another process or device
  fix: find the process that did not arrive, and check that num_processes is the number of pods and that every process runs the same computations
  errorPatterns:
    - "deadline_exceeded: barrier timed out"
    - "getting local topologies failed: *timed out"
    - "deadline_exceeded: getkeyvalue() timed out"
  fatalPatterns: ["termination timeout for*exiting to ensure a consistent program state"]
  # JAX also ends a process in these words when a peer died before the barrier at shutdown.
  unless: [shutdown barrier]

# Source: PyTorch 2.2 and 2.16, libtorch_cuda.so, and the strings of libnccl.so 2.18 and 2.28 (src/init.cc, src/misc/socket.cc).
- reason: PeerLost
  class: symptom
  message: NCCL lost its connection to another rank, which probably died
  fix: find the rank that failed first; if none did, have the network between the nodes checked
  errorPatterns:
    - ncclremoteerror
    - "nccl*connection closed by remote peer"
    - "socketprogress*failed : connection reset by peer"
    - "socketprogress*failed : broken pipe"
    - "net : call to recv from*failed : connection reset by peer"
    - "net : call to recv from*failed : broken pipe"
  fatalPatterns: [remote process exited or there was a network error]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (gloo's pair.cc, c10d/Utils.hpp) and torch/distributed/elastic/rendezvous/api.py.
- reason: PeerLost
  class: symptom
  message: it lost its connection to another rank, which probably died
  fix: find the rank that failed first; if none did, check that no rank ends before the others
  errorPatterns:
    - connection closed by peer
    - connection was likely closed. did the remote server
    - rendezvousconnectionerror
    - rendezvousclosederror
    - "gloo*connection reset"
    - "gloo*connection was likely closed"
    - "gloo*broken pipe"
    - "gloo*socket unexpectedly closed"
    - "torch.distributed.dist*connection reset"
    - "torch.distributed.dist*connection was likely closed"
    - "torch.distributed.dist*broken pipe"
    - "store->get(*got error: connection reset"
    - "store->get(*got error: broken pipe"
    # Before version 2.1, PyTorch's store raised these with no class of its own.
    - "runtimeerror: connection reset by peer$"
    - "runtimeerror: broken pipe$"

# Source: jaxlib 0.10, the strings of its coordination service.
- reason: PeerLost
  class: symptom
  message: JAX ended it because another process died or restarted
  fix: find the process that failed first; if none did, raise heartbeat_timeout_seconds in jax.distributed.initialize
  errorPatterns:
    - heartbeat timeout. this indicates that the remote task has failed
    - tasks are unhealthy (stopped sending heartbeats)
    - failed to send rpc to coordination service
    - tried to connect with a different incarnation
    - leader incarnation id mismatch
  fatalPatterns: [terminating process because the jax distributed service]

# Source: XGBoost 3.2, the strings of libxgboost.so (src/collective); XGBoost 1's form in dmlc/xgboost.
- reason: PeerLost
  class: symptom
  message: XGBoost lost its connection to another worker, which probably died
  fix: find the worker that failed first
  errorPatterns:
    - "ring allreduce failed"
    - "ring allgather failed"
    - "ring allgatherv failed"
    - "ring scatter reduce failed"
    - "xgboost*broadcast failed"
    - "collective/*broadcast failed"
    - "rabit/*allreduce failed"

# Source: Horovod's common/operations.cc, in horovod/horovod.
- reason: PeerLost
  class: symptom
  message: Horovod was shut down, because another rank failed or ended
  fix: find the rank that failed first; if none did, give every rank the same number of steps
  errorPatterns: ["horovod has been shut down"]

# Source: TensorFlow's collective_all_reduce_strategy.py, and its collectives' errors, as public reports quote them.
- reason: PeerLost
  class: symptom
  message: TensorFlow lost its connection to another worker, which probably died
  fix: find the worker that failed first; if none did, have the network between the nodes checked
  errorPatterns:
    - "cluster check alive failed"
    - "collective ops is aborted by: socket closed"
    - "errors_impl.unavailableerror*socket closed"

# Source: Ray's ActorDiedError, in ray-project/ray.
- reason: PeerLost
  class: symptom
  message: Ray lost a worker process, which was killed or crashed
  fix: find what ended that worker in Ray's logs; if it printed nothing, raise the container's memory limit
  errorPatterns: ["the actor is dead because its worker process has died"]

# Source: Open MPI 5.0, help-errmgr-base.txt and help-mpi-btl-tcp.txt.
- reason: PeerLost
  class: symptom
  message: Open MPI lost its connection to another pod or rank, which probably died
  fix: find the pod that failed first; if none did, have the network between the nodes checked
  fatalPatterns: [has lost communication with a remote daemon, mpi communication peer process has unexpectedly disconnected]

# Every other entry that matches an NCCL error says more, and must come before this one.
# Source: PyTorch 2.2 and 2.16, libtorch_cuda.so (c10d/NCCLUtils.cpp, cuda/nccl.cpp), libnccl.so's result strings, and XGBoost's form in rapidsai/dask-cuda; XLA's and Horovod's forms in public reports.
- reason: NcclError
  class: transient
  message: NCCL failed without saying why
  fix: set NCCL_DEBUG=WARN in spec.trainer.env, so that NCCL prints the cause the next time
  errorPatterns:
    - "nccl error in: "
    - "nccl error: "
    - "runtimeerror: nccl error "
    - ncclsystemerror
    - ncclinternalerror
    - ncclunhandledcudaerror
    - ncclinvalidusage
    - ncclinvalidargument
    - nccl communicator was aborted
    - "nccl failure :"
    - "nccl*unhandled system error"
    - "nccl*unhandled cuda error"
    - "nccl operation nccl*failed: "
    - "ncclcomminitrank failed: "
  unless: ["unable to load nccl library"]
  mayBeSymptom: true

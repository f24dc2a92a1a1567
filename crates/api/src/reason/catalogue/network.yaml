# These entries come before the host's OutOfMemory: InfiniBand's "Cannot allocate memory" is the limit on locked memory.

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/ibvwrap.cc), UCX's form in openucx/ucx, and aws/aws-ofi-nccl.
- reason: RdmaSetupFailed
  class: node
  message: it could not register memory with the InfiniBand or RoCE device, probably because the limit on locked memory (memlock) is too low
  fix: add the IPC_LOCK capability to the container, or have LimitMEMLOCK=infinity set for the node's container runtime; a higher memory limit does not help
  errorPatterns:
    - "ibv_reg_mr*failed*cannot allocate memory"
    - "ibv_create_*failed*cannot allocate memory"
    - "net/ofi*cannot allocate memory"
  patterns: ["ucx*error*ibv_*failed: cannot allocate memory"]
  warningPatterns:
    - "ibv_reg_mr*failed*cannot allocate memory"
    - "ibv_create_*failed*cannot allocate memory"
    - "nccl warn net/ofi*cannot allocate memory"
  explains: [NcclError, MpiNetworkError, PeerLost]

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/ibvwrap.cc).
- reason: RdmaSetupFailed
  class: node
  message: NCCL could not register memory with the InfiniBand or RoCE device
  fix: have the node's nvidia-peermem module and memlock limit checked; NCCL_NET_GDR_LEVEL=LOC in spec.trainer.env runs without GPUDirect RDMA
  errorPatterns: ["call to ibv_reg_*failed", call to mlx5dv_reg_dmabuf_mr failed]
  warningPatterns: ["nccl warn call to ibv_reg_*failed"]
  explains: [NcclError]

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/ibvwrap.cc), and NVIDIA/nccl.
- reason: RdmaSetupFailed
  class: node
  message: NCCL could not connect to another node over the InfiniBand or RoCE network, probably because of a wrong GID or device
  fix: set NCCL_IB_GID_INDEX (see show_gids) and NCCL_IB_HCA in spec.trainer.env to devices that reach each other; set NCCL_CROSS_NIC=0 if the network's rails are separate
  errorPatterns: [call to ibv_modify_qp failed]
  warningPatterns: [nccl warn call to ibv_modify_qp failed]
  explains: [NcclError, PeerLost]

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/ibvwrap.cc and src/net.cc).
- reason: RdmaSetupFailed
  class: node
  message: NCCL could not open or set up an InfiniBand or RoCE device
  fix: ask for the node's RDMA resource in spec.trainer.resourcesPerNode and check NCCL_IB_HCA; to use TCP instead, unset NCCL_NET and set NCCL_IB_DISABLE=1
  errorPatterns:
    - call to ibv_create_qp failed
    - call to ibv_create_cq failed
    - call to ibv_alloc_pd failed
    - call to ibv_query_gid failed
    - "error: network ib not found"
  warningPatterns:
    - nccl warn call to ibv_create_qp failed
    - nccl warn call to ibv_create_cq failed
    - nccl warn call to ibv_alloc_pd failed
    - "nccl warn error: network ib not found"
  explains: [NcclError]

# Source: aws-ofi-nccl's warnings, in aws/aws-ofi-nccl, and libnccl.so (src/net.cc).
- reason: RdmaSetupFailed
  class: node
  message: NCCL's libfabric plugin could not set up the EFA network
  fix: ask for vpc.amazonaws.com/efa and huge pages in spec.trainer.resourcesPerNode, and use an image whose libfabric and aws-ofi-nccl fit its NCCL
  errorPatterns: &efa
    - net/ofi unable to register memory
    - "net/ofi couldn't open"
    - "net/ofi couldn't enable endpoint"
    - "error: network*libfabric not found"
  warningPatterns: *efa
  explains: [NcclError]

# Source: the strings of libnccl.so 2.18 and 2.28 (src/transport/net_ib.cc), and older forms in NVIDIA/nccl.
- reason: RdmaError
  class: transient
  message: NCCL got no answer from another node over the InfiniBand or RoCE network (completion error 12, retries exceeded)
  fix: if it fails at the start on RoCE, set NCCL_IB_GID_INDEX (see show_gids) and NCCL_IB_HCA in spec.trainer.env; if it fails later, have the links checked, or raise NCCL_IB_TIMEOUT
  errorPatterns: &retries
    - "net/ib*got completion*with error 12,"
    - "net/ib*got completion*with status=12 "
    - "net/ib*got completion*retry_exc_err(12)"
  warningPatterns: *retries
  explains: [NcclError, PeerLost, CollectiveTimeout]
  mayBeSymptom: true

# Source: the strings of libnccl.so 2.18 and 2.28 (src/transport/net_ib.cc).
- reason: RdmaError
  class: transient
  message: an NCCL transfer failed on the InfiniBand or RoCE network
  fix: have the nodes' RDMA devices and links checked (ibstat, dmesg); if it fails at the start, check PCIe ACS and NCCL_IB_GID_INDEX, or try NCCL_NET_GDR_LEVEL=LOC
  errorPatterns:
    - "net/ib*got completion"
    - "net/ib*async fatal event"
    - communicator encountered a fatal error (detected in
    - ibv_post_send() failed
    - ibv_post_recv() failed
  warningPatterns: ["net/ib*got completion", "net/ib*async fatal event", "net/ib*async event*catastrophic", "net/ib*async event*port error"]
  explains: [NcclError, PeerLost, CollectiveTimeout]
  mayBeSymptom: true

# Source: aws-ofi-nccl's warning, in aws/aws-ofi-nccl.
- reason: RdmaError
  class: transient
  message: an NCCL transfer failed on the EFA or libfabric network
  fix: if it fails at the start, check that the nodes share a zone and that their security group allows all traffic to and from itself; otherwise have their EFA devices checked
  errorPatterns: ["net/ofi request*completed with error"]
  warningPatterns: ["net/ofi request*completed with error"]
  explains: [NcclError, PeerLost, CollectiveTimeout]
  mayBeSymptom: true

# Source: UCX, src/uct/ib/mlx5/ib_mlx5_log.c, as in openucx/ucx.
- reason: RdmaError
  class: transient
  message: UCX got no answer from another node over the InfiniBand or RoCE network
  fix: set UCX_NET_DEVICES, and UCX_IB_GID_INDEX on RoCE, to devices that reach each other; if it fails only now and then, have the links checked
  fatalPatterns: ["ib_mlx5_log.c*transport retry count exceeded on"]
  # UCX goes on after an error that it logs at this level.
  unless: ["ucx*diag"]
  mayBeSymptom: true

# Source: the strings of libnccl.so 2.18 and 2.28 (src/bootstrap.cc, src/transport/net_socket.cc), and NCCL 2.27's form in NVIDIA/nccl.
- reason: NcclNetworkError
  class: bug
  message: NCCL found no network interface to use, probably because NCCL_SOCKET_IFNAME names one that the pod does not have
  fix: set NCCL_SOCKET_IFNAME in spec.trainer.env to an interface of the pod (eth0 on most pod networks), or unset it
  errorPatterns: &interface
    - "bootstrap : no socket interface found"
    - "net/socket : no interface found"
    - no usable listening interface found
    - "ncclsocketinit: connecting to address*is neither af_inet"
  warningPatterns: *interface
  explains: [NcclError]

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/socket.cc), and older forms in NVIDIA/nccl and NVIDIA/nccl-tests.
- reason: NcclNetworkError
  class: transient
  message: NCCL could not connect to another rank over the network, probably because it chose the wrong interface
  fix: set NCCL_SOCKET_IFNAME in spec.trainer.env to the interface on which the pods reach each other, and check that no NetworkPolicy, firewall or sidecar blocks any port between them
  errorPatterns:
    - "socketstartconnect: "
    - socketpollconnect
    - "net : connect to*failed"
    - "socketfinalizeaccept: wrong type"
  warningPatterns:
    - nccl warn socketstartconnect
    - nccl warn socketpollconnect
    - "nccl warn net : connect to*failed"
    - nccl warn call to connect failed
    - "nccl warn connect to*failed"
    - "nccl warn socketfinalizeaccept: wrong type"
  explains: [NcclError, PeerLost]
  mayBeSymptom: true

# Source: the strings of libnccl.so 2.18 and 2.28 (src/misc/socket.cc).
- reason: NcclNetworkError
  class: transient
  message: one of NCCL's connections to another rank timed out or lost its route on the network
  fix: have the network between the nodes checked, including its MTU, and check NCCL_SOCKET_IFNAME
  errorPatterns:
    - "socketprogress*failed : connection timed out"
    - "socketprogress*failed : no route to host"
    - "socketprogress*failed : network is unreachable"
  mayBeSymptom: true

# Source: gloo's transport/tcp/device.cc in PyTorch's libtorch_cpu.so, and NVIDIA/Megatron-LM.
- reason: GlooNetworkError
  class: bug
  message: gloo found no address for its network interface or host name, probably because GLOO_SOCKET_IFNAME names an interface that the pod does not have
  fix: set GLOO_SOCKET_IFNAME in spec.trainer.env to an interface of the pod (eth0 on most pod networks)
  errorPatterns: ["gloo*unable to find address for"]

# Source: gloo's transport/tcp/pair.cc, in aws-samples/aws-do-eks and pytorch/pytorch.
- reason: GlooNetworkError
  class: transient
  message: gloo tried to reach another rank at a loopback address, probably because a pod's host name resolves to one
  fix: set GLOO_SOCKET_IFNAME in spec.trainer.env to the network interface on which the pods reach each other
  errorPatterns: ["gloo*connection refused, remote=[127.", "gloo*connect [127."]
  mayBeSymptom: true

# Source: gloo's transport/tcp/pair.cc and device.cc, as public reports quote them.
- reason: GlooNetworkError
  class: transient
  message: gloo chose an IPv4 address on one rank and an IPv6 address on another
  fix: set GLOO_SOCKET_IFNAME in spec.trainer.env to a network interface that has the same kind of address in every pod
  errorPatterns: ["gloo*address family mismatch", "ss1.ss_family == ss2.ss_family"]

# Source: gloo's transport/tcp/pair.cc and c10d/ProcessGroupGloo.cpp in PyTorch's libtorch_cpu.so; its older form in pytorch/gloo.
- reason: GlooNetworkError
  class: transient
  message: gloo could not connect the ranks to each other over the network
  fix: set GLOO_SOCKET_IFNAME in spec.trainer.env to the interface on which the pods reach each other, and check that no NetworkPolicy, firewall or sidecar blocks any port between them
  errorPatterns:
    - "gloo connectfullmesh failed"
    - "gloo*connect timeout"
    - "gloo*timed out connecting"
    - "gloo*no route to host"
    - "gloo*network is unreachable"
    - "gloo/transport/*connection refused"
  unless: [connection closed by peer, connection reset, broken pipe, connection was likely closed, wait timeout after]
  mayBeSymptom: true

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/socket.cpp and TCPStoreLibUvBackend.cpp).
- reason: AddressInUse
  class: transient
  message: the port for its rendezvous is already in use
  fix: start one launcher in each pod, and do not open a second store on MASTER_PORT; on the host's network, give each job its own port
  errorPatterns: ["the server socket has failed to*address already in use", "the server socket has failed to*eaddrinuse"]

# Source: the C library's text for EADDRINUSE, which Python's OSError repeats.
- reason: AddressInUse
  class: transient
  message: a port that it listens on is already in use
  fix: open the port on only one rank of each pod, or let the system choose it; on the host's network, give each job its own port
  errorPatterns: [address already in use]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/socket.cpp); PyTorch 1's store, which gives only the C library's words, in pytorch/gloo.
- reason: CoordinatorUnreachable
  class: transient
  message: it could not resolve or reach the first pod, which hosts the rendezvous (MASTER_ADDR)
  fix: check that the first pod runs, that the cluster's DNS resolves its name, and that no NetworkPolicy or sidecar blocks MASTER_PORT
  errorPatterns:
    - the client socket has failed to connect to any network address
    - "valueerror: host not found: "
    - "torch/distributed/*name or service not known"
    - "torch/distributed/*temporary failure in name resolution"
    - "torch/distributed/*runtimeerror: no route to host"
    - "torch/distributed/rendezvous.py*runtimeerror: network is unreachable"
    - "torch/distributed/rendezvous.py*runtimeerror: connection refused"
    - "torch/distributed/rendezvous.py*runtimeerror: connection timed out"
  mayBeSymptom: true

# Source: jaxlib's coordination service, in google/paxml and alpa-projects/alpa.
- reason: CoordinatorUnreachable
  class: transient
  message: it could not register with JAX's coordinator in time, because the coordinator was unreachable or another process never came
  fix: check coordinator_address and num_processes, and that no NetworkPolicy blocks the port; if pods start slowly, raise initialization_timeout in jax.distributed.initialize
  errorPatterns: ["deadline_exceeded*coordinationservice/registertask", "deadline_exceeded: connect() timed out after"]
  unless: [barrier timed out]
  mayBeSymptom: true

# Source: libtpu's error, as public reports quote it.
- reason: CoordinatorUnreachable
  class: transient
  message: it could not reach another host of its TPU slice
  fix: run one pod on every host of the slice, check TPU_WORKER_HOSTNAMES, and check that no NetworkPolicy blocks any port between the pods
  errorPatterns: ["failed to establish slicebuilder grpc channel"]
  mayBeSymptom: true

# Source: Horovod's launcher, in public copies.
- reason: CoordinatorUnreachable
  class: transient
  message: it could not reach Horovod's driver or task service
  fix: pass --network-interface to horovodrun, and check that no NetworkPolicy or sidecar blocks any port between the pods
  errorPatterns: ["horovod was unable to connect to"]
  mayBeSymptom: true

# Source: XGBoost 3.2, the strings of libxgboost.so (src/collective/comm.cc), and dmlc/xgboost.
- reason: CoordinatorUnreachable
  class: transient
  message: it could not reach XGBoost's tracker
  fix: start the RabitTracker on rank 0 before the workers connect, on an address that other pods reach, and check DMLC_TRACKER_URI and DMLC_TRACKER_PORT
  errorPatterns: [failed to connect to the tracker]
  mayBeSymptom: true

# Source: Open MPI 5.0, help-mca-bml-r2.txt and help-mpi-runtime.txt.
- reason: MpiNetworkError
  class: transient
  message: Open MPI found no transport over which two of its ranks reach each other
  fix: set OMPI_MCA_btl=self,vader,tcp and OMPI_MCA_btl_tcp_if_include to the pods' network interface in spec.trainer.env
  fatalPatterns:
    - at least one pair of mpi processes are unable to reach each other
    - mpi_init has failed because at least one mpi process is unreachable

# Source: Open MPI 5.0, libmpi.so (ompi/mca/pml/base) and help-mca-base.txt.
- reason: MpiNetworkError
  class: transient
  message: Open MPI could not start the same transport (PML) on every rank, probably because UCX found no device on some of them
  fix: give every pod the same RDMA resources and check UCX_NET_DEVICES, or set OMPI_MCA_pml=ob1 in spec.trainer.env to use TCP
  fatalPatterns: ["selected pml*but peer*selected pml", no components were able to be opened in the pml framework]

# Source: Open MPI 5.0, help-mpi-runtime.txt and PRRTE's help-prun.txt and help-oob-tcp.txt.
- reason: MpiNetworkError
  class: transient
  message: Open MPI could not set up its control connections (PMIx or out-of-band TCP)
  fix: check that oob_tcp_if_include names an interface of the pods, that TMPDIR is short and writable, and that mpirun and the ranks use the same Open MPI
  fatalPatterns:
    - pmix_init failed for the following reason
    - the call to pmix_init_server() failed
    - none of the tcp networks specified to be included for out-of-band

# Source: Open MPI 4's pml_ucx.c and UCX's select.c, in openucx/ucx.
- reason: MpiNetworkError
  class: transient
  message: UCX found no transport over which two ranks reach each other
  fix: set UCX_NET_DEVICES and UCX_TLS in spec.trainer.env to devices that reach each other, or set OMPI_MCA_pml=ob1 to use TCP
  patterns: ["ucx*error*no active messages transport to"]
  fatalPatterns: ["pml_ucx.c*ucp_ep_create*failed: destination is unreachable"]
  mayBeSymptom: true

# Source: Open MPI 5.0, help-mpi-btl-tcp.txt and libprrte.so, and Open MPI 3's form in kubeflow/mpi-operator; Open MPI 4's form in open-mpi/ompi.
- reason: MpiNetworkError
  class: transient
  message: Open MPI could not make a TCP connection between two pods, probably because it chose the wrong network interface
  fix: set OMPI_MCA_btl_tcp_if_include and OMPI_MCA_oob_tcp_if_include to the pods' interface in spec.trainer.env, and check that no NetworkPolicy or sidecar blocks any port between them
  warningPatterns:
    - "open mpi failed to tcp connect to a peer mpi process"
    - "daemon was unable to complete a tcp connection"
    - "recv_connect_ack*received unexpected process identifier"
  explains: [MpiLaunchFailed, PeerLost, CollectiveTimeout]
  patterns: ["recv_connect_ack*received unexpected process identifier"]
  mayBeSymptom: true

# Source: Open MPI 5.0, help-prte-rmaps-base.txt.
- reason: MpiLaunchFailed
  class: bug
  message: mpirun was asked for more ranks than the hostfile has slots
  fix: leave -np out, or make it at most spec.trainer.numNodes times numProcPerNode
  fatalPatterns: [not enough slots available, all nodes which are allocated for this job are already filled]

# Source: Open MPI 5.0, libprrte.so (prte_schizo_base_root_error_msg).
- reason: MpiLaunchFailed
  class: bug
  message: mpirun refused to run as root
  fix: run the pods as another user, or set OMPI_ALLOW_RUN_AS_ROOT=1 and OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 in spec.trainer.env
  fatalPatterns: [has detected an attempt to run as root]

# Source: Horovod's launcher, in public copies.
- reason: MpiLaunchFailed
  class: transient
  message: horovodrun could not reach another pod over ssh
  fix: check that sshd runs in every pod and accepts the job's key
  errorPatterns: ["could not connect to some hosts via ssh"]

# Source: Open MPI 5.0, help-errmgr-base.txt, help-plm-base.txt and libprrte.so; Open MPI 4's form in open-mpi/ompi.
- reason: MpiLaunchFailed
  class: transient
  message: mpirun could not start its daemon on another pod
  fix: check that sshd runs in every pod and accepts the job's key, and that orted or prted is on the PATH of an ssh session
  fatalPatterns:
    - unable to reliably start one or more daemons
    - daemon failed to report back
    - daemon has unexpectedly failed after launch and before
    - "a daemon died unexpectedly*while attempting"
    - "does not know how to route a message to the specified daemon"

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/ProcessGroupWrapper.cpp).
- reason: CollectiveMismatch
  class: bug
  message: PyTorch detected a mismatch between collectives, so the ranks did not make the same call with the same shapes
  fix: make every rank call the same collectives in the same order; look for a branch on the rank or on the data that skips a layer, a step or a metric
  errorPatterns: [detected mismatch between collectives on ranks]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/reducer.cpp); its form for a garbled size in public reports.
- reason: CollectiveMismatch
  class: bug
  message: DDP found that the ranks have different models, or an earlier collective was out of step
  fix: build the same model and freeze the same parameters on every rank before wrapping it in DDP, and call no collective on only some ranks
  errorPatterns:
    - ddp expects same model across all ranks
    - appears not to match sizes of the same param in process 0
    - appears not to match strides of the same param in process 0
    - "in _verify_param_shape_across_processes*cannot be converted to type int without overflow"
  # A rank also reads a count of 0 from a collective that timed out or was aborted.
  mayBeSymptom: true

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/reducer.cpp).
- reason: CollectiveMismatch
  class: bug
  message: the model's graph changed between steps, although DDP was told that it is static
  fix: turn off static_graph in DistributedDataParallel, or use the same parameters in every step
  errorPatterns: [your training graph has changed in this iteration]

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/reducer.cpp), and Lightning 2.6, strategies/ddp.py.
- reason: CollectiveMismatch
  class: bug
  message: DDP could not reduce the gradients, because some parameters were unused in the loss
  fix: freeze or remove the unused parameters (TORCH_DISTRIBUTED_DEBUG=DETAIL names them), or pass find_unused_parameters=True to DistributedDataParallel
  errorPatterns:
    - expected to have finished reduction in the prior iteration
    - has parameters that were not used in producing the loss

# Source: PyTorch 2.2 and 2.16, libtorch_cpu.so (c10d/reducer.cpp).
- reason: CollectiveMismatch
  class: bug
  message: DDP got a parameter's gradient twice in one step, probably from reentrant gradient checkpointing or a second backward pass
  fix: pass use_reentrant=False to gradient checkpointing, or set find_unused_parameters=False or static_graph=True in DistributedDataParallel
  errorPatterns: [expected to mark a variable ready only once]

# Source: PyTorch 2.2 and 2.16, torch/distributed/fsdp/_exec_order_utils.py, and DeepSpeed's ZeRO-3 check as quoted in public repositories.
- reason: CollectiveMismatch
  class: bug
  message: the ranks ran the model's sharded modules in different orders, which is a mismatch between collectives
  fix: run the same modules on every rank in each step, or shard a block that branches on the data (such as experts) as one unit, or as a ZeRO-3 leaf module
  errorPatterns: [forward order differs across ranks, detected a disagreement on list, disagreement between rank0 and rank]

# Source: gloo's transport/tcp/pair.cc in PyTorch's libtorch_cpu.so, the strings of libnccl.so 2.18 and 2.28, Open MPI 5's libmpi.so, and accelerate's utils/operations.py.
- reason: CollectiveMismatch
  class: bug
  message: the ranks sent data of different sizes, which is a mismatch between collectives
  fix: give a collective the same shapes and types on every rank, in the same order; in PyTorch, TORCH_DISTRIBUTED_DEBUG=DETAIL names the call that differs
  errorPatterns:
    - op.preamble.length <= op.nbytes
    - "message truncated : receiving*bytes instead of"
    - "collective mismatch error, local size"
    - cannot apply desired operation due to shape mismatches
  fatalPatterns: ["mpi_err_truncate: message truncated"]
  warningPatterns: ["message truncated : receiving*bytes instead of", "collective mismatch error, local size"]
  explains: [NcclError]

# Source: PyTorch 2.2 and 2.16, libc10_cuda.so (c10/cuda/CUDACachingAllocator.cpp), and NVIDIA/nccl.
- reason: CollectiveMismatch
  class: bug
  message: it asked for more than 1 EB of GPU memory, probably because a mismatch between collectives gave it a garbled size
  fix: make every rank call all_gather_object and broadcast_object_list at the same point; TORCH_DISTRIBUTED_DEBUG=DETAIL names the call that differs
  errorPatterns: [tried to allocate more than 1eb]
  mayBeSymptom: true

# Source: TensorFlow's collective_ops.cc and Horovod's controller.cc, as public reports quote them.
- reason: CollectiveMismatch
  class: bug
  message: the ranks gave a collective different shapes, types or devices, which is a mismatch between collectives
  fix: give every rank batches of the same shape (drop the last one), and run the same operations on the same kind of device
  errorPatterns:
    - shape mismatch in the collective instance
    - "mismatched *: one rank"

# Source: JAX's multihost_utils.py, and libtpu's error, as public reports quote it.
- reason: CollectiveMismatch
  class: bug
  message: JAX's processes ran different computations or barriers, which is a mismatch between collectives
  fix: run the same computations, barriers and checkpoint saves in the same order on every process, and give each the same number of batches
  errorPatterns: ["sync_global_devices name mismatch", "unexpected peer shows up in the launch group"]
  mayBeSymptom: true

# Source: fairseq, distributed/utils.py and trainer.py; PyTorch, distributed_c10d.py, which unpickles what it gathers; the errors for a garbled size in huggingface/open-r1.
- reason: CollectiveMismatch
  class: bug
  message: the ranks have fallen out of step, probably in a mismatch between collectives
  fix: make every rank call the same collectives in the same order, also when it skips a batch or a layer; TORCH_DISTRIBUTED_DEBUG=DETAIL names the call that differs
  errorPatterns:
    - unable to unpickle data from other workers
    - gradients are inconsistent between workers
    - "in _tensor_to_object*eoferror"
    - "in _tensor_to_object*unpicklingerror"
    - "in broadcast_object_list*tensor with negative dimension"
    - "in broadcast_object_list*symintarrayref expected to contain only concrete"
  mayBeSymptom: true

# Source: PyTorch 2.2 and 2.16, torch/distributed/rendezvous.py, and Python's own error for a missing variable.
- reason: DistributedSetupInvalid
  class: bug
  message: it needs RANK, WORLD_SIZE, LOCAL_RANK or MASTER_ADDR, which its launcher did not set
  fix: start the script with torchrun in spec.trainer.command, not with python; under mpirun, set them from Open MPI's OMPI_COMM_WORLD_* variables
  errorPatterns:
    - "error initializing torch.distributed using*expected, but not set"
    - "keyerror: 'local_rank'"
    - "keyerror: 'master_addr'"
    - "keyerror: 'master_port'"
    # These are also common keys in lower case, so they count only where os.environ raised the error.
    - "/os.py in __getitem__*keyerror: 'rank'"
    - "/os.py in __getitem__*keyerror: 'world_size'"
    - "<frozen os> in __getitem__*keyerror: 'rank'"
    - "<frozen os> in __getitem__*keyerror: 'world_size'"

# Source: PyTorch 2.2 and 2.16, torch/distributed/distributed_c10d.py.
- reason: DistributedSetupInvalid
  class: bug
  message: it used torch.distributed without a process group
  fix: call torch.distributed.init_process_group before the first collective, sampler or DDP wrapper, and start the script with torchrun
  errorPatterns: [default process group has not been initialized]

# Source: the checks of Megatron, DeepSpeed, vLLM and Horovod, as public reports quote them.
- reason: DistributedSetupInvalid
  class: bug
  message: it used Megatron, DeepSpeed, vLLM or Horovod before their process groups were set up
  fix: call initialize_model_parallel, deepspeed.init_distributed or hvd.init on every rank first, and check that the versions of these libraries fit each other
  errorPatterns: ["parallel group is not initialized", "deepspeed backend not set", "horovod has not been initialized"]

# Source: DeepSpeed's error, in deepspeedai/Megatron-DeepSpeed.
- reason: DistributedSetupInvalid
  class: bug
  message: its ZeRO checkpoint was written by another number of ranks
  fix: resume with the spec.trainer.numNodes and numProcPerNode that wrote it, or convert it to DeepSpeed's universal checkpoint
  errorPatterns: ["checkpoint being loaded used a dp world size of"]

# Source: Megatron Core 0.16, transformer_config.py, and vLLM's check, as public reports quote it.
- reason: DistributedSetupInvalid
  class: bug
  message: the model's attention heads cannot be split over its tensor parallel size
  fix: choose a tensor parallel size that divides the number of attention heads
  errorPatterns:
    - "attention heads*must be divisible by tensor parallel size"
    - "heads*must be a multiple of tensor_model_parallel_size"

# Source: PyTorch 2.2 and 2.16, torch/distributed/distributed_c10d.py.
- reason: DistributedSetupInvalid
  class: bug
  message: it initialised the default process group twice
  fix: call init_process_group only if torch.distributed.is_initialized() is false; a trainer library may have called it already
  errorPatterns: [trying to initialize the default process group twice]

# Source: PyTorch 2.2 and 2.16, torch/distributed/distributed_c10d.py and libtorch_cpu.so (c10d/ProcessGroup.hpp).
- reason: DistributedSetupInvalid
  class: bug
  message: its torch.distributed backend is not in this build, or does not serve the device that a tensor is on
  fix: move the tensor to the GPU for nccl, or pass backend="cpu:gloo,cuda:nccl" to init_process_group; the mpi backend needs a PyTorch built with MPI
  errorPatterns: [no backend type associated with device type, "distributed package doesn't have*built in"]
  unless: ["doesn't have nccl built in"]

# Source: DeepSpeed, runtime/config.py, as in deepspeedai/DeepSpeed, and Megatron Core 0.16, num_microbatches_calculator.py.
- reason: DistributedSetupInvalid
  class: bug
  message: its global batch size does not fit the number of ranks
  fix: make the global batch size the micro batch size times the accumulation steps times the data-parallel ranks, or change spec.trainer.numNodes or numProcPerNode
  errorPatterns:
    - check batch related parameters. train_batch_size is not
    - "global batch size (*) is not divisible by micro"

# Source: Megatron Core 0.16, parallel_state.py; PyTorch 2.2 and 2.16, device_mesh.py and distributed_c10d.py; torchtitan 0.4, torchtitan/distributed; JAX 0.10, mesh_utils.py and sharding_impls.py.
- reason: DistributedSetupInvalid
  class: bug
  message: the number of ranks or devices does not fit the parallelism that it asks for
  fix: make spec.trainer.numNodes times numProcPerNode match the product of the tensor, pipeline, context and data parallel sizes, or the mesh's shape
  errorPatterns:
    - "world_size (*) is not divisible by"
    - "world size (*) is not divisible by"
    - mesh should not be bigger than default world size
    - "the new group's world size should be less or equal to the world size"
    - "invalid parallel*!= world_size("
    - "number of devices*the product of mesh_shape"
    - "number of slices*must equal the product of dcn_mesh_shape"

# Source: Lightning, lightning_fabric/plugins/environments/torchelastic.py.
- reason: DistributedSetupInvalid
  class: bug
  message: Lightning's devices and num_nodes do not match the ranks that were started
  fix: set the Trainer's num_nodes to spec.trainer.numNodes, and its devices to numProcPerNode
  errorPatterns: ["you set `devices=*does not match the world size"]

# Source: PyTorch 2.2 and 2.16, torch/distributed/run.py.
- reason: DistributedSetupInvalid
  class: bug
  message: torchrun does not accept its number of processes per node
  fix: set spec.trainer.numProcPerNode, or --nproc-per-node in the command, to a number, auto, cpu or gpu
  errorPatterns: [unsupported nproc_per_node value]

# Source: NCCL 2.18 and 2.28, the strings of libnccl.so (src/bootstrap.cc).
- reason: DistributedSetupInvalid
  class: bug
  message: the ranks gave NCCL different world sizes, or two of them have the same rank
  fix: take the rank and the world size from the launcher's RANK and WORLD_SIZE, and create the same process groups in the same order on every rank
  errorPatterns: &checkin ["bootstrap root : mismatch in", "bootstrap root : rank*has already checked in"]
  warningPatterns: *checkin
  explains: [NcclError, NcclNetworkError, PeerLost, CollectiveTimeout]

# Source: NCCL 2.28, the strings of libnccl.so (src/init.cc).
- reason: DistributedSetupInvalid
  class: bug
  message: the ranks run different versions of NCCL
  fix: pin spec.trainer.image by its digest, and pin the packages that the pods install when they start
  errorPatterns: [mismatched nccl version detected]
  warningPatterns: [mismatched nccl version detected]
  explains: [NcclError]

# Source: JAX 0.10, jax/_src/distributed.py.
- reason: DistributedSetupInvalid
  class: bug
  message: it called jax.distributed.initialize twice, or after JAX had started
  fix: call jax.distributed.initialize once, before jax.devices() and any computation, including those that run on import
  errorPatterns: [jax.distributed.initialize() must be called before, distributed.initialize should only be called once]

# Source: JAX 0.10, jax/_src/distributed.py.
- reason: DistributedSetupInvalid
  class: bug
  message: jax.distributed.initialize has no valid coordinator address, number of processes or process id
  fix: pass coordinator_address, num_processes and process_id to jax.distributed.initialize, the last two as integers
  errorPatterns:
    - coordinator_address should be defined
    - number of processes must be defined
    - the process id of the current process must be defined
    - process_id must be a nonnegative int
    - num_processes must be a positive int
    - process_id and num_processes must be nonnegative

- name: deepspeed-loss-scale-at-minimum
  report: https://github.com/yangjianxin1/Firefly/issues/68
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        {'loss': 0.0, 'learning_rate': 0.0, 'epoch': 0.01}
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 85, in <module>
        [rank0]:     trainer.train()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/deepspeed/runtime/fp16/loss_scaler.py", line 175, in update_scale
        [rank0]:     raise Exception(
        [rank0]: Exception: Current loss scale already at minimum - cannot decrease scale anymore. Exiting run.
        [rank0]:[W314 10:42:16.120338211 ProcessGroupNCCL.cpp:1496] Warning: WARNING: destroy_process_group() was not called before program exit, which can leak resources. For more info, please see https://pytorch.org/docs/stable/distributed.html#shutdown (function operator())

- name: fairseq-minimum-loss-scale
  report: https://github.com/facebookresearch/fairseq/issues/1895
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        2025-03-14 10:42:11 | INFO | fairseq.trainer | NOTE: overflow detected, setting loss scale to: 0.000244140625
        Traceback (most recent call last):
          File "/workspace/train.py", line 9, in <module>
            cli_main()
          File "/opt/conda/lib/python3.11/site-packages/fairseq/optim/dynamic_loss_scaler.py", line 61, in check_overflow
            raise FloatingPointError(
        FloatingPointError: Minimum loss scale reached (0.0001). Your loss is probably exploding. Try lowering the learning rate, using gradient clipping or increasing the batch size.

- name: megatron-rerun-machine-nan
  report: https://github.com/THUDM/slime/issues/795
  reason: NumericalFailure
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
        [rank1]:   File "/workspace/train.py", line 77, in <module>
        [rank1]:     pretrain(provider, forward_step)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/megatron/core/rerun_state_machine.py", line 505, in validate_result
        [rank1]:     raise RuntimeError(full_message)
        [rank1]: RuntimeError: Rank 1, node job-node-0-1, device 0, iteration 12: Unexpected result nan (message='found NaN in local grad norm for bucket #0 in backward pass before data-parallel communication collective')

- name: nan-logits-as-device-side-assert
  report: https://github.com/huggingface/trl/issues/3035
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        ../aten/src/ATen/native/cuda/TensorCompare.cu:110: _assert_async_cuda_kernel: block: [0,0,0], thread: [0,0,0] Assertion `probability tensor contains either `inf`, `nan` or element < 0` failed.
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 85, in <module>
        [rank0]:     trainer.train()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/transformers/generation/utils.py", line 3257, in _sample
        [rank0]:     next_tokens = torch.multinomial(probs, num_samples=1).squeeze(1)
        [rank0]: RuntimeError: CUDA error: device-side assert triggered
        [rank0]: CUDA kernel errors might be asynchronously reported at some other API call, so the stacktrace below might be incorrect.
        [rank0]: For debugging consider passing CUDA_LAUNCH_BLOCKING=1

- name: loss-is-nan-without-traceback
  report: https://github.com/LayneH/GreenMIM/issues/6
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Epoch: [41]  [200/625]  lr: 0.001400  loss: 0.4127 (0.4131)
        Loss is nan, stopping training
        [rank0]:[W314 10:42:16.120338211 ProcessGroupNCCL.cpp:1496] Warning: WARNING: destroy_process_group() was not called before program exit, which can leak resources. For more info, please see https://pytorch.org/docs/stable/distributed.html#shutdown (function operator())

- name: xgboost-nan-label
  report: https://github.com/meclotfi/HyT-NAS-Search-Algorithm/issues/1
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 18, in <module>
            train = xgb.DMatrix(x, label=y)
          File "/opt/conda/lib/python3.11/site-packages/xgboost/core.py", line 284, in _check_call
            raise XGBoostError(py_str(_LIB.XGBGetLastError()))
        xgboost.core.XGBoostError: [10:42:15] ../src/data/data.cc:458: Check failed: valid: Label contains NaN, infinity or a value too large.
        Stack trace:
          [bt] (0) /opt/conda/lib/python3.11/site-packages/xgboost/lib/libxgboost.so(XGDMatrixSetInfoFromInterface+0xb2) [0x7f0000003522]

- name: tensorflow-nan-in-histogram
  report: https://github.com/jiny2001/dcscn-super-resolution/issues/60
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 66, in <module>
            summary, _ = sess.run([summaries, step])
          File "/opt/conda/lib/python3.11/site-packages/tensorflow/python/client/session.py", line 1348, in _do_call
            raise type(e)(node_def, op, message)
        tensorflow.python.framework.errors_impl.InvalidArgumentError: Nan in summary histogram for: dense/kernel
        	 [[node dense/kernel (defined at /workspace/train.py:40) ]]

- name: deepspeed-minimum-loss-scale
  report: https://github.com/JyChen9811/FaithDiff/issues/34
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        [2025-06-11 09:14:00,229] [INFO] [loss_scaler.py:184:update_scale] [deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: 8, reducing to 4
        [2025-06-11 09:14:01,229] [INFO] [loss_scaler.py:184:update_scale] [deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: 4, reducing to 2
        [2025-06-11 09:14:02,229] [INFO] [loss_scaler.py:184:update_scale] [deepspeed] OVERFLOW! Rank 0 Skipping step. Attempted loss scale: 2, reducing to 1
        Steps:   0%|▏         | 17/6000 [00:58<4:50:05,  2.91s/it, loss=nan][rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 214, in <module>
        [rank0]:     main()
        [rank0]:   File "/workspace/train.py", line 116, in main
        [rank0]:     accelerator.backward(loss)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/accelerate/utils/deepspeed.py", line 281, in backward
        [rank0]:     self.engine.step()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/deepspeed/runtime/fp16/loss_scaler.py", line 176, in update_scale
        [rank0]:     raise Exception(
        [rank0]: Exception: Current loss scale already at minimum - cannot decrease scale anymore. Exiting run.

- name: megatron-nan-grad-norm
  report: https://github.com/alibaba/Pai-Megatron-Patch/issues/366
  reason: NumericalFailure
  culprit: 1
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: -6, rank: 3}
      log: |
        training ...
        [rank3]:[E611 09:14:07.133820755 ProcessGroupNCCL.cpp:541] [Rank 3] found async exception when checking for NCCL errors: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        [rank3]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 3] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 3] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
    - exit: 1
      after: 14
      torchrun: {exit: 1, rank: 11}
      log: |
        training ...
        [rank11]: Traceback (most recent call last):
        [rank11]:   File "/workspace/train.py", line 214, in <module>
        [rank11]:     main()
        [rank11]:   File "/workspace/train.py", line 147, in main
        [rank11]:     pretrain(datasets, build_model, model_type, forward_step)
        [rank11]:   File "/opt/conda/lib/python3.11/site-packages/torch/autograd/graph.py", line 825, in _engine_run_backward
        [rank11]:     return Variable._execution_engine.run_backward(  # Calls into the C++ engine to run the backward pass
        [rank11]:   File "/opt/conda/lib/python3.11/site-packages/megatron/core/distributed/param_and_grad_buffer.py", line 115, in start_grad_sync
        [rank11]:     assert not norm.isnan(), (
        [rank11]: AssertionError: Rank 11: found NaN in local grad norm in backward pass before data-parallel communication collective. Device: 3, node: job-node-0-1
    - exit: 1
      after: 6
      torchrun: {exit: -6, rank: 19}
      log: |
        training ...
        [rank19]:[E611 09:14:07.133820755 ProcessGroupNCCL.cpp:541] [Rank 19] found async exception when checking for NCCL errors: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        [rank19]:[E611 09:14:07.227531918 ProcessGroupNCCL.cpp:1515] [PG 0 (default_pg) Rank 19] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
        terminate called after throwing an instance of 'c10::DistBackendError'
          what():  [PG 0 (default_pg) Rank 19] Process group watchdog thread terminated with exception: NCCL error: remote process exited or there was a network error, NCCL version 2.22.3
        ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        Last error:
        socketProgress: Connection closed by remote peer job-node-0-1.job<48122>
        frame #0: c10::Error::Error(c10::SourceLocation, std::string) + 0x96 (0x7f41c2acbf86 in /opt/conda/lib/python3.11/site-packages/torch/lib/libc10.so)
        frame #1: c10d::ProcessGroupNCCL::ncclCommWatchdog() + 0x10c (0x7f4174d8b6fc in /opt/conda/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so)
        frame #2: <unknown function> + 0x94ac3 (0x7f41c3894ac3 in /lib/x86_64-linux-gnu/libc.so.6)
    - log: |
        training ...
         iteration        6/    2000 | consumed samples:         6144 | lm loss: 2.412E+00 | loss scale: 1.0 | grad norm: 9.114 | number of skipped iterations:   0 | number of nan iterations:   0 |

- name: apex-scale-reaches-zero
  report: https://github.com/NVIDIA/DeepLearningExamples/issues/543
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      log: |
        Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 2e-323
        Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 1e-323
        Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 5e-324
        Gradient overflow.  Skipping step, loss scaler 0 reducing loss scale to 0.0
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 131, in main
            with amp.scale_loss(loss, opt) as scaled:
          File "/opt/conda/lib/python3.11/site-packages/apex/amp/handle.py", line 123, in scale_loss
            optimizer._post_amp_backward(loss_scaler)
          File "/opt/conda/lib/python3.11/site-packages/apex/amp/scaler.py", line 176, in unscale_with_stashed
            out_scale/grads_have_scale,   # 1./scale,
        ZeroDivisionError: float division by zero

- name: lightning-invalid-loc
  report: https://github.com/scverse/scvi-tools/issues/1020
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      log: |
        GPU available: True, used: True
        LOCAL_RANK: 0 - CUDA_VISIBLE_DEVICES: [0]
        Epoch 31/80:  38%|███▊      | 30/80 [40:12<1:07:00, 80.4s/it, loss=412, v_num=1]
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 117, in main
            trainer.fit(module, loader)
          File "/opt/conda/lib/python3.11/site-packages/torch/distributions/normal.py", line 50, in __init__
            super(Normal, self).__init__(batch_shape, validate_args=validate_args)
          File "/opt/conda/lib/python3.11/site-packages/torch/distributions/distribution.py", line 53, in __init__
            raise ValueError("The parameter {} has invalid values".format(param))
        ValueError: The parameter loc has invalid values

- name: grpo-probability-tensor
  report: https://github.com/StarsfieldAI/R1-V/issues/69
  reason: NumericalFailure
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        NaN or Inf found in input tensor.
        {'loss': 0.0, 'grad_norm': nan, 'learning_rate': 9.9e-07, 'reward': 0.25, 'reward_std': nan, 'epoch': 0.0}
          0%|          | 1/2000 [00:24<13:31:00, 24.37s/it]Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 105, in main
            trainer.train()
          File "/opt/conda/lib/python3.11/site-packages/transformers/generation/utils.py", line 3297, in _sample
            next_tokens = torch.multinomial(probs, num_samples=1).squeeze(1)
        RuntimeError: probability tensor contains either `inf`, `nan` or element < 0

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

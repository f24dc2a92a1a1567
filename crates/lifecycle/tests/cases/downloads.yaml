- name: hub-rate-limit-on-second-node
  report: https://github.com/allenai/OLMo/issues/550
  reason: DownloadThrottled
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
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/requests/models.py", line 1024, in raise_for_status
        [rank1]:     raise HTTPError(http_error_msg, response=self)
        [rank1]: requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/datasets/example-org/corpus/paths-info/main
        [rank1]:
        [rank1]: The above exception was the direct cause of the following exception:
        [rank1]:
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 40, in <module>
        [rank1]:     data = load_dataset("example-org/corpus")
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/utils/_http.py", line 482, in hf_raise_for_status
        [rank1]:     raise _format(HfHubHTTPError, str(e), response) from e
        [rank1]: huggingface_hub.errors.HfHubHTTPError: 429 Client Error: Too Many Requests for url: https://huggingface.co/api/datasets/example-org/corpus/paths-info/main
        [rank1]:[W314 10:42:16.120338211 ProcessGroupNCCL.cpp:1496] Warning: WARNING: destroy_process_group() was not called before program exit, which can leak resources. For more info, please see https://pytorch.org/docs/stable/distributed.html#shutdown (function operator())

- name: xet-gives-up
  report: https://github.com/meta-pytorch/torchforge/pull/109
  reason: DownloadFailed
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Fetching 4 files:  25%|██▌       | 1/4 [00:41<02:03, 41.20s/it]
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 31, in <module>
        [rank0]:     model = AutoModelForCausalLM.from_pretrained(name)
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/file_download.py", line 629, in xet_get
        [rank0]:     download_files(
        [rank0]: RuntimeError: Data processing error: CAS service error : ReqwestMiddleware Error: Request failed after 5 retries

- name: fine-grained-token-reads-as-no-connection
  report: https://github.com/huggingface/huggingface_hub/issues/2844
  reason: DownloadDenied
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/opt/conda/lib/python3.11/site-packages/requests/models.py", line 1024, in raise_for_status
            raise HTTPError(http_error_msg, response=self)
        requests.exceptions.HTTPError: 403 Client Error: Forbidden for url: https://huggingface.co/example-org/model/resolve/main/config.json

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/utils/_http.py", line 468, in hf_raise_for_status
            raise _format(HfHubHTTPError, message, response) from e
        huggingface_hub.errors.HfHubHTTPError: (Request ID: Root=1-00000000-000000000000000000000000)

        403 Forbidden: Please enable access to public gated repositories in your fine-grained token settings to view this repository..
        Cannot access content at: https://huggingface.co/example-org/model/resolve/main/config.json.
        Make sure your token has the correct permissions.

        The above exception was the direct cause of the following exception:

        Traceback (most recent call last):
          File "/workspace/train.py", line 12, in <module>
            path = hf_hub_download("example-org/model", "config.json")
          File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/file_download.py", line 1485, in _raise_on_head_call_error
            raise LocalEntryNotFoundError(
        huggingface_hub.errors.LocalEntryNotFoundError: An error happened while trying to locate the file on the Hub and we cannot find the requested files in the local cache. Please check your connection and try again or make sure your Internet connection is on.

- name: gated-terms-not-accepted-403
  report: https://github.com/huggingface/transformers/issues/31367
  reason: DownloadDenied
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 31, in <module>
            model = AutoModelForCausalLM.from_pretrained(name)
          File "/opt/conda/lib/python3.11/site-packages/transformers/utils/hub.py", line 417, in cached_file
            raise EnvironmentError(
        OSError: You are trying to access a gated repo.
        Make sure to have access to it at https://huggingface.co/example-org/model.
        403 Client Error. (Request ID: Root=1-00000000-000000000000000000000000)

        Cannot access gated repo for url https://huggingface.co/example-org/model/resolve/main/config.json.

- name: wandb-without-key-on-rank-0
  report: https://github.com/unslothai/unsloth/issues/1914
  reason: DownloadDenied
  culprit: 0
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        wandb: ERROR api_key not configured (no-tty). call wandb.login(key=[your_api_key])
        [rank0]: Traceback (most recent call last):
        [rank0]:   File "/workspace/train.py", line 85, in <module>
        [rank0]:     trainer.train()
        [rank0]:   File "/opt/conda/lib/python3.11/site-packages/wandb/sdk/wandb_login.py", line 281, in prompt_api_key
        [rank0]:     raise UsageError("api_key not configured (no-tty). call " + directive)
        [rank0]: wandb.errors.errors.UsageError: api_key not configured (no-tty). call wandb.login(key=[your_api_key])
        [rank0]:[W314 10:42:16.120338211 ProcessGroupNCCL.cpp:1496] Warning: WARNING: destroy_process_group() was not called before program exit, which can leak resources. For more info, please see https://pytorch.org/docs/stable/distributed.html#shutdown (function operator())
    - exit: 1
      after: 6
      torchrun: {exit: 1, rank: 1}
      log: |
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 88, in <module>
        [rank1]:     dist.barrier()
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4164, in barrier
        [rank1]:     work.wait()
        [rank1]: RuntimeError: [../third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer [10.244.1.7]:41822

- name: torch-hub-403-is-a-rate-limit
  report: https://github.com/pytorch/vision/issues/4156
  reason: DownloadThrottled
  pods:
    - exit: 1
      after: 5
      torchrun: {exit: 1, rank: 0}
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 22, in <module>
            net = torch.hub.load("example-org/model", "small")
          File "/opt/conda/lib/python3.11/site-packages/torch/hub.py", line 203, in _validate_not_a_forked_repo
            response = json.loads(_read_url(Request(url, headers=headers)))
          File "/opt/conda/lib/python3.11/urllib/request.py", line 643, in http_error_default
            raise HTTPError(req.full_url, code, msg, hdrs, fp)
        urllib.error.HTTPError: HTTP Error 403: rate limit exceeded

- name: gcs-anonymous-caller
  report: https://github.com/fsspec/gcsfs/issues/546
  reason: DownloadDenied
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 19, in <module>
            frame = pd.read_parquet("gs://example-bucket/train.parquet")
          File "/opt/conda/lib/python3.11/site-packages/gcsfs/retry.py", line 101, in validate_response
            raise HttpError(error)
        gcsfs.retry.HttpError: Anonymous caller does not have storage.objects.get access to the Google Cloud Storage object. Permission 'storage.objects.get' denied on resource (or it may not exist)., 401

- name: azure-role-missing
  report: https://github.com/skyplane-project/skyplane/issues/354
  reason: DownloadDenied
  pods:
    - exit: 1
      after: 5
      log: |
        Traceback (most recent call last):
          File "/workspace/train.py", line 27, in <module>
            data = blob.download_blob().readall()
          File "/opt/conda/lib/python3.11/site-packages/azure/storage/blob/_download.py", line 435, in _initial_request
            process_storage_error(error)
        azure.core.exceptions.HttpResponseError: This request is not authorized to perform this operation using this permission.
        RequestId:00000000-0000-0000-0000-000000000000
        Time:2025-03-14T10:42:15.1242732Z
        ErrorCode:AuthorizationPermissionMismatch

- name: aws-cli-slow-down
  report: https://github.com/commoncrawl/cc-crawl-statistics/issues/31
  reason: DownloadThrottled
  pods:
    - exit: 1
      after: 5
      log: |
        download: s3://example-bucket/shards/0001.tar to data/0001.tar
        download failed: s3://example-bucket/shards/0002.tar to data/0002.tar An error occurred (SlowDown) when calling the GetObject operation (reached max retries: 2): Please reduce your request rate.

- name: pip-without-dns-reads-as-no-such-package
  report: https://github.com/numerai/numerai-cli/issues/60
  reason: DownloadFailed
  pods:
    - exit: 1
      after: 5
      log: |
        WARNING: Retrying (Retry(total=4, connect=None, read=None, redirect=None, status=None)) after connection broken by 'NewConnectionError('<pip._vendor.urllib3.connection.HTTPSConnection object at 0x7f00000004d0>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /simple/peft/
        WARNING: Retrying (Retry(total=3, connect=None, read=None, redirect=None, status=None)) after connection broken by 'NewConnectionError('<pip._vendor.urllib3.connection.HTTPSConnection object at 0x7f00000003d0>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /simple/peft/
        WARNING: Retrying (Retry(total=2, connect=None, read=None, redirect=None, status=None)) after connection broken by 'NewConnectionError('<pip._vendor.urllib3.connection.HTTPSConnection object at 0x7f00000002d0>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /simple/peft/
        WARNING: Retrying (Retry(total=1, connect=None, read=None, redirect=None, status=None)) after connection broken by 'NewConnectionError('<pip._vendor.urllib3.connection.HTTPSConnection object at 0x7f00000001d0>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /simple/peft/
        WARNING: Retrying (Retry(total=0, connect=None, read=None, redirect=None, status=None)) after connection broken by 'NewConnectionError('<pip._vendor.urllib3.connection.HTTPSConnection object at 0x7f00000000d0>: Failed to establish a new connection: [Errno -3] Temporary failure in name resolution')': /simple/peft/
        ERROR: Could not find a version that satisfies the requirement peft (from versions: none)
        ERROR: No matching distribution found for peft

- name: hub-500
  report: https://github.com/huggingface/parler-tts/issues/90
  reason: DownloadFailed
  pods:
    - exit: 1
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 135, in main
            ds = load_dataset(cfg.dataset, split="train")
          File "/opt/conda/lib/python3.11/site-packages/huggingface_hub/utils/_errors.py", line 371, in hf_raise_for_status
            raise HfHubHTTPError(str(e), response=response) from e
        huggingface_hub.utils._errors.HfHubHTTPError: 500 Server Error: Internal Server Error for url: https://huggingface.co/api/datasets/example/speech (Request ID: Root=1-66a50000-1a2b3c4d5e6f7a8b9c0d1e2f;0f1e2d3c-1111-4222-8333-444455556666)

        Internal Error - We're working hard to fix this as soon as possible!

- name: gated-repo
  report: https://github.com/georgian-io/LLM-Finetuning-Toolkit/issues/158
  reason: DownloadDenied
  pods:
    - exit: 1
      after: 5
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 143, in main
            net = AutoModelForCausalLM.from_pretrained(cfg.model)
          File "/opt/conda/lib/python3.11/site-packages/transformers/utils/hub.py", line 416, in cached_file
            raise EnvironmentError(
        OSError: You are trying to access a gated repo.
        Make sure to request access at https://huggingface.co/example/chat-7b and pass a token having permission to this repo either by logging in with `huggingface-cli login` or by passing `token=<your_token>`.

- name: hub-read-timeout-on-one-node
  report: https://github.com/awslabs/awsome-distributed-ai/issues/445
  reason: DownloadFailed
  culprit: 3
  pods:
    - log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
    - exit: 1
      after: 7
      torchrun: {exit: 1, rank: 8}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank8]: Traceback (most recent call last):
        [rank8]:   File "/workspace/train.py", line 214, in <module>
        [rank8]:     main()
        [rank8]:   File "/workspace/train.py", line 104, in main
        [rank8]:     dist.barrier()
        [rank8]:   File "/opt/conda/lib/python3.11/site-packages/torch/distributed/distributed_c10d.py", line 4159, in barrier
        [rank8]:     work = group.barrier(opts=opts)
        [rank8]: torch.distributed.DistBackendError: NCCL error in: /pytorch/torch/csrc/distributed/c10d/NCCLUtils.hpp:268, remote process exited or there was a network error, NCCL version 2.22.3
        [rank8]: ncclRemoteError: A call failed possibly due to a network error or a remote process exiting prematurely.
        [rank8]: Last error:
        [rank8]: socketProgress: Connection closed by remote peer job-node-0-3.job<48122>
    - exit: 1
      after: 10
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
      torchrun: {exit: 1, rank: 24}
      log: |
        loading config /workspace/configs/base.yaml
        seed 17, building the model
        [rank24]: Traceback (most recent call last):
        [rank24]:   File "/workspace/train.py", line 214, in <module>
        [rank24]:     main()
        [rank24]:   File "/workspace/train.py", line 136, in main
        [rank24]:     ds = load_dataset(cfg.dataset, streaming=True)
        [rank24]:   File "/opt/conda/lib/python3.11/site-packages/urllib3/connectionpool.py", line 370, in _raise_timeout
        [rank24]:     raise ReadTimeoutError(
        [rank24]: urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='huggingface.co', port=443): Read timed out. (read timeout=10)

- name: fsspec-timeout-in-a-loader
  report: https://github.com/allenai/scirepeval/issues/48
  reason: NetworkError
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
    - exit: 1
      after: 8
      torchrun: {exit: 1, rank: 1}
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        [rank1]: Traceback (most recent call last):
        [rank1]:   File "/workspace/train.py", line 214, in <module>
        [rank1]:     main()
        [rank1]:   File "/workspace/train.py", line 110, in main
        [rank1]:     for batch in loader:
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/utils/data/dataloader.py", line 701, in __next__
        [rank1]:     data = self._next_data()
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/torch/_utils.py", line 715, in reraise
        [rank1]:     raise exception
        [rank1]: fsspec.exceptions.FSTimeoutError: Caught FSTimeoutError in DataLoader worker process 1.
        [rank1]: Original Traceback (most recent call last):
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/fsspec/implementations/http.py", line 600, in read
        [rank1]:     return super().read(length)
        [rank1]:   File "/opt/conda/lib/python3.11/site-packages/fsspec/asyn.py", line 101, in sync
        [rank1]:     raise FSTimeoutError from return_result
        [rank1]: fsspec.exceptions.FSTimeoutError

- name: arrow-s3-timeout
  report: https://github.com/ray-project/ray/issues/43803
  reason: DownloadFailed
  pods:
    - exit: 1
      after: 5
      log: |
        step 410 | loss 2.114 | lr 2.9e-04 | 18211 tok/s
        step 420 | loss 2.097 | lr 2.9e-04 | 18190 tok/s
        Traceback (most recent call last):
          File "/workspace/train.py", line 214, in <module>
            main()
          File "/workspace/train.py", line 130, in main
            for batch in shard.iter_torch_batches():
        ray.exceptions.RayTaskError(OSError): ray::ReadImage->Map(decode)() (pid=2573, ip=10.244.0.9)
          File "pyarrow/error.pxi", line 91, in pyarrow.lib.check_status
        OSError: AWS Error NETWORK_CONNECTION during GetObject operation: curlCode: 28, Timeout was reached

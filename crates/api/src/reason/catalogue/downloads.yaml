# Source: huggingface_hub 0.23 to 2.8, utils/_http.py; transformers, utils/hub.py; datasets, load.py.
- reason: DownloadDenied
  class: bug
  message: Hugging Face refused it a gated model or dataset (401 or 403)
  fix: accept the repository's terms on the Hub, and set HF_TOKEN in spec.trainer.env, from a Secret, to a token of that account that may read gated repositories
  patterns:
    - "cannot access gated repo"
    - "you are trying to access a gated repo"
    - "is a gated dataset on the hub"
    - "is a gated repository. make sure"
  errorPatterns:
    - "gatedrepoerror:"

# Source: huggingface_hub 0.23 to 2.8, utils/_http.py; transformers, utils/hub.py; datasets, load.py.
- reason: DownloadNotFound
  class: bug
  message: Hugging Face has no such repository, or it is private and HF_TOKEN does not open it (404 or 401)
  fix: correct the model's or dataset's name; for a private one, set HF_TOKEN in spec.trainer.env, from a Secret; if a local directory was meant, mount it and give its absolute path
  patterns:
    - "repository not found for url"
  errorPatterns:
    - "is not a local folder and is not a valid model identifier"
    - "doesn't exist on the hub or cannot be accessed"
    - "cannot access repository for url"

# Source: huggingface_hub 0.23 to 2.8, utils/_http.py; hf_xet, as reported in huggingface/datasets.
- reason: DownloadThrottled
  class: transient
  message: Hugging Face limited its rate of requests (429 Too Many Requests)
  fix: set HF_TOKEN, as anonymous requests have a lower limit; better, download once to a shared volume, point HF_HOME at it and set HF_HUB_OFFLINE=1
  errorPatterns:
    - "429 client error*huggingface.co"
    - "429 too many requests*huggingface.co"
    - "429 too many requests: you have reached your"
    - "hfhubhttperror: 429 "
    - "cas service error*429 too many requests"

# Source: huggingface_hub 0.23 to 2.8, utils/_http.py, utils/_headers.py and hf_api.py.
- reason: DownloadDenied
  class: bug
  message: Hugging Face refused its request (401 or 403), as HF_TOKEN is missing, invalid or lacks the right
  fix: set HF_TOKEN in spec.trainer.env, from a Secret, to a valid token; a fine-grained token must cover that repository, and push_to_hub needs write access
  errorPatterns:
    - "token is required*but no token found"
    - "invalid user token."
    - "invalid credentials in authorization header"
    - "401 client error*huggingface.co"
    - "403 client error*huggingface.co"
    - "403 forbidden: *cannot access content at"
    - "client error '401 unauthorized' for url 'https://huggingface.co"

# Source: huggingface_hub 0.23 to 2.8, file_download.py, _snapshot_download.py and utils/_http.py; datasets, load.py.
- reason: DownloadNotFound
  class: bug
  message: Hugging Face is in offline mode, and the files are not in its cache
  fix: point HF_HOME at a volume that has the files, or unset HF_HUB_OFFLINE, TRANSFORMERS_OFFLINE, HF_DATASETS_OFFLINE and local_files_only
  errorPatterns:
    - "outgoing traffic has been disabled"
    - ": offline mode is enabled"
    - "on the hub (offlinemodeisenabled)"

# Source: huggingface_hub 0.23 to 2.8, utils/_http.py; transformers, utils/hub.py and modeling_utils.py.
- reason: DownloadNotFound
  class: bug
  message: the Hugging Face repository has no such revision or file (404)
  fix: correct the revision, subfolder or file name, and check that the repository holds weights in the format asked for
  errorPatterns:
    - "revision not found for url"
    - "entry not found for url"
    - "is not a valid git identifier (branch name"
    - "does not appear to have a file named"
  unless:
    - "oserror: /"
    - "oserror: ./"

# Source: the strings of libcurl, uv and wget, and OpenSSL's words in Python's HTTP clients.
- reason: CertificateNotTrusted
  class: bug
  message: it does not trust a server's TLS certificate, probably a proxy's or a private CA's
  fix: mount the CA's certificate, and point SSL_CERT_FILE, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE, AWS_CA_BUNDLE or PIP_CERT at it; a slim image may lack ca-certificates
  patterns:
    - "certificate verify failed"
    - "ssl certificate problem:"
    - "invalid peer certificate:"
    - "error: cannot verify *certificate"
    - "error: the certificate of *is not trusted"
  warningPatterns:
    - "certificate verify failed"
  explains: [PackageInstallFailed]

# Source: botocore, exceptions.py; google-auth, _default.py; azure-identity, _credentials/chained.py.
- reason: DownloadDenied
  class: bug
  message: it found no cloud credentials for S3, GCS or Azure
  fix: run the pods with a serviceAccountName that has a cloud identity, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, GOOGLE_APPLICATION_CREDENTIALS or the AZURE_ variables from a Secret
  patterns:
    - "unable to locate credentials"
    - "partial credentials found in"
    - "your default credentials were not found"
    - "could not automatically determine credentials"
  errorPatterns:
    - "failed to retrieve a token from the included credentials"

# Source: botocore, exceptions.py, with the codes in s3fs, errors.py; Arrow's S3 errors as Ray and others quote them; azure-storage-blob, _shared/models.py; gcsfs, retry.py.
- reason: DownloadThrottled
  class: transient
  message: the object store limited its rate of requests (SlowDown, 503 or 429)
  fix: use fewer data loader workers or larger shards, and let the client retry longer, as with AWS_RETRY_MODE=adaptive and AWS_MAX_ATTEMPTS; or copy the data to a volume once
  patterns:
    - "an error occurred (slowdown) when calling"
    - "please reduce your request rate"
  errorPatterns:
    - "aws error slow_down"
    - "errorcode:serverbusy"
    - "google.api_core.exceptions.toomanyrequests"
    - "gcsfs.retry.httperror: *, 429$"

# Source: botocore, exceptions.py, with the codes in s3fs, errors.py; Arrow's S3 errors as Ray and others quote them; s3fs's form in fsspec/s3fs.
- reason: DownloadDenied
  class: bug
  message: S3 denied it access (403), or its credentials are invalid or have expired
  fix: give the pods' role or AWS_ACCESS_KEY_ID s3:GetObject and s3:ListBucket on that bucket, and s3:PutObject for checkpoints; renew an expired token; without s3:ListBucket, a missing key also gives 403
  patterns:
    - "an error occurred (accessdenied) when calling"
    - "an error occurred (403) when calling"
    - "an error occurred (invalidaccesskeyid) when calling"
    - "an error occurred (signaturedoesnotmatch) when calling"
    - "an error occurred (expiredtoken) when calling"
    - "an error occurred (invalidtoken) when calling"
  errorPatterns:
    - "aws error access_denied"
    - "permissionerror: access denied"
    - "permissionerror: forbidden"
    - "the provided token has expired"

# Source: gcsfs, retry.py, and Cloud Storage's answer as reported in fsspec/gcsfs.
- reason: DownloadDenied
  class: bug
  message: Google Cloud Storage denied it access (401 or 403)
  fix: give the pods' service account roles/storage.objectViewer on that bucket, or objectUser for checkpoints, through Workload Identity or GOOGLE_APPLICATION_CREDENTIALS
  patterns:
    - "does not have storage.objects."
    - "does not have storage.buckets."
  errorPatterns:
    - "oserror: forbidden:"
    - "google.api_core.exceptions.forbidden:"
    - "error executing an http request: http response code 401"
    - "error executing an http request: http response code 403"
    - "gcsfs.retry.httperror: *, 401$"

# Source: azure-storage-blob, _shared/response_handlers.py, with the codes in _shared/models.py.
- reason: DownloadDenied
  class: bug
  message: Azure Storage denied it access (401 or 403)
  fix: give the pods' identity the role Storage Blob Data Reader, or Contributor for checkpoints; renew an expired SAS token, and check the account's firewall
  errorPatterns:
    - "errorcode:authorizationpermissionmismatch"
    - "errorcode:authorizationfailure"
    - "errorcode:authenticationfailed"
    - "errorcode:noauthenticationinformation"
    - "errorcode:invalidauthenticationinfo"

# Source: botocore, exceptions.py, with the codes in s3fs, errors.py; Arrow's S3 errors as Ray and others quote them; azure-storage-blob, _shared/models.py; Cloud Storage's answer as reported in nyu-dl/dl4marco-bert.
- reason: DownloadNotFound
  class: bug
  message: the object store has no such bucket or key (404)
  fix: correct the bucket's name and the object's path, and check the region and the endpoint, such as AWS_ENDPOINT_URL
  patterns:
    - "an error occurred (nosuchkey) when calling"
    - "an error occurred (nosuchbucket) when calling"
    - "an error occurred (404) when calling the head"
    - "the specified bucket does not exist"
  errorPatterns:
    - "the specified key does not exist"
    - "aws error no_such_bucket"
    - "errorcode:blobnotfound"
    - "errorcode:containernotfound"
    - "404*no such object: "

# Source: wandb, sdk/wandb_login.py, sdk/lib/wbauth and errors/errors.py.
- reason: DownloadDenied
  class: bug
  message: Weights & Biases has no valid API key
  fix: set WANDB_API_KEY in spec.trainer.env, from a Secret; or set WANDB_MODE=offline, or report_to=none in transformers
  patterns:
    - "api_key not configured (no-tty)"
    - "no api key configured. use `wandb login`"
  errorPatterns:
    - "api key must have 40+ characters"
    - "api key must be 40 characters long"
    - "wandb.errors*authenticationerror:"
    - "commerror: *user is not logged in"
    - "commerror: *permission denied"

# Source: wandb, sdk/wandb_init.py; its older form in wandb/wandb.
- reason: DownloadFailed
  class: transient
  message: it could not reach Weights & Biases in time
  fix: check that the pods can reach api.wandb.ai or WANDB_BASE_URL, and set HTTPS_PROXY if they need it; or set WANDB_MODE=offline
  errorPatterns:
    - "run initialization has timed out after"
    - "error communicating with wandb process"

# Source: torchvision's error, and Google Drive's page, as public reports quote it.
- reason: DownloadThrottled
  class: transient
  message: Google Drive refused a download, as the file's quota is used up
  fix: download the file once, and keep it on a volume
  errorPatterns: ["the daily quota of the file*is exceeded", "too many users have viewed or downloaded this file"]

# Source: torch, hub.py, with GitHub's answer as reported in pytorch/vision.
- reason: DownloadThrottled
  class: transient
  message: GitHub limited its rate of requests (403 rate limit exceeded), probably those of torch.hub
  fix: set GITHUB_TOKEN, or pass skip_validation=True to torch.hub.load; better, keep the model in TORCH_HOME on a shared volume
  errorPatterns:
    - "http error 403: rate limit exceeded"

# Source: requests, models.py; httpx, _models.py; CPython, urllib/error.py; aiohttp, client_exceptions.py; libcurl's and Wget's messages.
- reason: DownloadThrottled
  class: transient
  message: a server limited its rate of requests (429 Too Many Requests)
  fix: download once to a shared volume instead of on every rank, and send credentials if the server gives them a higher limit
  errorPatterns:
    - "429 client error:"
    - "client error '429 too many requests'"
    - "http error 429:"
    - "clientresponseerror: 429,"
  patterns:
    - "the requested url returned error: 429"
    - "error 429: too many requests"

# Source: the strings of git and git-remote-http.
- reason: DownloadDenied
  class: bug
  message: git could not log in to the repository, which is private or does not exist
  fix: check the repository's URL, and give git a token from a Secret, as through a credential helper or GIT_ASKPASS
  patterns:
    - "fatal: could not read username for"
    - "fatal: authentication failed for"
  warningPatterns:
    - "fatal: could not read username for"
    - "fatal: authentication failed for"
  explains: [PackageInstallFailed]

# Source: requests, models.py; httpx, _models.py; CPython, urllib/error.py; aiohttp, client_exceptions.py; libcurl's and Wget's messages.
- reason: DownloadDenied
  class: bug
  message: a server refused its request (401 or 403)
  fix: give the job that server's credentials from a Secret; a signed URL may have expired, and a proxy may forbid the host
  errorPatterns:
    - "401 client error:"
    - "403 client error:"
    - "client error '401 unauthorized'"
    - "client error '403 forbidden'"
    - "http error 401:"
    - "http error 403:"
    - "clientresponseerror: 401,"
    - "clientresponseerror: 403,"
  patterns:
    - "the requested url returned error: 401"
    - "the requested url returned error: 403"
    - "error 403: forbidden"
    - "username/password authentication failed."

# Source: ModelScope, hub/file_download.py, as public reports quote it.
- reason: DownloadNotFound
  class: bug
  message: ModelScope has no such model, revision or file
  fix: correct the model's name, revision or file path; a name on ModelScope may differ from that on Hugging Face
  errorPatterns: ["modelscope.hub.errors.notexisterror"]

# Source: requests, models.py; httpx, _models.py; CPython, urllib/error.py; libcurl's, Wget's and git's messages; datasets 1, utils/file_utils.py.
- reason: DownloadNotFound
  class: bug
  message: a server has nothing at the URL that it asked for (404)
  fix: correct the URL, or the repository's name and branch
  errorPatterns:
    - "404 client error:"
    - "client error '404 not found'"
    - "http error 404:"
    - "couldn't find file at http"
  patterns:
    - "the requested url returned error: 404"
    - "error 404: not found"
    - "fatal: repository '*' not found"
    - "fatal: remote branch * not found in upstream"

# Source: hf_xet, as reported in huggingface/xet-core; huggingface_hub 0.23 to 0.36, file_download.py.
- reason: DownloadFailed
  class: transient
  message: a download from Hugging Face broke off in hf_xet or hf_transfer
  fix: try again; if it repeats, set HF_HUB_DISABLE_XET=1 and HF_HUB_ENABLE_HF_TRANSFER=0, and check that the pods can reach the hosts under hf.co
  errorPatterns:
    - "cas service error"
    - "an error occurred while downloading using `hf_transfer`"
  unless:
    - "no space left on device"
    - "disk quota exceeded"
    - "(os error 13)"
    - "read-only file system"

# Source: huggingface_hub 0.23 to 2.8, file_download.py and _snapshot_download.py; transformers, utils/hub.py; datasets, load.py; their older form in public copies.
- reason: DownloadFailed
  class: transient
  message: it could not reach Hugging Face, or the download broke off
  fix: check that the pods can resolve and reach huggingface.co, and set HTTPS_PROXY or HF_ENDPOINT if they need it; on a slow link, raise HF_HUB_DOWNLOAD_TIMEOUT; or put the files on a volume
  errorPatterns:
    - "we couldn't connect to '*' to load"
    - "an error happened while trying to locate the file"
    - "couldn't reach '*' on the hub"
    - "couldn't reach the hugging face hub"
    - "consistency check failed: file should be of size"
    - "server error*huggingface.co"
    - "httpsconnectionpool(host='huggingface.co'"
    - "connection error, and we cannot find the requested files"
  unless:
    - "no space left on device"
    - "disk quota exceeded"
    - "[errno 13]"
    - "read-only file system"

# Source: botocore, exceptions.py; Arrow's S3 errors as Ray and others quote them; azure-core and google-api-core, exceptions.py; gcsfs, retry.py.
- reason: DownloadFailed
  class: transient
  message: it could not reach the object store, or the store failed (5xx)
  fix: check that the pods can resolve and reach the store's endpoint, such as AWS_ENDPOINT_URL, and let the client retry longer, as with AWS_MAX_ATTEMPTS
  patterns:
    - "could not connect to the endpoint url"
    - "download failed: *timeout on endpoint url"
    - "connection was closed before we received a valid response"
    - "an error occurred (internalerror) when calling"
    - "an error occurred (serviceunavailable) when calling"
    - "an error occurred (requesttimeout) when calling"
    - "an error occurred (500) when calling"
    - "an error occurred (503) when calling"
  errorPatterns:
    - "read timeout on endpoint url"
    - "connect timeout on endpoint url"
    - "botocore.exceptions.responsestreamingerror"
    - "botocore.exceptions.incompletereaderror"
    - "aws error network_connection"
    - "azure.core.exceptions.servicerequesterror"
    - "azure.core.exceptions.serviceresponseerror"
    - "failed to connect to proxy url"
    - "gcsfs.retry.httperror: *, 500$"
    - "gcsfs.retry.httperror: *, 503$"

# Source: pip, _internal/commands/install.py, with urllib3's connectionpool.py; uv's messages.
- reason: DownloadFailed
  class: transient
  message: pip or uv could not reach the package index
  fix: check that the pods can resolve and reach the index, and set PIP_INDEX_URL, UV_DEFAULT_INDEX or HTTPS_PROXY if they need it; better, install the packages in the image
  patterns:
    - "could not install packages due to an oserror: httpsconnectionpool"
    - "error sending request for url (*/simple/"
  warningPatterns:
    - "retrying (retry(total=0,*after connection broken by*/simple/"
  explains: [PackageInstallFailed, MissingPythonModule]

# Source: ModelScope's and torchvision's checks, as public reports quote them.
- reason: DownloadFailed
  class: transient
  message: a downloaded file failed its checksum, probably because the transfer broke off or several ranks wrote it at once
  fix: delete the file from the cache and have one rank download it; better, download it once to a volume
  errorPatterns: ["integrity check failed*the download may be incomplete", "runtimeerror: file not found or corrupted"]

# Source: requests, models.py; urllib3, exceptions.py and response.py; httpx and aiohttp, their exceptions; CPython, urllib; torch, hub.py; datasets' and Keras's forms in public reports.
- reason: DownloadFailed
  class: transient
  message: a download or another HTTP request failed (DNS, a timeout, a broken transfer or 5xx)
  fix: check that the pods can resolve and reach that host, and set HTTPS_PROXY if they need it; for large files, download once to a volume
  errorPatterns:
    - "server error: *for url: http"
    - "server error '5*' for url"
    - "http error 500:"
    - "http error 502:"
    - "http error 503:"
    - "http error 504:"
    - "httpsconnectionpool(*max retries exceeded"
    - "httpsconnectionpool(*read timed out"
    - "connection broken: incompleteread"
    - "chunkedencodingerror:"
    - "urlerror: <urlopen error [errno -"
    - "urlerror: <urlopen error [errno 1"
    - "urlerror: <urlopen error timed out"
    - "retrieval incomplete: got only"
    - "peer closed connection without sending complete message body"
    - "response payload is not completed"
    - "invalid hash value (expected"
    - "connectionerror: couldn't reach http"
    - "url fetch failure on*: none -- [errno "
  unless:
    - "localhost"
    - "127.0.0.1"
    - "0.0.0.0"
    - "(error 40"

# Source: libcurl's, Wget's and git's messages.
- reason: DownloadFailed
  class: transient
  message: curl, wget or git could not reach a server, or the transfer broke off
  fix: check that the pods can resolve and reach that host, and set HTTPS_PROXY if they need it; have the tool retry, as with curl --retry 5
  patterns:
    - "curl: (6) could not resolve host"
    - "unable to resolve host address"
    - "curl: (7) failed to connect"
    - "curl: (18) "
    - "curl: (28) "
    - "the requested url returned error: 5"
    - "error 502: bad gateway"
    - "error 503: service"
    - "fatal: unable to access 'http"
    - "fatal: early eof"
    - "fetch-pack: invalid index-pack output"
  unless:
    - "localhost"
    - "127.0.0.1"

# Source: WebDataset, gopen.py.
- reason: DownloadFailed
  class: transient
  message: the command that streams a shard of its data failed, probably in a broken transfer
  fix: have that command retry, and pass handler=wds.warn_and_continue to skip a shard; if it always fails, check the shard's URL and the credentials
  errorPatterns: ["webdataset/gopen.py*: exit * (read)"]

# Source: pip, _internal/exceptions.py; uv's messages.
- reason: PackageInstallFailed
  class: bug
  message: pip or uv may not install into this image's Python
  fix: use an image with a virtual environment, or set PIP_BREAK_SYSTEM_PACKAGES=1; uv needs UV_SYSTEM_PYTHON=1 and UV_BREAK_SYSTEM_PACKAGES=1
  patterns:
    - "error: externally-managed-environment"
    - "by passing --break-system-packages"
    - "error: no virtual environment found"
    - "error: the interpreter at *is externally managed"

# Source: pip, _internal/resolution/resolvelib/factory.py, req/req_file.py and exceptions.py; uv's messages.
- reason: PackageInstallFailed
  class: bug
  message: pip or uv found no versions that satisfy the requirements
  fix: correct the names and versions in packages_to_install or the requirements file, and check that they exist for the image's Python; better, install them in the image
  patterns:
    - "error: no matching distribution found for"
    - "error: resolutionimpossible"
    - "no solution found when resolving"
    - "requirements are unsatisfiable"
    - "error: invalid requirement:"
    - "error: package *requires a different python"
    - "these packages do not match the hashes"
  warningPatterns:
    - "error: no matching distribution found for"
    - "error: resolutionimpossible"
  explains: [MissingPythonModule]

# Source: pip, _internal/exceptions.py and commands/install.py; uv's messages.
- reason: PackageInstallFailed
  class: bug
  message: pip or uv could not build a package from source
  fix: choose a version that has a wheel for the image's Python, or build it in the image; flash-attn and the like need nvcc and --no-build-isolation
  patterns:
    - "error: metadata-generation-failed"
    - "error: failed-wheel-build-for-install"
    - "failed to build installable wheels for some"
    - "error: could not build wheels for"
    - "error: failed to build '*' when"
    - "this error originates from a subprocess, and is likely not a problem with pip"
    - "the build backend returned an error"
    - "build failures usually indicate a problem with the package"

# Source: CPython's socket module and its subclasses of OSError; requests and httpx, their exceptions.
- reason: NetworkError
  class: transient
  message: one of its connections failed or timed out
  fix: check that the pods can resolve and reach the host that the error names, and that the service there is up
  errorPatterns:
    - "connectionreseterror:"
    - "connectionrefusederror:"
    - "connectionabortederror:"
    - "connectionerror:"
    - "socket.gaierror:"
    - "socket.timeout:"
    - "timeouterror: [errno 110]"
    - "timeouterror: timed out"
    - "timeouterror: the read operation timed out"
    - "[errno 101] network is unreachable"
    - "[errno 113] no route to host"
    - "exceptions.readtimeout"
    - "exceptions.connecttimeout"
    - "httpx.connecterror"
    - "fsspec.exceptions.fstimeouterror"
    - "serverdisconnectederror"
    - "remotedisconnected:"
    - "google.api_core.exceptions.serviceunavailable"
    - "httpx.readtimeout"
    - "httpx.connecttimeout"
    - "http.client.remotedisconnected:"
  mayBeSymptom: true

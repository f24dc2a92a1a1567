# Source: the C library's strerror; datasets, builder.py; SQLite's and Ray's errors, as public reports quote them.
- reason: DiskFull
  class: bug
  message: no space is left, as the disk is full or over its quota
  messageWithName: no space is left under {directory}, as the disk is full or over its quota
  fix: give that path a larger volume, or keep fewer checkpoints; caches grow too, so point HF_HOME and TMPDIR at a volume with room
  patterns:
    - "no space left on device"
    - "disk quota exceeded"
  errorPatterns:
    - "not enough disk space. needed:"
    - "database or disk is full"
    - "outofdiskerror: local disk is full"
  unless:
    - "/dev/shm"
    - "</torch_"
    - "shared memory segment"
    - "inotify"

# Source: torch, inline_container.cc, as reported in NVIDIA/Megatron-LM; the strings of NumPy's _multiarray_umath.
- reason: DiskFull
  class: bug
  message: a checkpoint write failed, probably because the disk is full or over its quota
  fix: check the volume's free space and quota; give it more room, or keep fewer checkpoints (save_total_limit); on a bucket mount, write to a local disk and copy
  errorPatterns:
    - "pytorchstreamwriter failed writing file*file write failed"
    - "inline_container.cc*unexpected pos * vs "
    - "oserror: * requested and * written"
  unless:
    - "input/output error"
    - "stale file handle"
    - "transport endpoint is not connected"

# Source: the C library's strerror.
- reason: ReadOnlyFileSystem
  class: bug
  message: it wrote to a read-only path
  messageWithName: it wrote to a read-only path under {directory}
  fix: "write to a volume: add one with the annotation trainyard.dev/empty-dirs, or set trainyard.dev/writable-home to always"
  patterns:
    - "read-only file system"

# Source: the C library's strerror, as CPython, Rust, Arrow, coreutils and shells print it; huggingface_hub's cache error in transformers, utils/hub.py.
- reason: PermissionDenied
  class: bug
  message: it may not use a path
  messageWithName: it may not use a path under {directory}
  fix: for a home directory, set trainyard.dev/writable-home to always; for a claim, set the pod's fsGroup; a script needs its execute bit
  patterns:
    - "[errno 13]"
    - ": permission denied$"
  errorPatterns:
    - "permission denied (os error 13)"
    - "permissionerror at *when downloading"
  unless:
    - "error executing an http request"
    - "wandb.errors"
    - "does not have storage."

# Source: the C library's strerror; torch, utils/data/dataloader.py; CPython, multiprocessing/reduction.py.
- reason: TooManyOpenFiles
  class: bug
  message: it ran out of file descriptors (too many open files)
  fix: raise the limit with `ulimit -n` in the command, use fewer data loader workers, or call torch.multiprocessing.set_sharing_strategy("file_system"); look for files or batches that are never released
  patterns:
    - "too many open files"
  errorPatterns:
    - "received 0 items of ancdata"

# Source: the C library's strerror, as reported in ServiceNow/Fast-LLM.
- reason: StorageError
  class: transient
  message: a file on a network volume was replaced or removed while it used it (stale NFS file handle)
  fix: "keep caches that ranks write at once off the shared volume: set TRITON_CACHE_DIR, TORCHINDUCTOR_CACHE_DIR and HF_DATASETS_CACHE to a local path; otherwise check the NFS server"
  patterns:
    - "stale file handle"

# Source: Triton, runtime/cache.py, as reported in triton-lang/triton.
- reason: StorageError
  class: transient
  message: a file vanished from Triton's cache, probably because ranks share that cache on a network volume
  fix: set TRITON_CACHE_DIR and TORCHINDUCTOR_CACHE_DIR to a local path, such as one under /tmp
  errorPatterns:
    - "no such file or directory: '*/.triton/cache/"

# Source: the C library's strerror, as reported in yandex-cloud/k8s-csi-s3.
- reason: StorageError
  class: transient
  message: a volume's mount is gone (transport endpoint is not connected), probably because its FUSE driver died
  fix: check the CSI driver or sidecar of that volume, such as gcsfuse or Mountpoint, and raise its memory limit; a new pod mounts the volume again
  errorPatterns:
    - "transport endpoint is not connected: '"
    - "transport endpoint is not connected: b'"
  patterns:
    - "/*: transport endpoint is not connected"
  unless:
    - "socket"
    - "gloo/transport"
    - "tcpstore"

# Source: the C library's strerror; filelock, _unix.py and _error.py; HDF5, H5FDsec2.c, as public logs quote it; SQLite's error.
- reason: StorageError
  class: transient
  message: it could not lock a file, probably on a shared volume
  fix: point HF_HOME and other caches at a local path, or mount the volume with locks (flock on Lustre); for HDF5, set HDF5_USE_FILE_LOCKING=FALSE
  errorPatterns:
    - "no locks available"
    - "filesystem does not appear to support flock"
    - "the file lock '*' could not be acquired"
    - "unable to lock file, errno ="
    - "operationalerror: database is locked"

# Source: the C library's strerror, as CPython, Rust, HDF5 and coreutils print it; LMDB's and SQLite's errors, as public reports quote them.
- reason: StorageError
  class: transient
  message: a read or write failed with an input/output error, probably on a volume
  fix: check the volume's storage server or CSI driver, and the node's kernel log; if one file always fails, replace it
  errorPatterns:
    - "[errno 5] input/output error"
    - "input/output error (os error 5)"
    - "error message = 'input/output error'"
    - "[errno 121] remote i/o error"
    - "lmdb.error: *input/output error"
    - "operationalerror: disk i/o error"
  patterns:
    - "error reading *: input/output error"
    - "error writing *: input/output error"

# Source: the strings of safetensors.
- reason: StorageError
  class: transient
  message: the file system refused a write to a weights file
  fix: save to a volume that allows it; a mounted bucket often takes only plain, sequential writes, so save locally and copy the file
  errorPatterns:
    - "error while serializing: i/o error:"
    - "error while serializing: ioerror("

# Source: torch, serialization.py, libtorch_python.so, and inline_container.cc as public logs quote it; the strings of safetensors 0.8; transformers 4.44; the errors of PyTorch 1 and TensorFlow, as public reports quote them.
- reason: CorruptFile
  class: bug
  message: a checkpoint or weights file is truncated or corrupt
  fix: resume from an earlier checkpoint, or download the file again (a Git LFS pointer gives this too); have one rank write to a temporary name and rename it
  errorPatterns:
    - "pytorchstreamreader failed reading zip archive"
    - "pytorchstreamreader failed reading file"
    - "invalid magic number; corrupt file?"
    - "unexpected eof, expected *the file might be corrupted"
    - "error while deserializing header:"
    - "torch/serialization.py*eoferror"
    - "torch/serialization.py*unpicklingerror: invalid load key"
    - "runtimeerror: storage has wrong size"
    - "checksum does not match: stored*calculated on the restored bytes"
    - "file is too short to be an sstable"
    - "cloned a repository without having git-lfs installed"

# Source: the strings of libparquet, libarrow, libhdf5 and CPython's pickle, zipfile, gzip.py and tarfile.py; Pillow, ImageFile.py and Image.py; TensorFlow, as public logs quote it; the errors of h5py, LMDB, SQLite, zlib and MosaicML Streaming, as public reports quote them.
- reason: CorruptFile
  class: bug
  message: a data file is truncated, corrupt or not in the format expected
  fix: download or write the file again, or delete it from the cache; make sure that no rank reads it while another still writes it
  errorPatterns:
    - "parquet magic bytes not found"
    - "parquet file size is * bytes"
    - "couldn't deserialize thrift"
    - "tried reading schema message, was null or length 0"
    - "expected to be able to read * bytes for message body"
    - "arrowinvalid: expected to read * bytes"
    - "pickle data was truncated"
    - "unpicklingerror: invalid load key"
    - "zipfile.badzipfile:"
    - "gzip.badgzipfile:"
    - "compressed file ended before the end-of-stream marker"
    - "readerror: unexpected end of data"
    - "image file is truncated"
    - "unidentifiedimageerror: cannot identify image file"
    - "truncated file: eof ="
    - "datalosserror: *corrupted record at"
    - "(file signature not found)"
    - "(bad object header version number)"
    - "mdb_corrupted: "
    - "mdb_page_notfound: "
    - "mdb_invalid: file is not an lmdb file"
    - "database disk image is malformed"
    - "zlib.error: error -3 while decompressing"
    - "readerror: file could not be opened successfully"
    - "broken data stream when reading image file"
    - "datalosserror: *truncated record at"
    - "relative sample index*is not present in the"
    - "corrupt snappy compressed data"
    - "invalid jpeg data"
    - "expected image (jpeg, png, or gif), got unknown format"

# Source: huggingface_hub, utils/_validators.py; transformers, modeling_utils.py, trainer.py and utils/hub.py; Lightning 2.6; Megatron Core 0.16; TensorFlow, as public reports quote it; TensorStore's error in google/orbax.
- reason: FileNotFound
  class: bug
  message: a model's or checkpoint's directory is missing, or lacks the files to load
  fix: correct the path, and mount its volume in every pod; a path that does not exist is taken for a Hugging Face repository's name; on a first run, do not set resume_from_checkpoint
  errorPatterns:
    - "repo id must be in the form *: '/"
    - "repo id must be in the form *: './"
    - "error no file named *found in directory"
    - "does not appear to have a file named"
    - "no valid checkpoint found in output directory"
    - "can't find a valid checkpoint at"
    - "filenotfounderror: checkpoint file not found"
    - " is not a distributed checkpoint"
    - "tensorslicereader constructor: failed to find any matching files"
    - "not_found: error opening*driver: *metadata at*does not exist"

# Source: datasets 5.2, load.py and data_files.py, and its older form and torchvision's error in public reports.
- reason: FileNotFound
  class: bug
  message: a dataset's files are missing from the path that it was given
  fix: correct the path, and mount its volume in every pod; for torchvision, have one rank pass download=True first
  errorPatterns:
    - "dataset not found or corrupted"
    - "couldn't find a dataset script at"
    - "doesn't contain any data files"
    - "filenotfounderror: directory * not found"
    - "is neither a `dataset` directory nor"

# Source: CPython's OSError; the strings of libtorch_cpu.so and libarrow; datasets, load.py and data_files.py; pip, req/req_file.py.
- reason: FileNotFound
  class: bug
  message: a file or directory that it needs does not exist
  messageWithName: a file or directory that it needs under {directory} does not exist
  fix: correct the path, and mount its volume in every pod; a file that one rank writes is seen on other nodes only on a shared volume, after a barrier
  errorPatterns:
    - "filenotfounderror: [errno 2] no such file or directory: "
    - "filenotfounderror: [errno 2] failed to open local file"
    - "filenotfounderror: couldn't find any data file"
    - "filenotfounderror: unable to find '"
    - "filenotfounderror: no such file or directory: "
    - "parent directory * does not exist"
    - "no such file or directory (os error 2)"
  patterns:
    - "error: could not open requirements file"
  unless:
    - "cannot open shared object file"
    - "/tmp/pymp-"
    - "/dev/shm"
    - "directory: '/psm_"
    - "no such file or directory: 'nvcc'"
    - "/bin/nvcc'"
    - "no such file or directory: 'ninja'"
    - "no such file or directory: 'nvidia-smi'"

//! What the end of a log shows. The files in `tests/logs` are the output of real processes of PyTorch 2.13, JAX 0.10
//! and XGBoost 3.2, with their paths changed to those of an image.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trainyard_api::reason::Catalogue;
use trainyard_lifecycle::LogMatch;

use crate::cases::torchrun_summary;

pub fn log(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/logs/{name}.log", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The reason, the exception and the name.
fn read(log: &str) -> String {
    let words = |found: LogMatch| {
        [Some(found.reason().to_string()), found.exception, found.name].into_iter().flatten().collect::<Vec<_>>()
    };
    LogMatch::in_log(log, &Catalogue::default()).map(words).unwrap_or_default().join(" ")
}

pub fn raised(exception: &str) -> String {
    format!("Traceback (most recent call last):\n  File \"train.py\", line 1, in <module>\n    main()\n{exception}\n")
}

#[test]
fn the_logs_of_real_crashes_show_their_causes() {
    for (name, expected) in [
        ("jax-coordinator-lost", "PeerLost"),
        ("jax-host-memory", "OutOfMemory JaxRuntimeError"),
        ("jax-peer-lost", "PeerLost ValueError"),
        ("torch-host-memory", "OutOfMemory RuntimeError"),
        ("torchrun-exception", "ContainerFailed ValueError"),
        ("torchrun-exception-beside-peers", "ContainerFailed ValueError"),
        ("torchrun-gloo-timeout", "CollectiveTimeout RuntimeError"),
        ("torchrun-killed", "ProcessKilled"),
        ("torchrun-module", "MissingPythonModule ModuleNotFoundError transformers"),
        ("torchrun-peer-lost", "PeerLost RuntimeError"),
        ("torchrun-rendezvous-client", "CollectiveTimeout DistNetworkError"),
        ("torchrun-rendezvous-server", "CollectiveTimeout DistStoreError"),
        ("torchrun-shared-memory", "SharedMemoryExhausted RuntimeError"),
        ("torchrun-terminated", ""),
        ("xgboost-peer-lost", "PeerLost XGBoostError"),
    ] {
        assert_eq!(read(&log(name)), expected, "{name}");
        assert_eq!(read(&log(name).replace('\n', "\r\n")), expected, "{name}, from a terminal");
    }
}

#[test]
fn an_exception_is_known_by_its_words() {
    for (exception, expected) in [
        ("torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB", "GpuOutOfMemory OutOfMemoryError"),
        ("torch.AcceleratorError: CUDA error: out of memory", "GpuOutOfMemory AcceleratorError"),
        (
            "XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate 8 bytes.",
            "GpuOutOfMemory XlaRuntimeError",
        ),
        ("torch.OutOfMemoryError: Allocation on device", "GpuOutOfMemory OutOfMemoryError"),
        ("torch.cuda.OutOfMemoryError: new words", "GpuOutOfMemory OutOfMemoryError"),
        ("cupy.cuda.memory.OutOfMemoryError: Out of memory allocating 8 bytes", "GpuOutOfMemory OutOfMemoryError"),
        ("ray.exceptions.OutOfMemoryError: the node is low on memory", "OutOfMemory OutOfMemoryError"),
        ("MemoryError", "OutOfMemory MemoryError"),
        ("OSError: [Errno 7] Argument list too long: 'ls'", "ArgumentListTooLong OSError"),
        ("OSError: [Errno 30] Read-only file system: '/.cache/torch'", "ReadOnlyFileSystem OSError /.cache"),
        ("PermissionError: [Errno 13] Permission denied: 'out/a'", "PermissionDenied PermissionError"),
        ("OSError: [Errno 28] No space left on device: '/dev/shm/a'", "SharedMemoryExhausted OSError"),
        (
            "DistBackendError: NCCL error\nLast error:\nError while creating shared memory segment /dev/shm/nccl-a",
            "SharedMemoryExhausted DistBackendError",
        ),
        ("torch.distributed.DistNetworkError: Connection reset by peer", "PeerLost DistNetworkError"),
        ("ConnectionResetError: [Errno 104] Connection reset by peer", "NetworkError ConnectionResetError"),
        ("Forbidden: 403 Permission denied on the bucket", "ContainerFailed Forbidden"),
        ("socket.gaierror: [Errno -2] Name or service not known", "NetworkError gaierror"),
        ("boto3.exceptions.S3UploadFailedError: no", "ContainerFailed S3UploadFailedError"),
        (
            "DistBackendError: Call to ibv_reg_mr failed with error Cannot allocate memory",
            "RdmaSetupFailed DistBackendError",
        ),
        ("CorrectHorseBatteryStaple", ""),
        ("KeyboardInterrupt", "ContainerFailed KeyboardInterrupt"),
        ("__main__.BadBatch", "ContainerFailed BadBatch"),
    ] {
        assert_eq!(read(&raised(exception)), expected);
    }
}

#[test]
fn last_words_of_the_kernel_a_shell_or_a_tool_count() {
    for (log, expected) in [
        ("exec /usr/bin/bash: argument list too long\n", "ArgumentListTooLong"),
        ("exec /train.sh: no such file or directory\n", "CommandNotFound"),
        ("exec /usr/bin/python: exec format error\n", "StartFailed"),
        ("sh: 1: torchrun: not found\n", "CommandNotFound torchrun"),
        ("/bin/bash: line 3: hunter2: command not found\n", "CommandNotFound"),
        ("python: can't open file '/train.py': [Errno 2] No such file or directory\n", "CommandNotFound"),
        ("/usr/bin/python: No module named pip\n", "MissingPythonModule pip"),
        (
            "ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied: '/.local'\nCheck the permissions.\n\n",
            "PermissionDenied /.local",
        ),
        ("mkdir: cannot create directory ‘/output’: Read-only file system\n", "ReadOnlyFileSystem /output"),
        (" 10%|#\r 20%|##\rsh: 1: git: not found\n", "CommandNotFound git"),
        (
            &format!("[Rank 0] Watchdog caught collective operation timeout\n{}", "frame #0: c10\n".repeat(60)),
            "CollectiveTimeout",
        ),
    ] {
        assert_eq!(read(log), expected, "{log}");
    }
}

#[test]
fn an_error_that_the_program_went_on_from_is_no_cause() {
    let steps = "step 1: loss 0.3\n".repeat(30);
    let caught = raised("torch.OutOfMemoryError: CUDA out of memory");
    for (log, expected) in [
        (format!("{caught}{steps}"), ""),
        (format!("{caught}trying a smaller batch\n{}", raised("KeyError: 'label'")), "ContainerFailed KeyError"),
        (format!("{caught}{}", log("torchrun-peer-lost")), "PeerLost RuntimeError"),
        (format!("mkdir: /.config: Permission denied\n{steps}"), ""),
        (format!("No module named 'apex'\n{}", raised("KeyError: 'label'")), "ContainerFailed KeyError"),
        (format!("{}WARNING: No module named 'wandb'\n", raised("KeyError: 'label'")), "ContainerFailed KeyError"),
        (
            format!("{}Exception ignored in: <function f>\n{caught}", raised("KeyError: 'label'")),
            "ContainerFailed KeyError",
        ),
        ("git@example.com: Permission denied (publickey).\n".into(), ""),
        ("no flash_attn: No module named 'flash_attn'\nERROR: dataset is empty\n".into(), ""),
        ("[INFO] no cache: Read-only file system\nERROR: dataset is empty\n".into(), ""),
        ("checkpoint: not found\n".into(), ""),
    ] {
        assert_eq!(read(&log), expected, "{log}");
    }
}

#[test]
fn an_exception_is_explained_by_the_one_that_it_was_raised_from() {
    let inner = raised("ModuleNotFoundError: No module named 'flash_attn.ops'");
    let outer = raised("RuntimeError: cannot load the model");
    let chained = format!("{inner}\nThe above exception was the direct cause of the following exception:\n\n{outer}");
    assert_eq!(read(&chained), "MissingPythonModule RuntimeError flash_attn.ops");
}

fn stack(frames: &[(&str, &str)], exception: &str) -> String {
    let frames = frames.iter().map(|(path, function)| format!("  File \"{path}\", line 7, in {function}\n    code\n"));
    format!("Traceback (most recent call last):\n{}{exception}\n", frames.collect::<String>())
}

const MAIN: (&str, &str) = ("/workspace/train.py", "<module>");
const BARRIER: (&str, &str) = ("/opt/lib/python3.12/site-packages/torch/distributed/distributed_c10d.py", "barrier");
const DURING: &str = "\nDuring handling of the above exception, another exception occurred:\n\n";

#[test]
fn the_location_is_the_innermost_frame_of_the_users_own_code() {
    let own = ("/opt/lib/python3.12/site-packages/acme/model.py", "forward");
    let tune = ("/opt/bin/tune", "<module>");
    let dump = "Fatal Python error: Segmentation fault\n\nThread 0x01 (most recent call first):\n  File \"/w/other.py\", \
        line 1 in idle\n\nCurrent thread 0x02 (most recent call first):\n  File \"/usr/lib/python3.12/ctypes/__init__.py\", \
        line 5 in string_at\n  File \"/w/data.py\", line 9 in load\n  File \"/w/train.py\", line 3 in <module>\n";
    for (log, expected) in [
        (stack(&[MAIN, ("/workspace/data.py", "load"), own, BARRIER], "KeyError: 1"), Some("data.py:7 in load")),
        (stack(&[MAIN, ("<string>", "__init__")], "TypeError: no"), Some("train.py:7")),
        (stack(&[("<string>", "<module>")], "NameError: no"), Some("<string>:7")),
        (stack(&[tune, own, BARRIER], "KeyError: 1"), Some("model.py:7 in forward")),
        (stack(&[tune, BARRIER], "KeyError: 1"), None),
        (stack(&[("/w/pass word=1.py", "<module>")], "KeyError: 1"), None),
        (stack(&[MAIN], "KeyError: 1") + "KeyError: 1\n", Some("train.py:7")),
        (
            "  File \"/w/train.py\", line 3\n    def f(:\n          ^\nSyntaxError: invalid syntax\n".into(),
            Some("train.py:3"),
        ),
        (
            "╭─ Traceback (most recent call last) ─╮\n│ /w/train.py:4 in main   │\n╰──╯\nKeyError: 1\n".into(),
            Some("train.py:4 in main"),
        ),
        (stack(&[MAIN], "\u{1b}[1;35mKeyError\u{1b}[0m: 1"), Some("train.py:7")),
        (dump.into(), Some("data.py:9 in load")),
    ] {
        assert_eq!(LogMatch::in_log(&log, &Catalogue::default()).unwrap().location.as_deref(), expected, "{log}");
    }
}

#[test]
fn a_finally_block_neither_hides_a_bug_nor_turns_a_victim_into_a_culprit() {
    let (bug, lost) =
        (stack(&[MAIN], "KeyError: 1"), stack(&[MAIN, BARRIER], "RuntimeError: Connection closed by peer"));
    let missing = stack(&[MAIN], "FileNotFoundError: [Errno 2] No such file or directory: 'last.pt'");
    assert_eq!(read(&format!("{bug}{DURING}{lost}")), "ContainerFailed KeyError");
    assert_eq!(read(&format!("{lost}{DURING}{bug}")), "PeerLost RuntimeError");
    assert_eq!(read(&format!("{missing}{DURING}{bug}")), "ContainerFailed KeyError");
}

#[test]
fn of_the_processes_that_share_a_log_the_one_with_its_own_cause_counts() {
    let (bug, lost) = (raised("KeyError: 1"), raised("RuntimeError: Connection closed by peer"));
    let marked = |prefix: &str, log: &str| log.lines().flat_map(|line| [prefix, line, "\n"]).collect::<String>();
    let abort = "terminate called after throwing an instance of 'c10::Error'\n  what():  CUDA error: uncorrectable ECC error encountered\n";
    for (log, expected, rank) in [
        (format!("{bug}{lost}"), "ContainerFailed KeyError", None),
        (marked("[1,2]<stderr>:", &lost) + &marked("[1,3]<stderr>: ", &bug), "ContainerFailed KeyError", Some(3)),
        (
            marked("[default1]:[rank5]: ", &bug) + &marked("[default0]:[rank4]: ", &lost),
            "ContainerFailed KeyError",
            Some(5),
        ),
        (marked("[rank0]: ", &lost) + abort + &torchrun_summary(-6, 1), "GpuHardwareError", Some(1)),
        (marked("[rank0]: ", &lost) + &torchrun_summary(-11, 1), "NativeCrash", Some(1)),
        (marked("[rank1]: ", &lost) + &torchrun_summary(-11, 1), "PeerLost RuntimeError", Some(1)),
        (marked("[rank0]:[rank8]: ", &bug), "ContainerFailed KeyError", Some(8)),
        (bug.clone() + "free(): invalid pointer\n" + &torchrun_summary(-6, 0), "ContainerFailed KeyError", Some(0)),
        (bug.clone() + &"wandb: uploading\n".repeat(40), "ContainerFailed KeyError", None),
    ] {
        assert_eq!(
            (read(&log).as_str(), LogMatch::in_log(&log, &Catalogue::default()).unwrap().rank),
            (expected, rank),
            "{log}"
        );
    }
}

#[test]
fn a_warning_explains_an_error_only_if_the_job_did_not_train_on() {
    let warning = "pod:1:2 [0] NCCL WARN NET/IB : Got completion from peer 10.0.0.1<1> with status=12 opcode=0\n";
    let timeout = "[Rank 0] Watchdog caught collective operation timeout\n";
    assert_eq!(read(&format!("step 1\n{warning}step 2\n{timeout}")), "RdmaError");
    assert_eq!(read(&format!("{warning}step 1\nstep 2\nstep 3\n{timeout}")), "CollectiveTimeout");
    assert_eq!(read(&format!("{warning}{}", raised("KeyError: 1"))), "ContainerFailed KeyError");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), cases: 500, ..ProptestConfig::default() })]

    #[test]
    fn no_token_in_a_log_reaches_a_match(token in "(sk-|AKIA|ghp-)[A-Za-z]{6}[0-9][A-Za-z0-9/+=]{12,30}", cut in 0..3000_usize) {
        for template in [
            "{}: value", "ValueError: {}", "ModuleNotFoundError: No module named '{}!'", "sh: 1: {}: not found",
            "OSError: [Errno 30] Read-only file system: '/{}'",
        ] {
            let whole = log("torchrun-terminated") + &raised(&template.replace("{}", &token));
            let told = read(&whole[whole.ceil_char_boundary(cut.min(whole.len()))..]);
            prop_assert!(!told.contains(&token[4..10]), "{told}");
        }
    }

    #[test]
    fn any_text_can_be_read_and_the_line_is_in_it(log in r#"((\[rank1\]:|Traceback \(most recent call last\):|AError: |No module named |\] failed \(exitcode: -9\)|File "a", line 1|\[1,0\]<stderr>:|Fatal Python error: Aborted|noticed that process rank 1 on signal 9|[ \r\n:'/é])|\PC){0,60}"#) {
        prop_assert!(LogMatch::in_log(&log, &Catalogue::default()).is_none_or(|found| found.last_line < log.lines().count()));
    }
}

//! `trainyard submit` brings a folder into the pods, and leaves nothing behind.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;
use trainyard_e2e::{BUSYBOX, Json, Kind, Lab, assert_contains, core, folder};

use crate::fitness::{RESTRICTED, restricted_runtime};
use crate::mpi::mpi_runtime;

/// It prints one digest of the files' names, content and run bits, and of the directories.
const DIGEST: &str = "#!/bin/sh
{ find . -type f ! -name .env -exec sha256sum {} +; find . -type f -perm -100; find . -type d; } | LC_ALL=C sort | sha256sum
";

/// A folder with a file that no compression makes smaller.
fn folder_with_noise(bytes: usize) -> TempDir {
    let folder = folder(&[("train.sh", "echo trained")]);
    let mut noise = vec![0; bytes];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    fs::write(folder.path().join("weights.bin"), noise).unwrap();
    folder
}

fn assert_nothing_is_left(lab: &Lab) {
    lab.wait("all to go", || {
        [Kind::TrainJob, Kind::Secret].iter().all(|kind| lab.list(*kind, "").is_empty()).then_some(())
    });
}

#[test]
fn a_large_and_odd_folder_arrives_as_it_was_in_a_restricted_namespace_and_goes_with_its_job() {
    let lab = Lab::with_busy_pods().in_namespace(RESTRICTED);
    let (user, folder) = (lab.user_with("edit"), folder_with_noise(12 << 20));
    lab.create(&restricted_runtime(&lab, "torch"));
    let (root, deep) = (folder.path(), format!("{0}/{0}", "long".repeat(40)));
    for directory in ["empty", "sub dir", &deep] {
        fs::create_dir_all(root.join(directory)).unwrap();
    }
    for name in [&b"sub dir/-rf $(x) 'q' \xc3\xa9"[..], b"latin-\xe9", b".env", format!("{deep}/file").as_bytes()] {
        fs::write(root.join(OsStr::from_bytes(name)), name).unwrap();
    }
    fs::write(root.join("digest"), DIGEST).unwrap();
    fs::set_permissions(root.join("digest"), Permissions::from_mode(0o555)).unwrap();
    let outside = trainyard_e2e::folder(&[("secret", "leaked")]);
    symlink(outside.path().join("secret"), root.join("outside")).unwrap();
    symlink(root.join("train.sh"), root.join("sub dir/absolute")).unwrap();
    let digest =
        String::from_utf8(Command::new("sh").arg("digest").current_dir(root).output().unwrap().stdout).unwrap();

    let script = r#"./digest; cat outside .env 2>&-; sh 'sub dir/absolute'; touch new empty/new digest && printf '%s|' "$A" "$@""#;
    let words = ["$(PET_NNODES)", "$$", "a b; c", "", "*"];
    let by_python = ["python", "-c", "import os, sys; os.execvp('sh', sys.argv[1:])"];
    // The three unpack with Python, GNU tar and busybox.
    let ways =
        [("python", "localhost/ml:1", &by_python[..]), ("tar", "localhost/ml:1", &[]), ("busybox", BUSYBOX, &[])];
    let runs = ways.map(|(name, image, start)| {
        let flags = format!("submit --name {name} --runtime own --image {image} --nodes 2 -e A=$(PET_NNODES)");
        user.start(root, &flags, &[start, &["sh", "-c", script, "sh"], &words].concat())
    });
    for run in runs {
        let exit = run.end();
        exit.expect(0, "is Complete");
        let expected = [digest.trim(), "trained", "$(PET_NNODES)|$(PET_NNODES)|$$|a b; c||*|"];
        assert_eq!([exit.lines_of("rank 0"), exit.lines_of("rank 1")], [expected; 2], "{exit:#?}");
    }
    lab.kubectl("delete trainjobs --all");
    assert_nothing_is_left(&lab);
}

#[test]
fn requirements_are_installed_with_any_uid_and_a_claim_keeps_the_result() {
    let lab = Lab::with_busy_pods();
    let (user, index) = (lab.user_with("edit"), lab.serve_index());
    lab.create(&restricted_runtime(&lab, "torch"));
    lab.create(&core(
        "PersistentVolumeClaim",
        "out",
        "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}",
    ));
    let volume = lab.provide_volume("out");
    fs::set_permissions(&volume, Permissions::from_mode(0o777)).unwrap();
    lab.wait_for(Kind::PersistentVolumeClaim, "out", "status.phase", "Bound");
    let requirements = format!("--index-url {}\r\n--trusted-host {}\r\ntiny\r\n", index.url, index.host);
    let files = [
        ("r.txt", &*requirements),
        (".gitignore", "*.txt"),
        ("a.py", "import tiny\nopen('out/name', 'a').write(tiny.__name__)"),
        ("out/name", "from the laptop"),
    ];
    let folder = folder(&files);
    user.start(
        folder.path(),
        "submit --runtime own --requirements r.txt --mount out:/trainyard/folder/out",
        &["python", "a.py"],
    )
    .end()
    .expect(0, "the claim \"out\" hides");
    assert_eq!(fs::read_to_string(volume.join("name")).unwrap(), "tiny");
}

#[test]
fn under_mpi_the_workers_ranks_work_in_the_folder_too() {
    let lab = Lab::with_pods();
    lab.create(&mpi_runtime(&lab));
    let script = "from mpi4py import MPI
import os, socket
open('new', 'w').close()
for place in MPI.COMM_WORLD.gather(f'{os.getcwd()} on {socket.gethostname()}') or []:
    print(place)";
    let folder = folder(&[("train.py", script)]);
    let flags = "submit --name j --runtime own --image localhost/mpi5:1 --nodes 2";
    let exit = lab.user_with("edit").start(folder.path(), flags, &["mpirun", "python", "train.py"]).end();
    let mut lines: Vec<_> = exit.lines_of("ranks 0-1").into_iter().filter(|line| line.starts_with('/')).collect();
    lines.sort_unstable();
    assert_eq!(lines, ["/trainyard/folder on j-launcher-0-0", "/trainyard/folder on j-node-0-0"], "{exit:#?}");
    assert!(!exit.expect(0, "").contains("Server listening"), "{exit:#?}");
}

#[test]
fn a_submission_that_is_refused_or_fails_half_way_leaves_nothing() {
    let lab = Lab::without_pods();
    let (user, folder) = (lab.user_with("edit"), folder_with_noise(3 << 20));
    let submit = |flags: &str| user.start(folder.path(), &format!("submit --name j {flags}"), &["true"]).end();
    submit("--runtime absent").expect(2, "there is no ClusterTrainingRuntime \"absent\"");
    submit("--dry-run=server -e PET_NNODES=1").expect(2, "spec.trainer.env[0]: ");
    assert_contains(submit("--dry-run=server").expect(0, ""), "kind: TrainJob");
    assert!(lab.list(Kind::TrainJob, "").is_empty());

    assert_eq!(submit("--detach").expect(0, "trainyard logs --follow trainjob/j -n test-"), "trainjob/j\n");
    submit("--detach").expect(2, "trainjob/j exists already");
    assert_eq!(lab.list(Kind::Secret, "").len(), 4);
    lab.delete(Kind::TrainJob, "j");
    assert_nothing_is_left(&lab);

    lab.kubectl("create quota few --hard=secrets=2");
    lab.wait("the quota", || lab.kubectl("get quota few -o jsonpath={.status.used}").contains("secrets").then_some(()));
    submit("--detach").expect(2, "exceeded quota");
    assert_nothing_is_left(&lab);
}

#[test]
fn an_upload_outlasts_a_dropped_connection_and_one_that_is_stopped_starts_no_pod() {
    let lab = Lab::with_pods();
    let (user, folder) = (lab.user_with("edit"), folder_with_noise(5 << 20));
    let relay = user.through_relay();
    let half_sent = || {
        relay.cut_after(4 << 20);
        let mut run = user.start(folder.path(), &format!("submit --name j --image {BUSYBOX}"), &["sh", "train.sh"]);
        run.wait_for("will try again");
        run
    };
    drop(half_sent());
    lab.diagnosed("WaitingForFolder");
    assert_eq!(lab.pods("j", ""), [Value::Null; 0]);
    assert!(lab.list(Kind::Secret, "").iter().all(|it| it.text("metadata.ownerReferences.0.name") == "j"));
    lab.delete(Kind::TrainJob, "j");
    assert_nothing_is_left(&lab);

    let run = half_sent();
    relay.mend();
    assert_eq!(run.end().expect(0, "j is Complete"), "[rank 0] trained\n");
}

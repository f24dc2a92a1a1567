//! Tells a worker that Open MPI's mpirun lost from one that it never reached.

use super::lines::Line;

/// mpirun prints this when its own connection to a worker breaks. Open MPI 5 then ends its ranks and exits with 0.
pub(crate) const LOST_DAEMON: &str = "has lost communication with a remote daemon";
/// Open MPI 5 prints this whenever its ssh session to a worker fails, even long after the launch.
const SESSION_FAILED: &str = "daemon failed to report back";
/// The message above has this line if the failure is ssh's own, and not that of a daemon which could not start.
const SSH_FAILED: &str = "daemon exit status: 255";
/// ssh prints one of these when it cannot open a session.
const SSH_REFUSALS: [&str; 14] = [
    "ssh: ",
    "permission denied (",
    "authentication failures",
    "host key verification failed",
    "_exchange_identification",
    "banner exchange",
    "connection closed by ",
    "connection reset by ",
    "unable to negotiate with",
    "bad owner or permissions",
    "bad configuration option",
    "can't open user config file",
    "no user exists for uid",
    "request failed on channel",
];

/// True if these lines show that an ssh session ended after it had been opened, as when a worker dies in mid-run.
///
/// mpirun calls that a failed launch if it hears from ssh before it misses the worker's daemon. ssh exits with 255 in
/// both cases, but it says why if it could not open the session.
pub(super) fn lost_open_session(lines: &[Line]) -> bool {
    // A session that breaks gives the error "connection reset by peer", where a refusal names the host.
    let text = lines.iter().map(Line::lower).collect::<String>().replace(" by peer", "");
    text.contains(SESSION_FAILED)
        && text.contains(SSH_FAILED)
        && !SSH_REFUSALS.iter().any(|refusal| text.contains(refusal))
}

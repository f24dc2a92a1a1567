//! Jobs whose unfinished lines our probe ends, every 6 minutes here.

use serde_json::json;
use trainyard_api::line_ends::{DEFAULT_PROGRESS_TIMEOUT, probe};
use trainyard_api::reason::Reason::{self, NoProgress};
use trainyard_api::trainjob::State;

use crate::output::{HOUR, MINUTE};
use crate::scene::Scene;

const QUIET: (State, Option<Reason>) = (State::Running, Some(NoProgress));
const FAILED: (State, Option<Reason>) = (State::Failed, Some(NoProgress));

/// For two days from `first`, each line end brings out a bar if `draws` says so, and else an empty line.
fn probed(first: i64, draws: impl Fn(i64) -> bool) -> Scene {
    let mut scene = Scene::with_coordinator(1);
    scene.set("on-stall", "fail");
    scene.pod(0)["spec"]["containers"][0]["livenessProbe"] = json!(probe(DEFAULT_PROGRESS_TIMEOUT));
    for time in (first..48 * HOUR).step_by(360) {
        scene.print(0, [time], if draws(time) { "\n\r 1%\r 2%" } else { "\n\n" });
    }
    scene
}

#[test]
fn a_bar_is_progress_even_if_a_redraw_that_came_in_time_shows_late() {
    assert_eq!(probed(6 * MINUTE, |_| true).run_until(10 * HOUR), []);
    let changes = probed(6 * MINUTE, |time| time % (36 * MINUTE) == 6 * MINUTE).run_until(10 * HOUR);
    assert!(changes.iter().all(|(_, (state, _))| *state == State::Running), "{changes:?}");
}

#[test]
fn the_probes_own_lines_are_no_progress_so_a_hang_is_caught_one_period_late() {
    assert_eq!(probed(6 * MINUTE, |time| time <= HOUR).run_until(10 * HOUR), [(90, QUIET), (96, FAILED)]);
    assert_eq!(probed(6 * MINUTE, |_| false).run_until(10 * HOUR), [(30, QUIET), (36, FAILED)]);
}

#[test]
fn the_probes_lines_hide_no_progress_from_a_timeout_that_was_made_longer() {
    let mut scene = probed(6 * MINUTE, |time| time == 2 * HOUR);
    scene.set("progress-timeout", "20h");
    assert_eq!(scene.run_until(40 * HOUR), [(22 * 60, QUIET), (22 * 60 + 6, FAILED)]);
}

#[test]
fn a_rotated_log_that_has_only_the_probes_lines_is_silent_since_its_start() {
    let mut scene = probed(5 * HOUR, |_| false);
    scene.now = 5 * HOUR + MINUTE;
    assert_eq!(scene.run_until(10 * HOUR), [(330, QUIET), (336, FAILED)]);
}

#[test]
fn a_timeout_that_was_cut_below_the_period_waits_for_the_probe_only_after_a_bar() {
    let (mut bar, mut lines) = (probed(6 * MINUTE, |_| true), probed(6 * MINUTE, |_| false));
    lines.output().lines.get_mut("p0").unwrap().insert(2, (7 * MINUTE, "step".into()));
    for scene in [&mut bar, &mut lines] {
        scene.now = 7 * MINUTE;
        scene.set("progress-timeout", "1m");
    }
    assert!(bar.run_until(HOUR).iter().all(|(_, (state, _))| *state == State::Running));
    assert_eq!(lines.run_until(HOUR), [(8, FAILED)]);
}

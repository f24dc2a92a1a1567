//! Which tests run at the same time.

use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// More would only share the same cores. Further threads hold the tests that wait.
const MOST_TESTS: usize = 8;
const MOST_FRAMEWORKS: usize = 2;
/// How long the test harness gets to start the next test, before one that needs the whole cluster takes it.
const HEAD_START: Duration = Duration::from_millis(100);

/// What a test needs of the cluster.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Share,
    /// A share, and a core for PyTorch, JAX or pip.
    Core,
    Everything,
}

struct Tests {
    running: Vec<Need>,
    waiting: Vec<Need>,
}

static TESTS: Mutex<Tests> = Mutex::new(Tests { running: Vec::new(), waiting: Vec::new() });
static CHANGED: Condvar = Condvar::new();

impl Tests {
    /// A test that needs everything goes last, so that the cluster is not drained for each of them.
    fn has_room_for(&self, need: Need) -> bool {
        let count = |need| self.running.iter().filter(|it| **it == need).count();
        let is_open = count(Need::Everything) == 0;
        match need {
            Need::Share => is_open && self.running.len() < MOST_TESTS,
            Need::Core => is_open && count(Need::Core) < MOST_FRAMEWORKS,
            Need::Everything => self.running.is_empty() && self.waiting.iter().all(|it| *it == need),
        }
    }
}

/// A test may run until this is dropped.
pub(crate) struct Turn(pub Need);

impl Turn {
    pub fn wait_for(need: Need) -> Self {
        let mut tests = TESTS.lock();
        tests.waiting.push(need);
        loop {
            CHANGED.wait_while(&mut tests, |tests| !tests.has_room_for(need));
            if need == Need::Everything {
                CHANGED.wait_for(&mut tests, HEAD_START);
            }
            if tests.has_room_for(need) {
                break;
            }
        }
        remove_one(&mut tests.waiting, need);
        tests.running.push(need);
        Self(need)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        remove_one(&mut TESTS.lock().running, self.0);
        CHANGED.notify_all();
    }
}

fn remove_one(needs: &mut Vec<Need>, need: Need) {
    needs.swap_remove(needs.iter().position(|it| *it == need).unwrap());
}

//! Remembers the last few results of costly work. Thousands of jobs share a handful of runtimes.

use std::collections::VecDeque;

use parking_lot::Mutex;

/// Few, since one can have megabytes, and each lookup compares them all.
const CAPACITY: usize = 16;

pub struct Recent<T>(Mutex<VecDeque<T>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    /// The one that matches, or else a new one in place of that which was used longest ago.
    pub fn find_or_make<E>(&self, matches: impl Fn(&T) -> bool, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let mut items = self.0.lock();
        let item = items.iter().position(matches).and_then(|index| items.remove(index)).map_or_else(make, Ok)?;
        items.truncate(CAPACITY - 1);
        items.push_front(item.clone());
        Ok(item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_that_is_in_use_outlasts_any_number_of_others() {
        let recent = Recent::default();
        let is_known = |wanted: usize| recent.find_or_make(|it| *it == wanted, || Err(())).is_ok();
        for new in 0..100 {
            assert_eq!(recent.find_or_make(|it| *it == new, || Ok::<_, ()>(new)), Ok(new));
            assert!(is_known(0));
        }
        assert_eq!((0..100).filter(|it| is_known(*it)).count(), CAPACITY);
        assert!(is_known(99));
    }
}

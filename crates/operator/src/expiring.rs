//! A map that forgets.

use std::collections::HashMap;
use std::time::Duration;

use tokio::time::Instant;

pub struct Expiring<V>(HashMap<String, (V, Option<Instant>)>);

impl<V> Default for Expiring<V> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

fn is_alive(end: Option<Instant>) -> bool {
    end.is_none_or(|end| Instant::now() < end)
}

impl<V> Expiring<V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        self.0.get(key).filter(|(_, end)| is_alive(*end)).map(|(value, _)| value)
    }

    /// Also finds one that is past its time, if it is still there.
    pub fn remove(&mut self, key: &str) -> Option<V> {
        self.0.remove(key).map(|(value, _)| value)
    }

    pub fn insert(&mut self, key: String, value: V, lifetime: Duration) {
        // Before the map would grow, and with room to spare afterwards, so that the sweeps cost little on average.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (_, end)| is_alive(*end));
            self.0.reserve(self.0.len());
        }
        self.0.insert(key, (value, Instant::now().checked_add(lifetime)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn what_is_past_its_time_is_not_found_and_takes_no_room() {
        let mut map = Expiring::default();
        map.insert("lasting".into(), 0, Duration::MAX);
        for key in 0..1000 {
            map.insert(key.to_string(), key, Duration::from_secs(10));
            tokio::time::advance(Duration::from_secs(1)).await;
        }
        assert_eq!(["lasting", "990", "991"].map(|key| map.get(key)), [Some(&0), None, Some(&991)]);
        assert!(map.0.len() < 100);
    }
}

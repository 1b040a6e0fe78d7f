//! Whether threads pay, found by trying. For finely divided work that depends on how far apart the cores are and on
//! what else they run, which nothing but the clock can tell.

use std::time::{Duration, Instant};

/// The length of a trial. A shorter one would mostly measure the helpers waking up.
const TRIAL: Duration = Duration::from_millis(4);

/// Trials' worth of time that the winner gets before the loser is tried again. Trying costs at most its inverse.
const TENURE: u32 = 24;

/// Runs one way for a while, the other way briefly, and goes on with the faster.
pub(super) struct Pace {
    pub(super) shares: bool,
    /// The speed to beat, in steps a second, while the other way is on trial.
    rival: Option<f64>,
    started: Instant,
    length: Duration,
    steps: usize,
}

impl Pace {
    pub(super) fn new(now: Instant) -> Self {
        Self { shares: true, rival: None, started: now, length: TRIAL * TENURE / 4, steps: 0 }
    }

    pub(super) fn note(&mut self, steps: usize, now: Instant) {
        self.steps = self.steps.saturating_add(steps);
        let elapsed = now - self.started;
        if elapsed < self.length {
            return;
        }
        let speed = self.steps as f64 / elapsed.as_secs_f64();
        let (switches, rival, length) = match self.rival {
            None => (true, Some(speed), TRIAL),
            Some(rival) => (rival > speed, None, elapsed * TENURE),
        };
        *self = Self { shares: self.shares != switches, rival, started: now, length, steps: 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs for two seconds of a made-up clock, at these steps a millisecond. Returns the milliseconds that were shared.
    fn shared(pace: &mut Pace, now: &mut Instant, alone: usize, together: usize) -> usize {
        let mut millisecond = || {
            let shares = pace.shares;
            *now += Duration::from_millis(1);
            pace.note(if shares { together } else { alone }, *now);
            shares
        };
        (0..2_000).filter(|_| millisecond()).count()
    }

    #[test]
    fn the_faster_way_gets_nearly_all_the_time_even_after_the_machine_changes() {
        let mut now = Instant::now();
        let mut pace = Pace::new(now);
        assert!((1_900..1_950).contains(&shared(&mut pace, &mut now, 100, 110)));
        assert!((50..200).contains(&shared(&mut pace, &mut now, 100, 90)));
        assert!((1_800..1_950).contains(&shared(&mut pace, &mut now, 100, 110)));
    }
}

use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_secs(15);

/// Logs how far a training is, and how long it has left.
pub struct Progress {
    started: Instant,
    reported: Instant,
    first_seen: usize,
    losses: Vec<f32>,
}

impl Progress {
    pub fn new(seen: usize) -> Self {
        Self { started: Instant::now(), reported: Instant::now(), first_seen: seen, losses: Vec::new() }
    }

    pub fn step(&mut self, seen: usize, length: usize, loss: f32) {
        self.losses.push(loss);
        if self.reported.elapsed() < REPORT_EVERY && seen < length {
            return;
        }
        let rate = (seen - self.first_seen) as f64 / self.started.elapsed().as_secs_f64();
        let loss = self.losses.iter().sum::<f32>() / self.losses.len() as f32;
        let left = time_left(length.saturating_sub(seen) as f64 / rate);
        log::info!("{seen} of {length} pairs, loss {loss:.3}, {rate:.0} pairs/s, {left}");
        self.losses.clear();
        self.reported = Instant::now();
    }
}

pub fn time_left(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

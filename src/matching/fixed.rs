//! Numbers in two bytes, since a large task holds hundreds of millions of features.

/// A number between -32 and 32, in steps of about a thousandth. One beyond that is cut.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed(i16);

const STEPS: f32 = 1024.0;

impl From<f32> for Fixed {
    #[inline]
    fn from(number: f32) -> Self {
        Self((number * STEPS + 0.5_f32.copysign(number)) as i16)
    }
}

impl Fixed {
    #[inline]
    pub fn get(self) -> f32 {
        f32::from(self.0) / STEPS
    }
}

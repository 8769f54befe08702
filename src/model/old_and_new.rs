//! The two sides of a comparison.

/// Something as it was approved, and as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OldAndNew<T> {
    pub old: T,
    pub new: T,
}

impl<T> OldAndNew<T> {
    pub fn as_ref(&self) -> OldAndNew<&T> {
        OldAndNew {
            old: &self.old,
            new: &self.new,
        }
    }

    /// Converts both sides, the old one first.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> OldAndNew<U> {
        OldAndNew {
            old: convert(self.old),
            new: convert(self.new),
        }
    }
}

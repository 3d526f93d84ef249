//! Sets as sorted vectors.

pub fn as_set<T: Ord>(mut members: Vec<T>) -> Vec<T> {
    members.sort_unstable();
    members.dedup();
    members.shrink_to_fit();
    members
}

/// The members of `a` that the sorted `b` has too.
pub fn shared<'a, T: Ord>(a: &'a [T], b: &'a [T]) -> impl Iterator<Item = &'a T> {
    a.iter().filter(|member| b.binary_search(member).is_ok())
}

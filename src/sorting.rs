//! One sort for every type. The standard library's is copied for each, which an embedded diagram's download cannot afford.

use std::cmp::Ordering;

/// The positions in their sorted order.
#[inline(never)]
fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..length).all(|position| compare(position - 1, position).is_le()) {
        return Vec::new();
    }
    let mut positions: Vec<usize> = (0..length).collect();
    positions.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    positions
}

/// Stable sorting.
pub trait Arrange<T> {
    /// Sorts by a comparison.
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Sorts by a key.
    fn arrange<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources =
            order(self.len(), &|a, b| self.get(a).zip(self.get(b)).map_or(Ordering::Equal, |(a, b)| compare(a, b)));
        // Each cycle of the permutation is walked once.
        for start in 0..sources.len() {
            let mut position = start;
            while let Some(source) = sources
                .get_mut(position)
                .map(|source| std::mem::replace(source, start))
                .filter(|&source| source > start)
            {
                self.swap(position, source);
                position = source;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_sort() {
        for seed in 0..200 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut ours: Vec<_> = (0..rng.u32(..40)).map(|number| (rng.u32(..9), number)).collect();
            let mut expected = ours.clone();
            ours.arrange(|pair| pair.0);
            expected.sort_by_key(|pair| pair.0);
            assert_eq!(ours, expected);
        }
    }
}

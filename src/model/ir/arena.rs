//! A list that other items refer to by position.

use std::ops::{Index, IndexMut};

/// A position past its end gives a spare item, so that a damaged reference cannot panic.
#[derive(Clone, Debug, Default)]
pub struct Arena<T> {
    items: Vec<T>,
    spare: T,
}

impl<T: Default> Arena<T> {
    pub fn filled(length: usize) -> Self {
        std::iter::repeat_with(T::default).take(length).collect()
    }

    pub fn add(&mut self, item: T) -> usize {
        self.items.push(item);
        self.items.len() - 1
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn ids(&self) -> std::ops::Range<usize> {
        0..self.items.len()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.items.iter()
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.items.iter_mut()
    }
}

impl<T: Default> FromIterator<T> for Arena<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), spare: T::default() }
    }
}

impl<T> Index<usize> for Arena<T> {
    type Output = T;

    fn index(&self, id: usize) -> &T {
        self.items.get(id).unwrap_or(&self.spare)
    }
}

impl<T> IndexMut<usize> for Arena<T> {
    fn index_mut(&mut self, id: usize) -> &mut T {
        self.items.get_mut(id).unwrap_or(&mut self.spare)
    }
}

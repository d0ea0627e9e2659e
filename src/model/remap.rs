//! Finds the vertices that are equal.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Sorts vertices into groups of equals.
pub struct VertexRemap {
    /// The first vertex of each group, in the order given.
    pub unique: Vec<u32>,
    /// For each vertex given, the index of its group.
    pub group_of: Vec<u32>,
}

impl VertexRemap {
    /// The memory that one vertex takes in the two lists, and in the hash table while they are made.
    pub const BYTES_PER_VERTEX: usize = 20;

    /// Groups the vertices that have equal keys. No key is stored, so a key may borrow any amount of data.
    pub fn new<Key: Hash + Eq>(vertices: &[u32], key_of: impl Fn(usize) -> Key) -> Self {
        let hasher = RandomState::default();
        let mut groups = HashTable::<u32>::with_capacity(vertices.len());
        let mut unique: Vec<u32> = Vec::new();
        let mut group_of = Vec::with_capacity(vertices.len());
        for &vertex in vertices {
            let key = key_of(vertex as usize);
            let key_of_group = |&group: &u32| key_of(unique[group as usize] as usize);
            let entry = groups.entry(
                hasher.hash_one(&key),
                |group| key_of_group(group) == key,
                |group| hasher.hash_one(key_of_group(group)),
            );
            let group = *entry.or_insert(unique.len() as u32).get();
            if group as usize == unique.len() {
                unique.push(vertex);
            }
            group_of.push(group);
        }
        Self { unique, group_of }
    }
}

/// Floats as part of a key, with -0 equal to 0.
pub fn key_bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}

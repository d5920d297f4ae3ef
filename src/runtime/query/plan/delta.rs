//! Packs a snapshot as its difference from the one that the plan starts with.
//!
//! A packed snapshot is its length in words, and then an entry for each word that differs. An entry
//! is a byte that says how many equal words come first and how many bytes follow, and then the low
//! bytes of the two words' exclusive or. Equal snapshots pack to equal bytes.

const WORD: usize = size_of::<u64>();
/// The low bits of an entry's first byte hold the number of bytes that follow, less one.
const WIDTH_BITS: u32 = 3;
/// An entry with this gap only skips so many words, and no bytes follow.
const LONG_GAP: usize = 31;

/// `snapshot` is of whole words, and `base` is at least as long.
pub(super) fn pack(base: &[u8], snapshot: &[u8], out: &mut Vec<u8>) {
    let (words, base) = (snapshot.as_chunks::<WORD>().0, base.as_chunks::<WORD>().0);
    out.clear();
    out.extend_from_slice(&(words.len() as u32).to_le_bytes());
    let mut next = 0;
    for (index, (word, old)) in words.iter().zip(base).enumerate() {
        let difference = u64::from_le_bytes(*word) ^ u64::from_le_bytes(*old);
        if difference == 0 {
            continue;
        }
        while index - next >= LONG_GAP {
            out.push((LONG_GAP << WIDTH_BITS) as u8);
            next += LONG_GAP;
        }
        let unused = difference.leading_zeros() as usize / 8;
        out.push(((index - next) << WIDTH_BITS | (WORD - 1 - unused)) as u8);
        // A copy of fixed size is much quicker than one of just the bytes that are needed.
        out.extend_from_slice(&difference.to_le_bytes());
        out.truncate(out.len() - unused);
        next = index + 1;
    }
}

pub(super) fn unpack(base: &[u8], packed: &[u8], out: &mut Vec<u8>) {
    let (words, mut entries) = packed.split_first_chunk().expect("it starts with its length");
    out.clear();
    out.extend_from_slice(&base[..u32::from_le_bytes(*words) as usize * WORD]);
    let mut at = 0;
    while let Some((&head, rest)) = entries.split_first() {
        let gap = usize::from(head >> WIDTH_BITS);
        at += gap * WORD;
        entries = rest;
        if gap < LONG_GAP {
            let width = usize::from(head % (1 << WIDTH_BITS)) + 1;
            // To read a whole word and mask it is much quicker than to read just its bytes.
            let difference = match rest.first_chunk() {
                Some(word) => u64::from_le_bytes(*word) & u64::MAX >> (8 * (WORD - width)),
                None => rest[..width].iter().rfold(0, |word, byte| word << 8 | u64::from(*byte)),
            };
            let word = out[at..].first_chunk_mut().expect("a snapshot has whole words");
            *word = (u64::from_le_bytes(*word) ^ difference).to_le_bytes();
            (at, entries) = (at + WORD, &rest[width..]);
        }
    }
}

#[test]
fn unpacking_gives_back_a_change_to_any_byte() {
    let base: Vec<u8> = (0..100 * WORD).map(|at| at as u8).collect();
    let (mut packed, mut unpacked) = (Vec::new(), Vec::new());
    for changed in 0..90 * WORD {
        let mut snapshot = base[..90 * WORD].to_vec();
        snapshot[changed] ^= 0x81;
        snapshot[changed * 7 % (90 * WORD)] ^= 0x10;
        pack(&base, &snapshot, &mut packed);
        unpack(&base, &packed, &mut unpacked);
        assert_eq!(unpacked, snapshot);
        assert!(packed.len() <= 24);
    }
}

//! "Lists" and "Sets and maps" in `docs/builtins.md`.

use std::collections::BTreeMap;

use super::Interpreter;
use super::errors::{Flow, in_item, require};
use super::numbers::{add, fitting};
use super::values::Value;
use crate::program::Expr;

pub(super) fn checked_index(index: i64, length: usize) -> Flow<usize> {
    require((0..length as i64).contains(&index), "index-out-of-range").map(|()| index as usize)
}

/// A number of items, where a negative one counts as 0.
pub(super) fn amount(number: i64) -> usize {
    usize::try_from(number).unwrap_or(0)
}

pub(super) fn without(items: &[Value], index: i64) -> Flow<Vec<Value>> {
    let index = checked_index(index, items.len())?;
    Ok([&items[..index], &items[index + 1..]].concat())
}

pub(super) fn enumerate(items: &[Value], from: i64) -> Flow<Vec<Value>> {
    let numbered = (0..).zip(items).map(|(index, item)| {
        Ok(Value::compound([add(from, index).map_err(in_item)?.into(), item.clone()]))
    });
    numbered.collect()
}

pub(super) fn chunks(items: &[Value], size: i64) -> Flow<Vec<Vec<Value>>> {
    require(size > 0, "bad-size")?;
    Ok(items.chunks(amount(size)).map(<[Value]>::to_vec).collect())
}

pub(super) fn transposed(rows: &[Value]) -> Flow<Vec<Vec<Value>>> {
    let width = rows.first().map_or(0, Value::size);
    require(rows.iter().all(|row| row.size() == width), "ragged-rows")?;
    Ok((0..width).map(|col| rows.iter().map(|row| row.list()[col].clone()).collect()).collect())
}

pub(super) fn tally(items: &[Value]) -> BTreeMap<Value, Value> {
    let mut counts = BTreeMap::new();
    for item in items {
        let count = counts.entry(item.clone()).or_insert(Value::Int(0));
        *count = Value::Int(count.int() + 1);
    }
    counts
}

impl Interpreter<'_> {
    pub(super) fn count(&mut self, list: &Expr) -> Flow<i64> {
        match self.evaluate_if_range(list)? {
            Some(range) => {
                fitting((i128::from(*range.end()) - i128::from(*range.start()) + 1).max(0))
            }
            None => Ok(self.evaluate(list)?.size() as i64),
        }
    }

    /// Collects items of which there may be too many.
    pub(super) fn gather(&mut self, items: impl Iterator<Item = Value>) -> Flow<Value> {
        items.map(|item| self.spend(1).map(|()| item)).collect::<Flow<Vec<_>>>().map(Value::from)
    }

    /// Where an item first stands. It is worked out after the list, as the second argument.
    pub(super) fn position_in(
        &mut self,
        list: &Expr,
        sought: impl FnOnce(&mut Self) -> Flow<Value>,
    ) -> Flow<Option<usize>> {
        let (items, sought) = (self.walk(list)?, sought(self)?);
        for (index, item) in items.enumerate() {
            self.spend(1)?;
            if item == sought {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    pub(super) fn repeated<T: Clone>(&mut self, items: &[T], times: i64) -> Flow<Vec<T>> {
        let length = items.len().saturating_mul(amount(times));
        self.spend(length)?;
        Ok(items.iter().cycle().take(length).cloned().collect())
    }

    pub(super) fn combinations(&mut self, items: &[Value], k: i64) -> Flow<Vec<Vec<Value>>> {
        self.choices(items, k, |taken, next| taken.last().is_none_or(|&last| last < next))
    }

    pub(super) fn subsets(&mut self, items: &[Value]) -> Flow<Vec<Vec<Value>>> {
        let by_size = (0..=items.len() as i64).map(|k| self.combinations(items, k));
        Ok(by_size.collect::<Flow<Vec<_>>>()?.concat())
    }

    pub(super) fn permutations(&mut self, items: &[Value], k: i64) -> Flow<Vec<Vec<Value>>> {
        self.choices(items, k, |taken, next| !taken.contains(&next))
    }

    fn choices(
        &mut self,
        items: &[Value],
        k: i64,
        may_follow: fn(&[usize], usize) -> bool,
    ) -> Flow<Vec<Vec<Value>>> {
        if !(0..=items.len() as i64).contains(&k) {
            return Ok(Vec::new());
        }
        self.sequences(&vec![items; amount(k)], may_follow)
    }

    pub(super) fn product(&mut self, lists: &[Value]) -> Flow<Vec<Vec<Value>>> {
        self.sequences(&lists.iter().map(Value::list).collect::<Vec<_>>(), |_, _| true)
    }

    /// Every way to take one item from each list, the last changing fastest, in which each index
    /// may follow those taken before it.
    fn sequences(
        &mut self,
        lists: &[&[Value]],
        may_follow: fn(&[usize], usize) -> bool,
    ) -> Flow<Vec<Vec<Value>>> {
        let mut sequences = vec![Vec::new()];
        for list in lists {
            let mut longer = Vec::new();
            for taken in &sequences {
                self.spend(list.len() * (taken.len() + 1))?;
                let indices = (0..list.len()).filter(|&next| may_follow(taken, next));
                longer.extend(indices.map(|next| [taken, &[next][..]].concat()));
            }
            sequences = longer;
        }
        let items = |indices: Vec<usize>| {
            lists.iter().zip(indices).map(|(list, index)| list[index].clone()).collect()
        };
        Ok(sequences.into_iter().map(items).collect())
    }
}

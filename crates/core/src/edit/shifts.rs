//! Following an index through many insertions and removals, in logarithmic time.

/// What some changes do to a list: from each index on, what is added to it, or `None` where items are gone.
#[derive(Clone, Debug)]
pub(super) struct Shift(Vec<(i64, Option<i64>)>);

impl Shift {
    pub fn starting_at(first: i64, by: i64) -> Self {
        Self(vec![(i64::MIN, Some(0)), (first, Some(by))])
    }

    pub fn removing(index: i64) -> Self {
        Self(vec![(i64::MIN, Some(0)), (index, None), (index.saturating_add(1), Some(0))])
    }

    pub fn of_table(indices: &[Option<usize>]) -> Self {
        let listed = (0..).zip(indices).map(|(old, new)| (old, new.map(|new| new as i64 - old)));
        let mut runs: Vec<_> =
            [(i64::MIN, Some(0))].into_iter().chain(listed).chain([(indices.len() as i64, Some(0))]).collect();
        runs.dedup_by_key(|run| run.1);
        Self(runs)
    }

    fn run_of(&self, index: i64) -> usize {
        self.0.partition_point(|&(start, _)| start <= index) - 1
    }

    fn follow(&self, index: i64) -> Option<i64> {
        self.0[self.run_of(index)].1.map(|by| index + by)
    }

    fn then(&self, later: &Self) -> Self {
        let mut runs = Vec::new();
        let ends = self.0[1..].iter().map(|run| run.0).chain([i64::MAX]);
        for (&(start, by), end) in self.0.iter().zip(ends) {
            let Some(by) = by else {
                runs.push((start, None));
                continue;
            };
            let met = later.0[later.run_of(start.saturating_add(by))..].iter();
            let mut moved_back = met.map(|&(from, more)| (from.saturating_sub(by), more.map(|more| by + more)));
            runs.extend(moved_back.next().map(|(_, by)| (start, by)));
            runs.extend(moved_back.take_while(|&(from, _)| from < end));
        }
        Self(runs)
    }
}

/// The changes to one list, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Shifts {
    times: Vec<usize>,
    /// Each change alone, then each pair of them as one, then each four, and so on.
    levels: Vec<Vec<Shift>>,
    has_moves: bool,
}

impl Shifts {
    pub fn push(&mut self, time: usize, mut shift: Shift) {
        self.times.push(time);
        self.has_moves |= shift.0.iter().any(|run| run.1.is_some_and(|by| by != 0));
        for level in &mut self.levels {
            level.push(shift);
            match &level[level.len() & !1..] {
                [] => shift = level[level.len() - 2].then(&level[level.len() - 1]),
                _ => return,
            }
        }
        self.levels.push(vec![shift]);
    }

    /// Whether any item has had another index, and not only been removed.
    pub fn has_moves(&self) -> bool {
        self.has_moves
    }

    /// What the changes from a time on make of an index.
    pub fn follow_since(&self, time: usize, mut index: i64) -> Option<i64> {
        let mut done = self.times.partition_point(|&earlier| earlier < time);
        while done < self.times.len() {
            let level = done.trailing_zeros().min((self.times.len() - done).ilog2());
            index = self.levels[level as usize][done >> level].follow(index)?;
            done += 1 << level;
        }
        Some(index)
    }
}

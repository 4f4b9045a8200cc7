//! Follows a line through an edit of its file.

/// The line of `new` that stands where `line` of `old` did.
pub fn follow_line(old: &str, new: &str, line: u32) -> u32 {
    let [old, new] = [old, new].map(|it| Vec::from_iter(it.lines().map(str::trim)));
    let at = line.saturating_sub(1) as usize;
    let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let ends = old.iter().rev().zip(new.iter().rev());
    let same_end = ends.take_while(|(a, b)| a == b).count();
    let found = if at < same_start || at >= old.len() {
        at
    } else if old.len() - at <= same_end {
        new.len() - (old.len() - at)
    } else {
        let changed = same_start..new.len().saturating_sub(same_end);
        // The line itself may have been edited.
        let likeness = |it: &usize| (strsim::sorensen_dice(old[at], new[*it]) * 100.0) as u32;
        let best = changed.min_by_key(|it| (100 - likeness(it), it.abs_diff(at)));
        best.unwrap_or(same_start)
    };
    found as u32 + 1
}

#[cfg(test)]
mod tests {
    use super::follow_line;

    #[test]
    fn a_line_is_followed_past_lines_that_come_and_go_and_through_its_own_edit() {
        let old = "local a = 1\nlocal share = a * 10\nreturn share\nend";
        let lines = |new: &str| [1, 2, 3, 4].map(|it| follow_line(old, new, it));
        assert_eq!(lines(old), [1, 2, 3, 4]);
        assert_eq!(lines(&format!("-- new\n\n{old}")), [3, 4, 5, 6]);
        assert_eq!(lines("local a = 1\nreturn share\nend"), [1, 2, 2, 3]);
        let edited = "-- new\nlocal a = 1\nprint(a)\nlocal share = a * 100\nreturn share\nend";
        assert_eq!(lines(edited), [2, 4, 5, 6]);
    }
}

//! Finds the cycles of a directed graph, without recursion.

/// Visits the strongly connected components that the roots reach, each after those that it leads
/// to. The nodes are numbered below `nodes`. This is Tarjan's algorithm.
pub(crate) fn each_component<Successors: Iterator<Item = usize>>(
    nodes: usize,
    roots: impl IntoIterator<Item = usize>,
    successors: impl Fn(usize) -> Successors,
    mut visit: impl FnMut(&[usize]),
) {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // For a node on the stack, the least height on it that the node can reach.
    let mut low = vec![UNSEEN; nodes];
    let (mut stack, mut path) = (Vec::new(), Vec::new());
    for root in roots {
        if low[root] != UNSEEN {
            continue;
        }
        stack.push(root);
        low[root] = stack.len();
        path.push((root, stack.len(), successors(root)));
        while let Some((node, height, rest)) = path.last_mut() {
            let (node, height) = (*node, *height);
            match rest.next() {
                Some(next) if low[next] == UNSEEN => {
                    stack.push(next);
                    low[next] = stack.len();
                    path.push((next, stack.len(), successors(next)));
                }
                Some(next) => low[node] = low[node].min(low[next]),
                None => {
                    path.pop();
                    if low[node] == height {
                        visit(&stack[height - 1..]);
                        stack.drain(height - 1..).for_each(|member| low[member] = DONE);
                    } else if let Some(&(parent, ..)) = path.last() {
                        low[parent] = low[parent].min(low[node]);
                    }
                }
            }
        }
    }
}

/// The same components as a list, for a graph that is stored as lists of successors.
pub(crate) fn components(
    edges: &[Vec<usize>],
    roots: impl Iterator<Item = usize>,
) -> Vec<Vec<usize>> {
    let mut components = Vec::new();
    let keep = |members: &[usize]| components.push(members.iter().rev().copied().collect());
    each_component(edges.len(), roots, |node| edges[node].iter().copied(), keep);
    components
}

#[cfg(test)]
mod tests {
    use super::components;

    #[test]
    fn a_cycle_is_one_component_and_comes_after_what_it_leads_to() {
        let edges = [vec![1], vec![2, 3], vec![1], vec![3], vec![0]];
        assert_eq!(components(&edges, 0..5), [vec![3], vec![2, 1], vec![0], vec![4]]);
    }
}

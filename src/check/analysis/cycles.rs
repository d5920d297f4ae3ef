//! Finds the cycles of a graph, without recursion.

/// The strongly connected components that the roots reach, each after those that it leads to.
/// This is Tarjan's algorithm.
pub(super) fn components(
    edges: &[Vec<usize>],
    roots: impl Iterator<Item = usize>,
) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // For a node on the stack, the least height on it that the node can reach.
    let mut low = vec![UNSEEN; edges.len()];
    let (mut stack, mut components) = (Vec::new(), Vec::new());
    for root in roots {
        if low[root] != UNSEEN {
            continue;
        }
        stack.push(root);
        low[root] = stack.len();
        let mut path = vec![(root, stack.len(), edges[root].iter())];
        while let Some((node, height, rest)) = path.last_mut() {
            let (node, height) = (*node, *height);
            match rest.next() {
                Some(&next) if low[next] == UNSEEN => {
                    stack.push(next);
                    low[next] = stack.len();
                    path.push((next, stack.len(), edges[next].iter()));
                }
                Some(&next) => low[node] = low[node].min(low[next]),
                None => {
                    path.pop();
                    if low[node] == height {
                        let component: Vec<_> = stack.drain(height - 1..).rev().collect();
                        component.iter().for_each(|&member| low[member] = DONE);
                        components.push(component);
                    } else if let Some(&(parent, ..)) = path.last() {
                        low[parent] = low[parent].min(low[node]);
                    }
                }
            }
        }
    }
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

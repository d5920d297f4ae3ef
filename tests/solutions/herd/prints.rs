// Prints the grass on standard error after each round, as a list of lists on one line.
fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = text.split_whitespace().map(|word| word.parse::<usize>().unwrap());
    let mut next = || numbers.next().unwrap();
    let (n, m, rounds) = (next(), next(), next());
    let mut grass: Vec<Vec<_>> = (0..n).map(|_| (0..n).map(|_| next()).collect()).collect();
    let mut flock: Vec<_> = (0..m).map(|_| (next() - 1, next() - 1, next(), 0)).collect();
    for t in 1..=rounds {
        for (r, c, way, fed) in &mut flock {
            let (y, x) = (r.wrapping_add_signed([-1, 0, 1, 0][*way]), c.wrapping_add_signed([0, 1, 0, -1][*way]));
            if y < n && x < n { (*r, *c) = (y, x) } else { *way ^= 2 }
            *fed += grass[*r][*c];
            grass[*r][*c] = 0;
        }
        eprintln!("round {t}: {grass:?}");
    }
    println!("{}", flock.iter().map(|it| it.3.to_string()).collect::<Vec<_>>().join(" "));
}

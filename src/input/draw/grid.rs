//! Makes the fresh choices for a grid: a background, a mix of other symbols at some density,
//! perhaps in clusters or within a border, and as many of a symbol as the assumptions are known to
//! want.
//!
//! The weights and percentages here are heuristics. Changing one changes what every seed draws.

use super::random::{Random, default_limits};
use crate::input::spec::{
    Alphabet, GridFace, GridSpec, Limits, Quota, Role, placing_of, placing_symbol,
};
use crate::input::tape::unflatten;

/// The characters of a grid that may hold any.
const CHARACTERS: &[u8] = b".#ab";
/// A range of numbers that is wider than this is sampled, rather than listed.
const LISTED_NUMBERS: i64 = 12;

/// A number of cells that are set aside for certain symbols.
struct Reservation {
    symbols: Vec<i64>,
    cells: Limits,
}

/// The symbols of one face in reading order. Only the `reserved_face` of a layer gets the
/// reservations.
pub(super) fn draw(
    random: &mut Random,
    grid: &GridSpec,
    face: &GridFace,
    reserved_face: usize,
) -> Vec<i64> {
    let count: usize = face.extent.iter().product();
    let mut reservations = reservations(random, grid, face, count);
    let mut symbols = palette(random, grid, face.limits);
    let is_capped = |symbol: &i64| {
        let caps = |quota: &Quota| quota.symbols.holds(*symbol) && quota.cells.high < count as i64;
        face.quotas.iter().any(caps)
            || placing_of(*symbol).is_some_and(|index| grid.placings[index].name.is_some())
    };
    symbols.retain(|symbol| !is_capped(symbol));
    let plain = grid.plain(face.limits);
    if symbols.is_empty() {
        symbols.push(plain);
    }
    let usual = symbols.contains(&plain) && random.percent(70);
    let background = if usual { plain } else { random.one_of(&symbols) };
    let mut mix = Vec::new();
    for &symbol in symbols.iter().filter(|&&symbol| symbol != background) {
        // Each other symbol is left out, or is rare, or joins the mix with some weight.
        match random.below(10) {
            0 => {}
            1 if symbols.len() > 2 => {
                reservations.push(Reservation { symbols: vec![symbol], cells: Limits::new(1, 2) });
            }
            weight => mix.extend(std::iter::repeat_n(symbol, [1, 1, 2, 5][weight % 4])),
        }
    }
    let mut cells = fill(random, grid, face, background, &mix);
    for cell in cells.iter_mut().filter(|cell| is_capped(cell)) {
        *cell = background;
    }
    let [_, rows, columns] = face.extent;
    let bordered = rows.min(columns) > 2 && random.percent(15);
    let on_border = |index: usize| {
        let [_, row, column] = unflatten(index, face.extent);
        bordered && (row % (rows - 1) == 0 || column % (columns - 1) == 0)
    };
    if bordered {
        symbols.retain(|&symbol| placing_of(symbol).is_none());
        let wall = if symbols.is_empty() { plain } else { random.one_of(&symbols) };
        (0..count).filter(|&index| on_border(index)).for_each(|index| cells[index] = wall);
    }
    if face.index == reserved_face && !reservations.is_empty() {
        let mut free: Vec<usize> = (0..count).filter(|&index| !on_border(index)).collect();
        for reservation in reservations {
            for _ in 0..random.within(reservation.cells).min(free.len() as i64) {
                cells[free.swap_remove(random.below(free.len()))] =
                    random.one_of(&reservation.symbols);
            }
        }
    }
    cells
}

/// Whether a face that got the reservations lacks a symbol that the play looks for, though the grid
/// has a code for it. A small face, or one within a border, may have had too few cells.
pub(super) fn lacks_room(cells: &[i64], grid: &GridSpec, face: &GridFace) -> bool {
    face.quotas.iter().filter(|quota| quota.is_of_play).any(|quota| {
        let has_code = grid.codebook.entries().iter().any(|entry| quota.symbols.holds(entry.1))
            || grid.alphabet.has_numbers() && !quota.symbols.overlap(face.limits).is_empty();
        has_code && !cells.iter().any(|&symbol| quota.symbols.holds(symbol))
    })
}

/// One cell for each named piece, and the cells that each quota asks for.
fn reservations(
    random: &mut Random,
    grid: &GridSpec,
    face: &GridFace,
    count: usize,
) -> Vec<Reservation> {
    let mut reservations = Vec::new();
    for (index, placing) in grid.placings.iter().enumerate() {
        let namesakes =
            (0..grid.placings.len()).filter(|&it| grid.placings[it].name == placing.name);
        if placing.name.is_some() && namesakes.clone().next() == Some(index) {
            let symbols = namesakes.map(placing_symbol).collect();
            reservations.push(Reservation { symbols, cells: Limits::new(1, 1) });
        }
    }
    for quota in &face.quotas {
        let codes = grid.codebook.entries().iter().map(|entry| entry.1);
        let mut symbols: Vec<i64> = codes.filter(|&symbol| quota.symbols.holds(symbol)).collect();
        let numbers = quota.symbols.overlap(face.limits);
        if grid.alphabet.has_numbers() && !numbers.is_empty() {
            symbols.push(random.within(numbers));
        }
        let spare = if quota.cells.high < count as i64 { count as i64 / 3 } else { 0 };
        if !symbols.is_empty() && !quota.cells.is_empty() {
            reservations.push(Reservation { symbols, cells: quota.cells.lowest(spare) });
        }
    }
    reservations
}

/// The symbols that this draw may use.
fn palette(random: &mut Random, grid: &GridSpec, limits: Limits) -> Vec<i64> {
    let mut symbols: Vec<i64> = grid.codebook.entries().iter().map(|entry| entry.1).collect();
    let limits = drawable(limits);
    match grid.alphabet {
        Alphabet::Codes => {}
        Alphabet::Characters => symbols.extend(CHARACTERS.iter().map(|&byte| i64::from(byte))),
        _ if limits.width() <= LISTED_NUMBERS && random.percent(60) => {
            symbols.extend(limits.low..=limits.high);
        }
        _ => {
            let plain = limits.nearest(0);
            let near = Limits::new(plain, limits.high).lowest(random.one_of(&[2, 4, 10, 100]));
            let range = random.one_of(&[near, limits]);
            symbols.push(plain);
            symbols.extend((0..=random.below(5)).map(|_| random.within(range)));
            symbols.extend(random.percent(30).then_some(limits.high));
        }
    }
    symbols.retain(|&symbol| {
        !grid.alphabet.has_numbers() || grid.codebook.of_number(symbol).is_none()
    });
    symbols
}

fn drawable(limits: Limits) -> Limits {
    if limits == Limits::ANY { default_limits(Role::Value) } else { limits }
}

/// Scatters the `mix` over the `background`. In a cluster, a cell copies the one before or above
/// it.
fn fill(
    random: &mut Random,
    grid: &GridSpec,
    face: &GridFace,
    background: i64,
    mix: &[i64],
) -> Vec<i64> {
    let (count, columns) = (face.extent.iter().product(), face.extent[2]);
    let limits = drawable(face.limits);
    let wide = grid.alphabet.has_numbers() && limits.width() > 2;
    let densities: &[usize] =
        if wide { &[20, 50, 70, 85, 100, 100] } else { &[5, 10, 20, 30, 40, 50, 70, 90] };
    let density = random.one_of(densities);
    let clustering = random.one_of(&[0, 0, 0, 30, 60]);
    let spread = wide && random.percent(50);
    let range = limits.lowest(random.one_of(&[10, 100, i64::MAX, i64::MAX]));
    let mut cells = Vec::with_capacity(count);
    for index in 0..count {
        let symbol = if clustering > 0 && index > columns && random.percent(clustering) {
            cells[index - random.one_of(&[1, columns])]
        } else if !random.percent(density) {
            background
        } else if spread && random.percent(95) {
            let number = random.within(range);
            if grid.codebook.of_number(number).is_some() { background } else { number }
        } else if mix.is_empty() {
            background
        } else {
            random.one_of(mix)
        };
        cells.push(symbol);
    }
    cells
}

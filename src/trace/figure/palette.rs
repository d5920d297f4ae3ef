//! The colours, which are read from the player's style sheets. Its twin is `Palette` in
//! `player/palette.js`.

use std::fmt;
use std::sync::LazyLock;

use crate::trace::event::{Role, ValueLook};

const SHEETS: [&str; 2] =
    [include_str!("../player/colors.css"), include_str!("../player/looks.css")];
const RAMP_STEPS: usize = 48;
/// The colours that a rules file can name, each with the hue that could be taken for it.
const LIKE_HUES: [(&str, usize); 9] = [
    ("red", 3),
    ("orange", 1),
    ("yellow", 1),
    ("green", 2),
    ("cyan", 5),
    ("blue", 0),
    ("purple", 4),
    ("pink", 6),
    ("brown", 1),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rgb(pub [u8; 3]);

impl Rgb {
    pub fn mix(self, to: Self, share: f64) -> Self {
        Self([0, 1, 2].map(|channel| {
            let (from, to) = (f64::from(self.0[channel]), f64::from(to.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }

    /// The light theme's value of a property of the style sheets.
    fn of(property: &str) -> Option<Self> {
        let declaration = format!("--{property}: var(--light, #");
        let (_, value) = SHEETS.iter().find_map(|sheet| sheet.split_once(&declaration))?;
        let [_, red, green, blue] = u32::from_str_radix(value.get(..6)?, 16).ok()?.to_be_bytes();
        Some(Self([red, green, blue]))
    }

    /// A colour that a rules file names.
    pub fn named(name: Option<&str>) -> Option<Self> {
        Self::of(&format!("colour-{}", name?))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

/// A fill, and the colour of what is written on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Paint {
    pub fill: Rgb,
    pub ink: Rgb,
}

impl From<Rgb> for Paint {
    /// With whichever of black and white can be read on it.
    fn from(fill: Rgb) -> Self {
        let [red, green, blue] = fill.0.map(f64::from);
        let is_bright = 0.299 * red + 0.587 * green + 0.114 * blue > 138.0;
        Self { fill, ink: Rgb(if is_bright { [0x17, 0x1a, 0x23] } else { [0xff; 3] }) }
    }
}

/// Shades that run through three colours.
#[derive(Clone, Copy)]
pub(super) struct Ramp([Rgb; 3]);

impl Ramp {
    /// `share` is from 0 to 1.
    pub fn along(self, share: f64) -> Paint {
        let ([low, middle, high], last) = (self.0, (RAMP_STEPS - 1) as f64);
        let share = 2.0 * (share.clamp(0.0, 1.0) * last).round() / last;
        if share < 1.0 { low.mix(middle, share) } else { middle.mix(high, share - 1.0) }.into()
    }
}

pub(super) struct Palette {
    pub page: Rgb,
    pub cell: Rgb,
    pub grid: Rgb,
    pub ink: Rgb,
    pub faint: Rgb,
    pub wall: Rgb,
    pub route: Rgb,
    hues: [Rgb; 8],
    pub heat: Ramp,
    pub cold: Ramp,
    pub reach: Ramp,
}

pub(super) static PALETTE: LazyLock<Palette> = LazyLock::new(|| {
    let read = |name: &str| Rgb::of(name).expect("the player's style sheets have the colour");
    let ramp = |name| Ramp([0, 1, 2].map(|stop| read(&format!("{name}-{stop}"))));
    Palette {
        page: read("page"),
        cell: read("cell"),
        grid: read("grid"),
        ink: read("ink"),
        faint: read("faint"),
        wall: read("wall"),
        route: read("route"),
        hues: std::array::from_fn(|index| read(&format!("hue-{index}"))),
        heat: ramp("heat"),
        cold: ramp("cold"),
        reach: ramp("reach"),
    }
});

impl Palette {
    /// A ramp of one colour, from faint to full.
    pub fn shades(&self, color: Rgb) -> Ramp {
        Ramp([self.cell.mix(color, 0.22), self.cell.mix(color, 0.62), color.mix(self.ink, 0.15)])
    }

    /// `avoided` are the names of colours that other things have.
    pub fn hue(&self, index: i64, avoided: &[&str]) -> Rgb {
        let is_taken = |hue| LIKE_HUES.iter().any(|it| it.1 == hue && avoided.contains(&it.0));
        let free: Vec<_> = (0..self.hues.len()).filter(|hue| !is_taken(*hue)).collect();
        self.hues[free[index.rem_euclid(free.len() as i64) as usize]]
    }

    pub fn wash(&self, index: i64, avoided: &[&str]) -> Paint {
        let hue = self.hue(index + 1, avoided);
        Paint { fill: self.cell.mix(hue, 0.36), ink: hue.mix(self.ink, 0.4) }
    }

    /// The fill of a cell whose value has a named colour or a role.
    pub fn cell_fill(&self, stated: &ValueLook) -> Option<Paint> {
        let fill = match (Rgb::named(stated.look.color), stated.role) {
            (color, Some(Role::Wall)) => color.map_or(self.wall, |it| it.mix(self.wall, 0.35)),
            (None, Some(Role::Void)) => self.page,
            (None, _) => return None,
            (Some(color), _) if matches!(stated.look.color, Some("black" | "white")) => color,
            (Some(color), Some(Role::Ground)) => self.cell.mix(color, 0.28),
            (Some(color), _) => self.cell.mix(color, 0.8),
        };
        Some(fill.into())
    }
}

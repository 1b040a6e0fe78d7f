//! The definition and the theorems, as plainly as they can be written.

use crate::{claim, with};
use serde_json::{Value, json};

/// A way to move: the tokens taken, the heaps left, and whether those must differ.
type Move = (usize, usize, bool);

pub struct Game {
    rule: String,
    moves: Vec<Move>,
    pub values: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Space {
    pub mask: usize,
    pub parity: Option<usize>,
    pub depth: usize,
}

impl Space {
    fn is_rare(&self, heap: usize, value: usize) -> bool {
        let ones = (value & self.mask).count_ones() as usize;
        (ones + self.parity.map_or(0, |parity| (heap ^ parity) & 1)) & 1 == 0
    }
}

impl Game {
    pub fn new(rule: &str, len: usize) -> Self {
        let mut moves = vec![];
        if let Some(list) = rule.strip_prefix("sub:") {
            for member in list.split(',').map(|member| member.parse().unwrap()) {
                moves.extend([(member, 0, false), (member, 1, false)]);
            }
        } else {
            let code = rule.replace('.', "");
            for (place, (at, symbol)) in code.char_indices().filter(|&(_, symbol)| symbol != '!').enumerate()
            {
                let heaps = (0..5).filter(|heaps| symbol.to_digit(32).unwrap() & (1 << heaps) != 0);
                moves.extend(heaps.map(|heaps| (place, heaps, code[at + 1..].starts_with('!'))));
            }
        }
        let mut game = Self { rule: rule.into(), moves, values: vec![] };
        game.grow(len);
        game
    }

    fn grow(&mut self, len: usize) {
        for heap in self.values.len()..len {
            let options = self.options(heap, usize::MAX);
            self.values.push(options.iter().position(|option| !option).unwrap());
        }
    }

    /// The values of the moves whose heaps, but for the largest, are at most `depth`.
    fn options(&self, heap: usize, depth: usize) -> [bool; 1024] {
        let mut options = [false; 1024];
        for &(take, heaps, unequal) in self.moves.iter().filter(|(take, ..)| *take <= heap) {
            self.leave(heap - take, heaps, (1, depth), unequal.into(), 0, &mut options);
        }
        options
    }

    fn leave(
        &self,
        rest: usize,
        heaps: usize,
        sizes: (usize, usize),
        gap: usize,
        sum: usize,
        to: &mut [bool],
    ) {
        match heaps {
            0 => to[sum] |= rest == 0,
            1 if rest >= sizes.0 => to[sum ^ self.values[rest]] = true,
            1 => {}
            _ => (sizes.0..=sizes.1.min(rest / heaps)).for_each(|part| {
                self.leave(rest - part, heaps - 1, (part + gap, sizes.1), gap, sum ^ self.values[part], to);
            }),
        }
    }

    fn largest_take(&self) -> usize {
        self.moves.iter().map(|&(take, ..)| take).max().unwrap_or(0).max(1)
    }

    pub fn most_heaps(&self) -> usize {
        self.moves.iter().map(|&(_, heaps, _)| heaps).max().unwrap_or(0)
    }

    pub fn is_unequal(&self) -> bool {
        self.moves.iter().any(|&(.., unequal)| unequal)
    }

    fn allows(&self, parity: Option<usize>) -> bool {
        self.moves
            .iter()
            .all(|&(take, heaps, _)| heaps != 2 || parity.is_none_or(|parity| take % 2 == parity))
    }

    fn guy_smith_end(&self, preperiod: usize, period: usize) -> usize {
        let extra = if self.is_unequal() { period } else { 0 };
        self.most_heaps().max(1) * (preperiod.max(1) + period) + self.largest_take() + extra
    }

    /// The least preperiod and period, if the values at hand prove them.
    pub fn period(&self) -> Option<(usize, usize)> {
        let values = &self.values;
        (1..values.len()).find_map(|period| {
            let last = (0..values.len() - period).rfind(|&heap| values[heap] != values[heap + period]);
            let preperiod = last.map_or(0, |heap| heap + 1);
            (self.guy_smith_end(preperiod, period) <= values.len()).then_some((preperiod, period))
        })
    }

    fn last_rare(&self, space: Space, end: usize) -> usize {
        (1..end).rfind(|&heap| space.is_rare(heap, self.values[heap])).unwrap_or(0)
    }

    fn is_witnessed(&self, heap: usize, depth: usize) -> bool {
        self.options(heap, depth)[..self.values[heap]].iter().all(|&option| option)
    }

    /// The classes with the earliest last rare heap, and the least depth that serves for them.
    pub fn sparse_space(&self) -> Option<Space> {
        let (len, take) = (self.values.len(), self.largest_take());
        let parities = [None, Some(0), Some(1)].into_iter().filter(|&parity| self.allows(parity));
        let spaces = parities.flat_map(|parity| (0..64).map(move |mask| Space { mask, parity, depth: 0 }));
        let space = spaces.min_by_key(|&space| self.last_rare(space, len))?;
        let mut depth = self.last_rare(space, len);
        for heap in 0..len {
            while heap > 2 * depth + take && !self.is_witnessed(heap, depth) {
                depth += 1;
            }
        }
        (self.most_heaps() == 2 && depth < len / 4).then_some(Space { depth, ..space })
    }

    /// A true certificate with waypoints `spacing` apart, the first `lead` heaps later than it could be.
    pub fn certificate(&mut self, space: Option<Space>, lead: usize, spacing: usize) -> Option<Value> {
        let (preperiod, period) = self.period()?;
        let claim = |theorem| claim(&self.rule, theorem, preperiod, period);
        let certificate = match space {
            Some(Space { mask, parity, depth }) => {
                with(&claim("sparse-space"), json!({"mask": mask, "parity": parity, "depth": depth}))
            }
            None if self.most_heaps() < 2 => claim("window"),
            None => return Some(claim("guy-smith")),
        };
        let (depth, take) = (space.map_or(0, |space| space.depth), self.largest_take());
        let end = preperiod.max(depth + 1) + depth + take + period;
        self.grow(end);
        let state = space.map_or(0, |space| self.last_rare(space, end)) + take;
        let heaps = (depth + 1 + lead..=end - state).step_by(spacing);
        let waypoints = heaps.map(|heap| json!({"heap": heap, "values": self.values[heap..heap + state]}));
        Some(with(&certificate, json!({"waypoints": waypoints.collect::<Vec<_>>()})))
    }
}

/// Whether a certificate deserves to be accepted. If not, the first thing that is wrong with it.
pub fn judge(certificate: &Value) -> Result<(), &'static str> {
    let require = |condition: bool, fault| if condition { Ok(()) } else { Err(fault) };
    let number = |value: &Value| value.as_u64().map(|number| number as usize).ok_or("form");
    let (preperiod, period) = (number(&certificate["preperiod"])?, number(&certificate["period"])?);
    let waypoints = certificate["waypoints"].as_array().ok_or("form")?;
    let heaps: Vec<usize> = waypoints.iter().map(|waypoint| number(&waypoint["heap"]).unwrap()).collect();
    require(certificate["format"] == "grundy-certificate" && certificate["version"] == 1, "form")?;
    require(period > 0 && heaps.is_sorted_by(|a, b| a < b), "form")?;
    let mut game = Game::new(certificate["rule"].as_str().ok_or("form")?, 0);

    let (most_heaps, take, mut space) = (game.most_heaps(), game.largest_take(), None);
    let mut end = game.guy_smith_end(preperiod, period);
    match certificate["theorem"].as_str().ok_or("form")? {
        "window" => require(most_heaps < 2, "theorem")?,
        "guy-smith" => {
            require(waypoints.is_empty(), "form")?;
            require(most_heaps == 2 || most_heaps > 2 && !game.is_unequal(), "theorem")?;
        }
        _ => {
            let (mask, depth) = (number(&certificate["mask"])?, number(&certificate["depth"])?);
            let parity = number(&certificate["parity"]).ok();
            require(most_heaps == 2, "theorem")?;
            require(game.allows(parity) && (parity.is_none() || period % 2 == 0), "parity")?;
            space = Some(Space { mask, parity, depth });
            end = preperiod.max(depth + 1) + depth + take + period;
        }
    }

    game.grow(end);
    let values = &game.values;
    let repeats =
        |from: usize, shift: usize| (from..end - shift).all(|heap| values[heap] == values[heap + shift]);
    require(repeats(preperiod, period), "false")?;
    let depth = space.map_or(0, |space| space.depth);
    let last_rare = space.map_or(0, |space| game.last_rare(space, end));
    require(last_rare <= depth, "rare heap")?;
    let audited =
        preperiod.min(heaps.first().copied().unwrap_or(end)).min(4_096).max(depth + 1) + depth + take;
    require(space.is_none() || (audited..end).all(|heap| game.is_witnessed(heap, depth)), "witness")?;
    require(preperiod == 0 || !repeats(preperiod - 1, period), "preperiod")?;
    require((1..period).all(|shift| !repeats(preperiod, shift)), "period")?;
    for (waypoint, heap) in waypoints.iter().zip(heaps) {
        let len = waypoint["values"].as_array().unwrap().len();
        require(heap > depth && len >= last_rare + take && heap + len <= end, "waypoint's place")?;
        require(waypoint["values"] == json!(values[heap..heap + len]), "waypoint's values")?;
    }
    Ok(())
}

//! Who has caused how much work, in fuel, and who is to blame when a tick has had too much.
//!
//! A rule that merely hears a runaway's events must not be punished for them. So whoever gives a
//! command also pays for ordinary answers to it, and a bonus pays for what it does beyond that.

use crate::core::program::Compiled;
use crate::core::state::Cause;

/// What the handlers of one event may cost in all, and still be paid for by its cause.
const ORDINARY: u64 = 3_000;
/// How many commands further on a bonus still pays for answers to its own.
const LINKS: u8 = 2;
/// After a flood, the rest of the tick has this part of the limit before the next.
const PART_AFTER_A_FLOOD: u64 = 4;
/// The flood of one pack in one tick that stops all its bonuses, or thousands could take turns.
const LAST_FLOOD: usize = 3;

/// The definition that pays for a command and what it leads to.
#[derive(Clone, Copy)]
pub(super) struct Payer {
    pub definition: usize,
    /// How many commands lie between its own and this one.
    links: u8,
}

impl Payer {
    pub fn itself(definition: usize) -> Self {
        let links = 0;
        Self { definition, links }
    }
}

#[derive(Clone, Copy, Default)]
struct Account {
    total: u64,
    in_tick: u64,
    /// The tick that `in_tick` is of.
    tick: u64,
}

pub(super) struct Ledger {
    limit: u64,
    /// By definition.
    accounts: Vec<Account>,
    tick: u64,
    in_tick: u64,
    flood_at: u64,
    /// The pack that was blamed for each flood of this tick.
    floods: Vec<usize>,
    /// The chain of the command that is being obeyed, and who pays for it.
    obeying: Option<((u32, u64), Payer)>,
    /// The last chain that was looked up, and its one bonus if it has only one.
    last_renamed: ((u32, u64), Option<usize>),
    /// Who pays for ordinary answers to the event that is being heard, and how much more.
    hearing: Option<(Payer, u64)>,
}

impl Ledger {
    pub fn new(definitions: usize, limit: u64) -> Self {
        Self {
            limit,
            accounts: vec![Account::default(); definitions],
            tick: 0,
            in_tick: 0,
            flood_at: limit,
            floods: Vec::new(),
            obeying: None,
            last_renamed: ((0, 0), None),
            hearing: None,
        }
    }

    pub fn start_tick(&mut self) {
        self.tick += 1;
        (self.in_tick, self.flood_at, self.obeying) = (0, self.limit, None);
        self.floods.clear();
    }

    #[inline]
    pub fn bill(&mut self, definition: usize, fuel: u64) {
        let Some(account) = self.accounts.get_mut(definition) else {
            return;
        };
        if std::mem::replace(&mut account.tick, self.tick) != self.tick {
            account.in_tick = 0;
        }
        account.in_tick = account.in_tick.saturating_add(fuel);
        account.total = account.total.saturating_add(fuel);
        self.in_tick = self.in_tick.saturating_add(fuel);
    }

    /// Counts what a tool has asked for, which must not change the match.
    pub fn note(&mut self, definition: usize, fuel: u64) {
        let total = &mut self.accounts[definition].total;
        *total = total.saturating_add(fuel);
    }

    /// Says which command is being obeyed from now on.
    #[inline]
    pub fn obey(&mut self, command: Option<(&Cause, Payer)>) {
        self.obeying = command.map(|(cause, payer)| (cause.chain(), payer));
    }

    /// Nobody pays for what starts with the host.
    #[inline]
    pub fn payer(&mut self, program: &Compiled, cause: &Cause) -> Option<Payer> {
        match self.obeying {
            _ if cause.depth == 0 => None,
            Some((chain, payer)) if chain == cause.chain() => Some(payer),
            _ => self.issuer(program, cause).map(Payer::itself),
        }
    }

    /// For what a command set in motion earlier, such as a shot, and the host may have renamed since.
    fn issuer(&mut self, program: &Compiled, cause: &Cause) -> Option<usize> {
        if let Some(named) = program.by_name.get(cause.name()) {
            return Some(*named);
        }
        if self.last_renamed.0 != cause.chain() {
            let all = program.definitions.iter().enumerate();
            let mut involved = all.filter(|(_, it)| cause.involves(it.hash)).map(|it| it.0);
            self.last_renamed = (
                cause.chain(),
                involved.next().filter(|_| involved.next().is_none()),
            );
        }
        self.last_renamed.1
    }

    /// Says that the handlers of an event are about to run.
    #[inline]
    pub fn hear(&mut self, program: &Compiled, cause: &Cause) {
        self.hearing = self.payer(program, cause).map(|it| (it, ORDINARY));
    }

    /// Bills a handler of that event, which is going to `cost` so much with its commands. Gives who
    /// pays for those.
    #[inline]
    pub fn bill_answer(&mut self, definition: usize, fuel: u64, cost: u64) -> Payer {
        let payer = match &mut self.hearing {
            Some((payer, room)) if cost <= *room && payer.links <= LINKS => {
                *room -= cost;
                let links = payer.links + 1;
                Payer { links, ..*payer }
            }
            _ => Payer::itself(definition),
        };
        self.bill(payer.definition, fuel);
        payer
    }

    #[inline]
    pub fn is_flooded(&self) -> bool {
        self.in_tick > self.flood_at
    }

    /// Ends a flood. Gives those to blame for it, among the definitions that are on.
    pub fn blame(&mut self, program: &Compiled, is_on: impl Fn(usize) -> bool) -> Vec<usize> {
        self.flood_at = self.in_tick.saturating_add(self.limit / PART_AFTER_A_FLOOD);
        let on = || (0..self.accounts.len()).filter(|it| is_on(*it));
        let in_tick = |definition: &usize| {
            let account = self.accounts[*definition];
            if account.tick == self.tick {
                account.in_tick
            } else {
                0
            }
        };
        let Some(heaviest) = on().max_by_key(in_tick).filter(|it| in_tick(it) > 0) else {
            return Vec::new();
        };
        // What is still being obeyed for one that is off is no fault of those that are on.
        if on().map(|it| in_tick(&it)).fold(0, u64::saturating_add)
            < self.limit / PART_AFTER_A_FLOOD / 2
        {
            return Vec::new();
        }
        let pack = program.definitions[heaviest].pack;
        let floods = self.floods.iter().filter(|it| **it == pack).count() + 1;
        let guilty = match floods < LAST_FLOOD {
            true => vec![heaviest],
            false => Vec::from_iter(on().filter(|it| program.definitions[*it].pack == pack)),
        };
        self.floods.push(pack);
        guilty
    }

    /// By definition, since this ledger was opened.
    pub fn totals(&self) -> impl Iterator<Item = u64> {
        self.accounts.iter().map(|it| it.total)
    }
}

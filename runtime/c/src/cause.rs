//! A cause as a plain struct.

use std::ffi::{CStr, c_char};

use brevet::Cause;
use brevet_bridge::Error;

use crate::pointers::utf8;

/// Room for the longest full name of a bonus.
pub const BREVET_CAUSE_BYTES: usize = 168;

/// Why something happens: scripts read its name as `event.cause`. Start one with `brevet_cause_of`, and hand
/// a command's cause back with all that the command leads to: that is how endless chains are stopped. It
/// holds no pointer, so keep it on a projectile and save it as it is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct brevet_cause {
    /// UTF-8, with a zero byte after it.
    pub name: [c_char; BREVET_CAUSE_BYTES],
    /// The library's. All zeroes in a cause that starts with the game.
    pub chain: [u64; 3],
}

/// A game has a few names, and each bonus that gives commands adds one.
const MOST_NAMED: usize = 32;

/// The start of a name's bytes.
type Head = [u8; 16];

fn is_named(bytes: &[u8], cause: &Cause) -> bool {
    let rest = bytes.strip_prefix(cause.name().as_bytes());
    rest.is_some_and(|it| it.starts_with(&[0]))
}

/// What a match needs to make causes of those structs.
#[derive(Default)]
pub struct Causes {
    /// Kept so that an event need not allocate its cause's name.
    named: Vec<(Head, Cause)>,
    /// This tick's causes that carry more than a struct can. The struct has the ticket.
    with_terms: Vec<Cause>,
    /// The tickets that earlier ticks have used up.
    expired: u64,
}

impl Causes {
    /// Fills a struct of all zeroes.
    #[inline]
    pub fn write(&mut self, cause: &Cause, to: &mut brevet_cause) {
        let kept = cause.name().floor_char_boundary(BREVET_CAUSE_BYTES - 1);
        (to.name.iter_mut().zip(&cause.name().as_bytes()[..kept]))
            .for_each(|(to, from)| *to = *from as c_char);
        let ([trail, rest], mut ticket) = (cause.bits(), 0);
        if cause.has_terms() {
            self.with_terms.push(cause.clone());
            ticket = self.expired + self.with_terms.len() as u64;
        }
        to.chain = [trail, rest, ticket];
    }

    /// It lends the cause, since to copy one takes two atomic operations.
    #[inline(always)]
    pub fn read(&mut self, cause: &brevet_cause) -> Result<&mut Cause, Error> {
        // SAFETY: a `c_char` is a byte.
        let bytes = unsafe { &*(&raw const cause.name).cast::<[u8; BREVET_CAUSE_BYTES]>() };
        let head = bytes.first_chunk().copied().unwrap_or_default();
        // A name that ends within the head needs no more comparing.
        let is_it =
            |it: &(Head, Cause)| it.0 == head && (head.ends_with(&[0]) || is_named(bytes, &it.1));
        let (_, named) = match self.named.iter().position(is_it) {
            Some(place) => &mut self.named[place],
            None => self.learn(head, bytes)?,
        };
        named.set_bits([cause.chain[0], cause.chain[1]]);
        Ok(named)
    }

    #[cold]
    fn learn(&mut self, head: Head, bytes: &[u8]) -> Result<&mut (Head, Cause), Error> {
        let name = CStr::from_bytes_until_nul(bytes).map_err(|_| {
            Error::usage(format!(
                "a cause's name must be shorter than {BREVET_CAUSE_BYTES} bytes"
            ))
        })?;
        let cause = Cause::new(utf8(name.to_bytes(), "cause")?);
        if self.named.len() == MOST_NAMED {
            self.named.clear();
        }
        Ok(self.named.push_mut((head, cause)))
    }

    /// For a spawn or a replacement, which need what the script asked for.
    pub fn read_with_terms(&mut self, cause: &brevet_cause) -> Result<Cause, Error> {
        let (plain, ticket) = (self.read(cause)?.clone(), cause.chain[2]);
        if ticket == 0 {
            return Ok(plain);
        }
        let place = ticket
            .checked_sub(self.expired + 1)
            .and_then(|it| it.try_into().ok());
        let whole = place.and_then(|it: usize| self.with_terms.get(it));
        let whole = whole.filter(|it| it.bits() == plain.bits()).ok_or_else(|| {
            Error::usage("this cause is of an earlier tick: obey `world.spawn` and `unit.replace_with` in the tick that gives them")
        })?;
        Ok(whole.then(plain.name()))
    }

    pub fn end_tick(&mut self) {
        self.expired += self.with_terms.drain(..).len() as u64;
    }
}

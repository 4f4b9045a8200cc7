//! Handles that can be checked: each is a slot's place and its generation, and only looks like a pointer.

use std::cell::RefCell;

use brevet_bridge::{Error, ErrorKind};
use parking_lot::ReentrantMutex;

const PLACE_BITS: u32 = 10;
const SLOTS: usize = 1 << PLACE_BITS;
const TAG_BITS: u32 = 2;

/// The objects of one kind. A slot's lock makes other threads wait, and lets a callback's own through.
pub struct Handles<T> {
    name: &'static str,
    /// It tells the kinds apart, and is odd so that no real pointer passes for a handle.
    tag: usize,
    slots: [ReentrantMutex<RefCell<Slot<T>>>; SLOTS],
}

struct Slot<T> {
    /// The handle that it last gave.
    handle: usize,
    object: Option<Box<T>>,
}

impl<T> Handles<T> {
    pub const fn new(name: &'static str, kind: usize) -> Self {
        let slots = [const {
            ReentrantMutex::new(RefCell::new(Slot {
                handle: 0,
                object: None,
            }))
        }; SLOTS];
        Self {
            name,
            tag: kind << 1 | 1,
            slots,
        }
    }

    pub fn insert<H>(&self, object: T) -> Result<*mut H, Error> {
        for (place, slot) in self.slots.iter().enumerate() {
            if let Some(slot) = slot.try_lock()
                && let Ok(mut slot) = slot.try_borrow_mut()
                && slot.object.is_none()
            {
                let next_generation = slot.handle.wrapping_add(SLOTS << TAG_BITS);
                slot.handle = next_generation | place << TAG_BITS | self.tag;
                slot.object = Some(object.into());
                return Ok(std::ptr::without_provenance_mut(slot.handle));
            }
        }
        let name = self.name;
        Err(Error::usage(format!(
            "a program can have {SLOTS} of `{name}` at once: free those that it is done with"
        )))
    }

    #[inline]
    fn slot<H>(&self, handle: *const H) -> &ReentrantMutex<RefCell<Slot<T>>> {
        &self.slots[(handle.addr() >> TAG_BITS) % SLOTS]
    }

    #[inline]
    pub fn with<H, R>(
        &self,
        handle: *const H,
        job: impl FnOnce(&T) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let slot = self.slot(handle).lock();
        match &*slot.try_borrow().map_err(|_| Error::reentered())? {
            Slot {
                handle: own,
                object: Some(object),
            } if *own == handle.addr() => job(object),
            _ => Err(self.refuse(handle.addr())),
        }
    }

    /// It is refused while a call on this thread is using the object.
    pub fn with_mut<H, R>(
        &self,
        handle: *const H,
        job: impl FnOnce(&mut Option<Box<T>>) -> R,
    ) -> Result<R, Error> {
        let slot = self.slot(handle).lock();
        self.with(handle, |_| Ok(()))?;
        let mut slot = slot.try_borrow_mut().map_err(|_| Error::reentered())?;
        Ok(job(&mut slot.object))
    }

    /// As with C's `free`, null is no error.
    pub fn free<H>(&self, handle: *const H) -> Result<(), Error> {
        match handle.is_null() {
            true => Ok(()),
            false => self.with_mut(handle, Option::take).map(drop),
        }
    }

    #[cold]
    fn refuse(&self, handle: usize) -> Error {
        let why = match handle {
            0 => "is null",
            _ if handle % (1 << TAG_BITS) == self.tag => "has been freed",
            _ => "is some other pointer",
        };
        Error::new(ErrorKind::Handle, format!("the `{}` {why}", self.name))
    }
}

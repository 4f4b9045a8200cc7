//! Convoy: a small game on `bevy_ecs` that embeds Brevet.
//!
//! It plays in real time and reloads `pack/` on save. Given a file name, it saves there every
//! second and goes on from that file the next time it starts.

mod game;
mod glue;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy_ecs::prelude::*;
use brevet::{Finder, Notice, Watcher};

use game::{TICKS_A_SECOND, units};
use glue::Mods;

const PACK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/pack");

fn start(pack: &Path, save: Option<&Path>) -> Result<World, brevet::Error> {
    let mut world = World::new();
    world.init_resource::<game::Roster>();
    let mut mods = Mods::start(&mut world, pack, save)?;
    if save.is_none() {
        game::deploy(&mut world, &mut mods)?;
    }
    world.insert_resource(mods);
    Ok(world)
}

fn reload(world: &mut World, pack: &Path) -> Result<Vec<String>, brevet::Error> {
    world.resource_scope(|world, mut mods: Mut<Mods>| mods.reload(world, pack))
}

fn main() -> anyhow::Result<()> {
    let (pack, save) = (
        Path::new(PACK),
        std::env::args_os().nth(1).map(PathBuf::from),
    );
    let mut watcher = Watcher::new(&Finder::default(), &[pack])?;
    let mut world = start(pack, save.as_deref().filter(|path| path.exists()))?;
    let mut schedule = game::schedule();
    while units(&world).any(|a| units(&world).any(|b| a.house != b.house)) {
        if watcher.poll() {
            match reload(&mut world, pack) {
                Ok(changes) => println!("reloaded: {}", changes.join("; ").escape_debug()),
                Err(error) => eprintln!("refused: {}", error.to_string().escape_debug()),
            }
        }
        schedule.run(&mut world);
        for notice in world.resource_mut::<Mods>().runtime.take_notices() {
            match notice {
                Notice::Print { text, .. } => {
                    println!("{}", text.replace('\t', " ").escape_debug())
                }
                Notice::Failed { diagnostic, .. } => {
                    eprintln!("{}", diagnostic.to_string().escape_debug())
                }
                _ => {}
            }
        }
        let mods = world.resource::<Mods>();
        if mods.runtime.tick().is_multiple_of(TICKS_A_SECOND.into()) {
            let health: Vec<_> = units(&world)
                .map(|it| format!("{}#{} {}+{}", it.type_id, it.id.0, it.hp, it.shield))
                .collect();
            println!("{:4}  {}", mods.runtime.tick(), health.join("  "));
            save.iter().try_for_each(|path| mods.save(&world, path))?;
        }
        std::thread::sleep(Duration::from_secs(1) / TICKS_A_SECOND);
    }
    Ok(())
}
